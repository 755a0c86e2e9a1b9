// The graphs that a coordinator holds in memory, by name.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/clock.h"
#include "common/ids.h"
#include "edgewise/client.h"
#include "graph/labeled_graph.h"
#include "graph/selection.h"

namespace edgewise::coordinator {

// Where a graph that was kept of a subgraph comes from, so that the tables of its relatives can
// still choose its rows.
struct Lineage {
  GraphId root{};  // The graph that was uploaded. It may be gone.
  graph::Selection of_root;
};

// Jobs share it with the store, and so outlive a drop.
struct GraphRecord {
  // Without a name it is temporary, and is given one.
  static GraphRecord Of(GraphId id, const std::string& name,
                        std::shared_ptr<const graph::LabeledGraph> graph);

  GraphId id{};
  GraphInfo info;
  std::shared_ptr<const graph::LabeledGraph> graph;
  std::optional<Lineage> lineage;
  std::string damage;  // If not empty: why `graph` could not be read, and is null.

  bool is_temporary() const;
  GraphId root() const { return lineage ? lineage->root : id; }
};

class GraphStore {
 public:
  static constexpr Duration kTemporaryLifetime = std::chrono::minutes(10);

  // Refuses a name that is not allowed or not free.
  void CheckRoomFor(const UploadOptions& options) const;
  // Returns the one that it replaces, or null.
  std::shared_ptr<const GraphRecord> Put(std::shared_ptr<const GraphRecord> record, Instant now);
  // A temporary graph's lifetime starts again.
  void Renew(const std::string& name, Instant now);
  void Drop(const GraphRecord& record) { graphs_.erase(record.info.name); }

  std::shared_ptr<const GraphRecord> Get(const std::string& name) const;
  // Whether this very upload is still here.
  bool Holds(const GraphRecord& record) const;
  // By name.
  std::vector<GraphInfo> List(bool with_temporary = false) const;
  std::vector<std::shared_ptr<const GraphRecord>> Expired(Instant now) const;

 private:
  struct Entry {
    std::shared_ptr<const GraphRecord> record;
    Instant renewed;
  };

  std::map<std::string, Entry> graphs_;
};

}  // namespace edgewise::coordinator
