// A plain search, with one distance for each vertex: Dijkstra's, or breadth first without lengths.
#pragma once

#include <cstdint>
#include <span>
#include <stop_token>
#include <vector>

#include "algorithms/lanes/lane_distances.h"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms {

template <typename Length>
class NearestFirst {
 public:
  // Keeps both references. The lengths are by arc; with none, each is 1. It goes no further
  // than the horizon.
  NearestFirst(const Csr& csr, std::span<const Length> lengths, Radius horizon = kNoRadius);

  // From all these sources together.
  void Run(Batch sources, const std::stop_token& stop);

  // What they reach, nearest first.
  std::span<const VertexId> order() const { return {order_.data(), count_}; }
  Length distance(VertexId v) const { return distance_[v]; }

 private:
  void CountHops(const std::stop_token& stop);
  void AddLengths(const std::stop_token& stop);

  struct Entry {
    Length distance;
    VertexId vertex;
  };
  void Push(Entry entry);
  Entry Pop();

  const Csr& csr_;
  std::span<const Length> lengths_;
  Length far_;  // The distance of all that is not reached.
  std::vector<Length> distance_;
  std::vector<VertexId> order_;  // With a spare place to write to blindly.
  std::size_t count_ = 0;
  std::vector<Entry> heap_;
  std::size_t heap_size_ = 0;
};

}  // namespace edgewise::algorithms
