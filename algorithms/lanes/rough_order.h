// Vertices nearly in the order of their distance from a batch, at half the cost of the exact order.
//
// Lengths are rounded to a few ticks each, and a ring with a bucket for each tick takes the place
// of the heap (Dial 1969).
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include "algorithms/lanes/lane_distances.h"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms {

class RoughOrder {
 public:
  // Nothing, if the graph has no lengths, or they differ too much for ticks to do them justice.
  // Keeps a reference to the graph.
  static std::optional<RoughOrder> For(const LaneGraph& graph, Radius horizon = kNoRadius);

  // All that the sources reach within the horizon, beginning with themselves, and perhaps a little
  // more. It lasts until the next call.
  std::span<const VertexId> Run(Batch sources, const std::stop_token& stop);

 private:
  using Time = std::uint64_t;

  // A bucket is a list of these, which ends at the entry 0.
  struct Entry {
    VertexId vertex;
    std::uint32_t next;
  };

  RoughOrder(const Csr& csr, std::vector<std::uint16_t> ticks, Time never);
  void Leave(VertexId v, Time now);

  const Csr& csr_;
  std::vector<std::uint16_t> ticks_;  // By arc.
  Time never_;                        // Past the horizon.
  std::vector<Time> due_;             // By vertex.
  std::vector<std::uint32_t> ring_;
  std::vector<Entry> entries_;
  std::uint32_t entry_count_ = 0;
  std::vector<VertexId> order_;
};

}  // namespace edgewise::algorithms
