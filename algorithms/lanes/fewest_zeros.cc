#include "algorithms/lanes/fewest_zeros.h"

#include <utility>

#include "common/errors.h"
#include "common/match.h"

namespace edgewise::algorithms {

FewestZeros::FewestZeros(const LaneGraph& graph)
    : csr_(graph.csr), open_(graph.csr.vertex_count()) {
  Match(
      graph.lengths, [](std::monostate) {},
      [&](const auto& lengths) {
        for (const auto length : lengths) is_zero_.push_back(length == 0);
      });
}

void FewestZeros::Apply(Batch batch, TightArcs& tight, const std::stop_token& stop) {
  visited_.assign(tight.reached.size(), {});
  for (std::uint32_t lane = 0; lane < batch.size; ++lane) Arrive(lane, LaneBit(lane));
  while (!open_.empty()) {
    Flood(tight, stop);
    for (const std::uint32_t position : this_round_)
      visited_[position].earlier = visited_[position].so_far;
    this_round_.clear();
    for (const Crossing crossing : next_round_) Cross(crossing, tight);
    next_round_.clear();
  }
  // Where rounding has lost the only way in, a cycle must not pass for another.
  for (std::uint32_t position = 0; const VertexId v : tight.reached) {
    const LaneMask lanes = visited_[position++].so_far;
    if (lanes == tight.arrived[v]) continue;
    for (const ArcId arc : csr_.arcs(v)) tight.lanes[arc] &= lanes;
  }
}

void FewestZeros::Flood(TightArcs& tight, const std::stop_token& stop) {
  while (!open_.empty()) {
    CheckNotStopped(stop);
    const std::uint32_t position = open_.TakeLeast();
    const LaneMask leaving = std::exchange(visited_[position].to_leave, 0);
    this_round_.push_back(position);
    for (const ArcId arc : csr_.arcs(tight.reached[position])) {
      const Crossing crossing{arc, leaving & tight.lanes[arc]};
      if (crossing.lanes == 0) continue;
      is_zero_[arc] ? next_round_.push_back(crossing) : Cross(crossing, tight);
    }
  }
}

void FewestZeros::Cross(Crossing crossing, TightArcs& tight) {
  const std::uint32_t position = tight.position[csr_.head[crossing.arc]];
  tight.lanes[crossing.arc] &= ~(crossing.lanes & visited_[position].earlier);
  Arrive(position, crossing.lanes);
}

void FewestZeros::Arrive(std::uint32_t position, LaneMask lanes) {
  Visited& visited = visited_[position];
  lanes &= ~visited.so_far;
  if (lanes == 0) return;
  visited.so_far |= lanes;
  visited.to_leave |= lanes;
  open_.Insert(position);
}

}  // namespace edgewise::algorithms
