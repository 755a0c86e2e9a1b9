// The graph made ready for batches, as far as that is the same for every kind of device.
#pragma once

#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include "algorithms/algorithm.h"
#include "algorithms/lanes/farness.h"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms::closeness {

struct Question {
  Summand summand = Summand::kDistance;
  bool normalized = false;
};

struct Prepared {
  std::vector<VertexId> original;  // By vertex. Those that an arc leads to come first.
  VertexId source_count = 0;       // Of those.
  std::uint32_t width = 1;
  std::int32_t exponent = 0;  // A weight is a length times ten to this, divided by the scale.
  double scale = 1;
  // The arcs on the host. For a GPU they are there only if they may be dissected.
  LaneGraph graph;
  bool may_dissect = false;

  std::size_t sum_count() const { return 2 * std::size_t{source_count}; }
  static void Note(Batch batch, std::span<const Farness> by_lane, FixedSums& sums);
  Tables Finish(Question question, const FixedSums& sums) const;

  static auto Fields(auto& self) {
    return std::tie(self.original, self.source_count, self.width, self.exponent, self.scale,
                    self.graph, self.may_dissect);
  }
};

struct Preparation {
  Prepared prepared;
  LaneEdges edges;
};

Preparation Prepare(const EdgeList& graph, const Settings& settings);

// What each kind of device makes of that.
class SearchableReplica : public Replica {
 public:
  virtual const Prepared& prepared() const = 0;
  virtual bool is_on_gpu() const { return false; }
  virtual std::unique_ptr<TaskRunner> NewRunner(Summand summand) const = 0;
};

}  // namespace edgewise::algorithms::closeness
