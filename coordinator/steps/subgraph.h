// A graph that a job makes from another.
//
// The coordinator keeps no copy of it: only the rule, and once the tables that the rule reads are
// there, which vertices and edges pass. That is enough to name its rows, and for each worker to
// make its part from the partition that it holds, in any epoch.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "coordinator/steps/result_table.h"
#include "edgewise/job.h"
#include "graph/selection.h"

namespace edgewise::coordinator {

struct SubgraphRule {
  struct LargestOf {
    std::uint32_t step = 0;  // It numbers the components.

    bool operator==(const LargestOf&) const = default;
  };

  struct ListedEdges {
    algorithms::Settings::EdgeSet edges;

    bool operator==(const ListedEdges&) const = default;
    static auto Fields(auto& self) { return std::tie(self.edges); }
  };

  // A table chooses edges or vertices, as its rows are.
  std::variant<LargestOf, RowsOfStep, algorithms::Settings::VertexSet, ListedEdges> from;
  Choice choice;

  bool operator==(const SubgraphRule&) const = default;
};

// Any thread may call.
class Subgraph {
 public:
  // Without a parent, it is made from the stored graph.
  Subgraph(std::string name, std::shared_ptr<const GraphRecord> stored,
           std::shared_ptr<const Subgraph> parent, SubgraphRule rule);

  const std::string& name() const { return name_; }
  const std::shared_ptr<const GraphRecord>& stored() const { return stored_; }
  const Subgraph* parent() const { return parent_.get(); }
  const SubgraphRule& rule() const { return rule_; }
  // The steps whose tables it needs, for its parents too. Ascending.
  const std::vector<std::uint32_t>& choosers() const { return choosers_; }

  // Whether all of those have finished.
  bool CanSelect(const StepResults& results) const;
  // Only the first call takes time.
  std::shared_ptr<const graph::Selection> Select(const StepResults& results) const;
  // Once that has returned. It has the name of its step. Never waits.
  std::optional<GraphInfo> Info() const;

 private:
  graph::Selection Apply(graph::Selection kept, const StepResults& results) const;

  const std::string name_;
  const std::shared_ptr<const GraphRecord> stored_;
  const std::shared_ptr<const Subgraph> parent_;
  const SubgraphRule rule_;
  std::vector<std::uint32_t> choosers_;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const graph::Selection> selection_;
  mutable std::atomic<bool> is_known_ = false;
};

// The number that `v` has in the subgraph of this name. Refuses one that is not in it.
VertexId NumberIn(const graph::Selection& selection, std::string_view name,
                  const FrozenStrings& ids, VertexId v);

}  // namespace edgewise::coordinator
