// The replay for batches whose path counts outgrow a double.
#include <algorithm>
#include <memory>
#include <ranges>
#include <vector>

#include "algorithms/betweenness/replay.h"
#include "algorithms/betweenness/wide_float.h"

namespace edgewise::algorithms::betweenness {
namespace {

class WideReplay final : public Replay {
 public:
  explicit WideReplay(const Core& core)
      : core_(core), paths_(core.mass.size() * core.width), shares_(paths_.size()) {}

  bool Run(Batch batch, const Tape& tape, std::span<double> flows,
           const std::stop_token& stop) override {
    std::fill_n(paths_.begin(), tape.reached.size() * core_.width, WideFloat());
    SetSourcePaths(batch, WideFloat(1));
    std::size_t step = 0;
    InStretches(tape.visits(), stop, [&](auto visits) {
      for (const auto [v, step_count] : visits) {
        for (std::uint32_t i = 0; i < step_count; ++i, ++step)
          CountPaths(v, tape.head[step], tape.lanes[step]);
      }
    });

    StartShares(batch, tape);
    const bool by_arc = core_.credit == Credit::kEdges;
    if (!by_arc) SetSourcePaths(batch, WideFloat());
    InStretches(tape.visits() | std::views::reverse, stop, [&](const auto& visits) {
      for (const auto [v, step_count] : visits) {
        for (std::uint32_t i = 0; i < step_count; ++i) {
          --step;
          flows[by_arc ? tape.edge[step] : tape.reached[v]] +=
              ShareOut(v, tape.head[step], tape.lanes[step]);
        }
      }
    });
    return true;
  }

 private:
  std::size_t Cell(Position v, std::uint32_t lane) const {
    return std::size_t{v} * core_.width + lane;
  }

  void SetSourcePaths(Batch batch, WideFloat paths) {
    for (std::uint32_t lane = 0; lane < batch.size; ++lane) paths_[Cell(lane, lane)] = paths;
  }

  void CountPaths(Position tail, Position head, LaneMask lanes) {
    ForEachLane(lanes, [&](std::uint32_t lane) {
      WideFloat& paths = paths_[Cell(head, lane)];
      paths = paths + paths_[Cell(tail, lane)];
    });
  }

  void StartShares(Batch batch, const Tape& tape) {
    for (Position v = 0; v < tape.reached.size(); ++v) {
      const double targets = core_.mass[tape.reached[v]].targets;
      ForEachLane(tape.arrived[tape.reached[v]], [&](std::uint32_t lane) {
        shares_[Cell(v, lane)] =
            core_.mass[batch.first + lane].sources * targets / paths_[Cell(v, lane)];
      });
    }
  }

  // Returns the flow.
  double ShareOut(Position tail, Position head, LaneMask lanes) {
    double flow = 0;
    ForEachLane(lanes, [&](std::uint32_t lane) {
      const WideFloat share = shares_[Cell(head, lane)];
      shares_[Cell(tail, lane)] = shares_[Cell(tail, lane)] + share;
      flow += Product(paths_[Cell(tail, lane)], share);
    });
    return flow;
  }

  const Core& core_;
  std::vector<WideFloat> paths_;
  std::vector<WideFloat> shares_;
};

}  // namespace

std::unique_ptr<Replay> NewWideReplay(const Core& core) {
  return std::make_unique<WideReplay>(core);
}

}  // namespace edgewise::algorithms::betweenness
