// Breadth-first search by a team, for all lanes at once. It reads masks only, and no rows.
#pragma once

#include <cstdint>

#include "algorithms/lanes/cuda/frontier.cuh"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms {

class HopSearch {
 public:
  __device__ explicit HopSearch(Frontier& frontier) : frontier_(frontier) {}

  // Marks the tight arcs, and records the levels. It has no edge to blame, and never fails.
  __device__ bool Run(Batch batch, EdgeId& /*lost*/) {
    frontier_.RecordLevels(batch, [&](device::Range level) {
      frontier_.ForEachVisit<kThreadsPerPiece>(
          level, [&](const Piece& piece, LaneMask lanes) { Expand(piece, lanes); });
    });
    return true;
  }

  __device__ void Clear() {
    frontier_.Clear([](VertexId) {});
  }

 private:
  // Most vertices have few arcs, and would leave most of a warp idle.
  static constexpr std::uint32_t kThreadsPerPiece = 8;

  __device__ void Expand(const Piece& piece, LaneMask lanes) {
    for (std::uint32_t i = threadIdx.x % kThreadsPerPiece; i < piece.out_end - piece.out_begin;
         i += kThreadsPerPiece) {
      const ArcId arc = piece.out_begin + i;
      const VertexId head = frontier_.graph.head[arc];
      const LaneMask first_to_come = lanes & ~frontier_.memory.seen[head];
      if (first_to_come == 0) continue;
      frontier_.memory.tight[arc] |= first_to_come;
      frontier_.Touch(head, first_to_come);
    }
  }

  Frontier& frontier_;
};

}  // namespace edgewise::algorithms
