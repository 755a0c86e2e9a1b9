#include "algorithms/lanes/tape.h"

#include <algorithm>
#include <utility>

namespace edgewise {
namespace {

constexpr ArcId kSinkArcsWorthMerging = 8;  // One in this many.

}  // namespace

Tape::Tape(const Csr& csr)
    : csr_(csr),
      arcs_(std::size_t{csr.arc_count()} + 1),
      reached_(std::size_t{csr.vertex_count()} + 1),
      arrived_(csr.vertex_count()),
      lanes_by_arc_(csr.arc_count()) {
  for (const VertexId head : csr.head) into_sink_.push_back(csr.degree(head) == 0 ? 1 : 0);
  has_many_sinks_ = std::ranges::count(into_sink_, 1) > csr.arc_count() / kSinkArcsWorthMerging;
}

void Tape::Clear() {
  for (const VertexId v : reached()) arrived_[v] = 0;
  step_count_ = arc_count_ = reached_count_ = 0;
}

void Tape::Seal() {
  ListArcs();
  if (has_many_sinks_) MergeStepsIntoSinks();
}

void Tape::ListArcs() {
  std::size_t count = 0;
  for (const auto [arc, lanes] : steps()) {
    const LaneMask earlier = lanes_by_arc_[arc];
    arcs_[count].arc = arc;
    count += earlier == 0;
    lanes_by_arc_[arc] = earlier | lanes;
  }
  for (auto& [arc, lanes] : std::span(arcs_).first(count))
    lanes = std::exchange(lanes_by_arc_[arc], 0);
  arc_count_ = count;
}

// Nothing follows a step into a vertex without arcs, so all such steps along one arc can wait until
// the end, and go as one.
void Tape::MergeStepsIntoSinks() {
  std::size_t count = 0;
  const auto keep = [&](std::span<const Step> steps, std::uint8_t into_sink) {
    for (const Step step : steps) {
      steps_[count] = step;
      count += into_sink_[step.arc] == into_sink;
    }
  };
  steps_.resize(std::max(steps_.size(), step_count_ + 1));
  keep(steps(), 0);
  keep(arcs(), 1);
  step_count_ = count;
}

}  // namespace edgewise
