// The replay for batches whose path counts outgrow a double.
#include <algorithm>
#include <memory>
#include <ranges>
#include <vector>

#include "algorithms/betweenness/replay.h"
#include "algorithms/betweenness/wide_float.h"
#include "algorithms/lanes/row_width.h"
#include "common/match.h"

namespace edgewise::algorithms::betweenness {
namespace {

class WideReplay final : public Replay {
 public:
  explicit WideReplay(RowsFor rows)
      : width_(RowWidth(rows.width)), paths_(rows.vertex_count * width_), shares_(paths_.size()) {}

  bool Run(Batch batch, const Tape& tape, Worth worth, Flows flows,
           const std::stop_token& stop) override {
    std::fill_n(paths_.begin(), tape.reached.size() * width_, WideFloat());
    for (std::uint32_t lane = 0; lane < batch.size; ++lane) paths_[Cell(lane, lane)] = WideFloat(1);
    std::size_t step = 0;
    InStretches(tape.visits(), stop, [&](auto visits) {
      for (const auto [v, step_count] : visits) {
        for (std::uint32_t i = 0; i < step_count; ++i, ++step)
          CountPaths(v, tape.head[step], tape.lanes[step]);
      }
    });

    StartShares(batch, tape, worth);
    InStretches(tape.visits() | std::views::reverse, stop, [&](const auto& visits) {
      for (const auto [v, step_count] : visits) {
        for (std::uint32_t i = 0; i < step_count; ++i) {
          --step;
          const LaneMask own = v < batch.size ? LaneBit(v) : 0;
          const double passing = ShareOut(v, tape.head[step], tape.lanes[step] & ~own);
          const double starting = ShareOut(v, tape.head[step], tape.lanes[step] & own);
          if (!flows.by_edge.empty()) flows.by_edge[tape.edge[step]] += starting + passing;
          if (!flows.by_vertex.empty()) flows.by_vertex[tape.reached[v]] += passing;
        }
      }
    });
    return true;
  }

 private:
  std::size_t Cell(Position v, std::uint32_t lane) const { return std::size_t{v} * width_ + lane; }

  void CountPaths(Position tail, Position head, LaneMask lanes) {
    ForEachLane(lanes, [&](std::uint32_t lane) {
      WideFloat& paths = paths_[Cell(head, lane)];
      paths = paths + paths_[Cell(tail, lane)];
    });
  }

  void StartShares(Batch batch, const Tape& tape, Worth worth) {
    for (Position v = 0; v < tape.reached.size(); ++v) {
      ForEachLane(tape.arrived[tape.reached[v]], [&](std::uint32_t lane) {
        const double pairs = Match(
            worth, [&](std::span<const double> rows) { return rows[Cell(v, lane)]; },
            [&](const auto mass) {
              return static_cast<double>(mass[batch.first + lane].sources) *
                     mass[tape.reached[v]].targets;
            });
        shares_[Cell(v, lane)] = pairs / paths_[Cell(v, lane)];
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

  const std::size_t width_;
  std::vector<WideFloat> paths_;
  std::vector<WideFloat> shares_;
};

}  // namespace

std::unique_ptr<Replay> NewWideReplay(RowsFor rows) { return std::make_unique<WideReplay>(rows); }

}  // namespace edgewise::algorithms::betweenness
