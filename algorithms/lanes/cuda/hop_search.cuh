// Breadth-first search by a team, for all lanes at once. It reads masks only, and no rows, which
// suits a small world: there a vertex lies on just two or three levels of a batch.
#pragma once

#include <cstdint>

#include "algorithms/lanes/cuda/frontier.cuh"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms {

class HopSearch {
 public:
  static constexpr bool kHasRows = false;

  __device__ explicit HopSearch(Frontier& frontier)
      : frontier_(frontier), memory_(frontier.memory) {}

  // Marks the tight arcs, and records the levels, from the sources on.
  __device__ void Run(Batch batch) {
    if (device::Team::thread() < batch.size)
      frontier_.Touch(batch.first + device::Lane(), LaneBit(device::Lane()));
    const auto arrive = [&](VertexId v, LaneMask lanes) {
      if (memory_.seen[v] == 0) frontier_.Reach(v);
      memory_.seen[v] |= lanes;
    };
    frontier_.Flood<kThreadsPerPiece>(
        arrive, [&](const Piece& piece, LaneMask lanes) { Expand(piece, lanes); });
  }

  __device__ bool IsReached(VertexId v) const { return memory_.seen[v] != 0; }
  __device__ bool HasCome(VertexId v, std::uint32_t lane) const {
    return (memory_.seen[v] & LaneBit(lane)) != 0;
  }

  __device__ void Clear() {
    const auto reset = [&](VertexId v) {
      if (device::Lane() == 0) memory_.seen[v] = 0;
    };
    frontier_.Clear(reset, [&] { device::Team::Fill(memory_.seen, LaneMask{0}); });
  }

 private:
  // Most vertices have few arcs, and would leave most of a warp idle.
  static constexpr std::uint32_t kThreadsPerPiece = 8;

  __device__ void Expand(const Piece& piece, LaneMask lanes) {
    for (std::uint32_t i = threadIdx.x % kThreadsPerPiece; i < piece.out_end - piece.out_begin;
         i += kThreadsPerPiece) {
      const ArcId arc = piece.out_begin + i;
      const VertexId head = frontier_.graph.head[arc];
      const LaneMask first_to_come = lanes & ~memory_.seen[head];
      if (first_to_come == 0) continue;
      memory_.tight[arc] |= first_to_come;
      frontier_.Touch(head, first_to_come);
    }
  }

  Frontier& frontier_;
  const SearchMemory& memory_;
};

}  // namespace edgewise::algorithms
