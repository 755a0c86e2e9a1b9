// The replay for batches whose path counts outgrow a double.
#include <algorithm>
#include <array>
#include <memory>
#include <vector>

#include "algorithms/betweenness/replay.h"
#include "algorithms/betweenness/wide_float.h"

namespace edgewise::betweenness {
namespace {

using Steps = std::span<const Tape::Step>;

class WideReplay final : public Replay {
 public:
  explicit WideReplay(const Core& core)
      : core_(core), cells_(std::size_t{core.graph.csr.vertex_count()} * core.width) {}

  bool Run(Batch batch, const Tape& tape, std::span<double> flows) override {
    for (const VertexId v : tape.reached()) std::ranges::fill(RowOf(v), WideFloat());
    for (std::uint32_t lane = 0; lane < batch.size; ++lane) {
      RowOf(batch.first + lane)[lane] = WideFloat(1);
    }
    tape.Forward([&](Tape::Visit visit, Steps steps) { CountPaths(visit, steps); });
    tape.Backward([&](Tape::Visit visit, Steps steps) { Accumulate(batch, visit, steps, flows); });
    return true;
  }

 private:
  std::span<WideFloat> RowOf(VertexId v) {
    return std::span(cells_).subspan(std::size_t{v} * core_.width, core_.width);
  }

  void CountPaths(Tape::Visit visit, Steps steps) {
    const std::span<const WideFloat> from = RowOf(visit.vertex);
    for (const Tape::Step step : steps) {
      const std::span<WideFloat> to = RowOf(core_.graph.csr.head[step.arc]);
      ForEachLane(step.lanes, [&](std::uint32_t lane) { to[lane] = to[lane] + from[lane]; });
    }
  }

  void Accumulate(Batch batch, Tape::Visit visit, Steps steps, std::span<double> flows) {
    const bool by_arc = core_.credit == Credit::kEdges;
    const std::span<WideFloat> own = RowOf(visit.vertex);
    ForEachLane(visit.lanes, [&](std::uint32_t lane) { beyond_[lane] = {}; });
    for (const Tape::Step step : steps) {
      const std::span<const WideFloat> next = RowOf(core_.graph.csr.head[step.arc]);
      ForEachLane(step.lanes, [&](std::uint32_t lane) {
        beyond_[lane] = beyond_[lane] + next[lane];
        if (by_arc) flows[step.arc] += Product(own[lane], next[lane]);
      });
    }
    if (!by_arc) {
      const VertexCredit credit = CreditOf(core_, batch, visit);
      flows[visit.vertex] += credit.ending_paths;
      ForEachLane(credit.onward_lanes, [&](std::uint32_t lane) {
        flows[visit.vertex] += Product(own[lane], beyond_[lane]);
      });
    }
    const double targets = core_.mass[visit.vertex].targets;
    ForEachLane(visit.lanes, [&](std::uint32_t lane) {
      own[lane] = core_.mass[batch.first + lane].sources * targets / own[lane] + beyond_[lane];
    });
  }

  const Core& core_;
  std::vector<WideFloat> cells_;
  std::array<WideFloat, kMaxLanes> beyond_;
};

}  // namespace

std::unique_ptr<Replay> NewWideReplay(const Core& core) {
  return std::make_unique<WideReplay>(core);
}

}  // namespace edgewise::betweenness
