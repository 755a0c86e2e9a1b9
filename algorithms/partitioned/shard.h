// One worker's part of a graph, as partitioned algorithms see it: a run of the vertices, which it
// owns, with all their arcs in and out.
//
// A vertex has three numbers: in the graph; among its owner's own; and in each halo that it is in.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "algorithms/partitioned/peers.h"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms {

using Index = std::uint32_t;

// Who owns which vertices. The runs are balanced by arcs, with a vertex counting as one more.
struct Owners {
  const Peers* peers = nullptr;
  std::vector<VertexId> first;  // By rank, and one more.

  VertexId first_own() const { return first[peers->rank()]; }
  VertexId own_count() const { return first[peers->rank() + 1] - first_own(); }
  VertexId vertex_count() const { return first.back(); }
};

// The vertices that a worker has to do with: its own, and some of others. Values are exchanged for
// these alone; see halo.h.
struct Halo {
  Array<VertexId> vertices;  // Ascending, so their numbers here are ordered as those in the graph.
  Index first_own = 0;
  Routing routing;     // From `vertices` to their owners.
  Array<Index> asked;  // The own vertices that all halos hold, as the routing brings them.
};

// The indexes from `first` up to `last`, for a loop in a kernel.
struct Indexes {
  struct Iterator {
    Index at;

    constexpr Index operator*() const { return at; }
    constexpr void operator++() { ++at; }
    constexpr bool operator!=(Iterator other) const { return at != other.at; }
  };

  Index first = 0;
  Index last = 0;

  constexpr Index size() const { return last - first; }
  // Takes off the first so many, or all if there are fewer.
  constexpr Indexes Take(Index count) {
    const Indexes taken{first, count < size() ? first + count : last};
    first = taken.last;
    return taken;
  }
  // Those that are also among the others.
  constexpr Indexes Within(Indexes others) const {
    return {std::clamp(first, others.first, others.last),
            std::clamp(last, others.first, others.last)};
  }
  constexpr Iterator begin() const { return {first}; }
  constexpr Iterator end() const { return {last}; }
};

enum class Way : std::uint8_t { kOut, kIn, kBoth };

// What kernels see of a shard. The arcs of a row are ordered by their far end, and then as their
// edges are, which is the same however the graph was split.
struct Arcs {
  // An undirected edge is an arc of both its ends, and leads in as well as out. A loop is one arc.
  EDGEWISE_DEVICE Indexes Out(Index v) const { return {first[rows * v], first[rows * v + 1]}; }
  EDGEWISE_DEVICE Indexes In(Index v) const {
    return {first[rows * (v + 1) - 1], first[rows * (v + 1)]};
  }
  EDGEWISE_DEVICE Indexes All(Index v) const { return {first[rows * v], first[rows * (v + 1)]}; }
  EDGEWISE_DEVICE Indexes Of(Index v, Way way) const {
    if (way == Way::kBoth) return All(v);
    return way == Way::kOut ? Out(v) : In(v);
  }
  // How many ends of its edge the arc stands for at `v`.
  EDGEWISE_DEVICE Index Ends(Index v, Index arc) const {
    return rows == 1 && far[arc] == first_own + v ? 2 : 1;
  }

  Index own_count = 0;
  Index first_own = 0;               // In the halo.
  std::size_t rows = 1;              // For each vertex: two if directed, out and in.
  DeviceSpan<Index> first;           // By row, and one more.
  DeviceSpan<Index> far;             // By arc: its other end, in the halo.
  DeviceSpan<std::uint64_t> weight;  // By arc, if weighted: exact units, or the bits of a double.
};

struct Shard {
  struct Weighting {
    WeightKind kind = WeightKind::kNone;
    std::int32_t exponent = 0;  // Of exact units.
    double mean = 1;            // Roughly.
  };

  Owners owners;
  bool directed = false;
  Weighting weighting;
  Halo halo;  // The own vertices, and their neighbours.
  Array<Index> first;
  Array<Index> far;
  Array<std::uint64_t> weight;
  Array<Index> loops;   // By own vertex: how many edges lead from it to itself.
  Index most_arcs = 0;  // Of any own vertex.

  const Peers& peers() const { return *owners.peers; }
  Device& device() const { return peers().device(); }
  Arcs arcs() const {
    return {owners.own_count(), halo.first_own, directed ? 2U : 1U, first, far, weight};
  }
  std::uint64_t bytes() const {
    return (first.size() + far.size() + loops.size() + halo.vertices.size() + halo.asked.size()) *
               sizeof(Index) +
           weight.buffer().size();
  }
};

}  // namespace edgewise::algorithms
