// What a warp does at a vertex: its threads read an arc each, and then go along those arcs
// together, with a thread for each lane.
#pragma once

#include <cstdint>

#include "algorithms/lanes/lane_graph.h"
#include "algorithms/vocabulary.h"
#include "device/cuda/team.cuh"

namespace edgewise::algorithms {

__device__ inline bool HasOwnLane(LaneMask lanes) { return (lanes & LaneBit(device::Lane())) != 0; }

// Some lanes go along an arc, to or from this vertex.
struct Step {
  VertexId vertex = 0;
  LaneMask lanes = 0;
};

// For a whole warp. Its threads each `read` the step of one arc. All of them together `take` each
// step that has lanes, in the order of the arcs, and agree on its outcome. Then each thread gets to
// `finish` its own arc, so what is written about the arcs is written at once.
template <typename Read, typename Take, typename Finish>
__device__ void ForEachStep(device::Range arcs, Read read, Take take, Finish finish) {
  for (std::uint32_t done = 0; done < arcs.size(); done += device::kWarpThreads) {
    const std::uint32_t first = arcs.begin + done;
    const bool has_arc = done + device::Lane() < arcs.size();
    const Step own = has_arc ? read(first + device::Lane()) : Step();
    const std::uint64_t packed = std::uint64_t{own.lanes} << 32U | own.vertex;
    decltype(take(first, own)) own_outcome{};
    for (std::uint32_t left = device::Vote(own.lanes != 0); left != 0; left &= left - 1) {
      const std::uint32_t i = __ffs(static_cast<int>(left)) - 1;
      const std::uint64_t step = __shfl_sync(device::kWholeWarp, packed, static_cast<int>(i));
      const auto outcome =
          take(first + i, Step{static_cast<VertexId>(step), static_cast<LaneMask>(step >> 32U)});
      if (i == device::Lane()) own_outcome = outcome;
    }
    if (has_arc) finish(first + device::Lane(), own, own_outcome);
  }
}

// For steps without an outcome.
template <typename Read, typename Take>
__device__ void ForEachStep(device::Range arcs, Read read, Take take) {
  const auto take_and_succeed = [&](std::uint32_t arc, Step step) {
    take(arc, step);
    return true;
  };
  ForEachStep(arcs, read, take_and_succeed, [](std::uint32_t, Step, bool) {});
}

}  // namespace edgewise::algorithms
