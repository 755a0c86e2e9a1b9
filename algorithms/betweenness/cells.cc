#include "algorithms/betweenness/cells.h"

#include <algorithm>
#include <ranges>
#include <utility>
#include <vector>

#include "algorithms/betweenness/reach.h"
#include "algorithms/betweenness/replay.h"
#include "algorithms/dissection/forecast.h"
#include "algorithms/lanes/search.h"

namespace edgewise::algorithms::betweenness {
namespace {

using dissection::Dissection;

// A stage adds up rounded lengths in another order than a plain search does. That must not decide
// what ties, nor whether a length is lost.
bool IsSafeToReorder(const LaneGraph& graph) {
  constexpr double kLeastTolerance = 1e-12;
  const auto* const lengths = std::get_if<std::vector<double>>(&graph.lengths);
  return lengths == nullptr ||
         (graph.tie_tolerance >= kLeastTolerance && !HasNegligibleLength(*lengths));
}

// Of the sources that have been searched inside one stage. The paths from a node into what is
// folded into it take none of the stage's arcs, and are not in it yet.
struct Traffic {
  Traffic(const dissection::Stage& stage, Credit credit)
      : by_arc(stage.tail.size()),
        through(credit == Credit::kEdges ? 0 : stage.size()),
        arriving(stage.size()),
        starting(stage.size()) {}

  std::vector<double> by_arc;
  // By node.
  std::vector<double> through;          // Only if vertices are credited.
  std::vector<std::uint32_t> arriving;  // The mass of the other sources that lead to it.
  std::vector<std::uint32_t> starting;  // Its own, if it was searched from.
};

// Adds the traffic of `stage` to that of the one around it.
void Spread(const dissection::Stage& stage, const Traffic& inner, const dissection::Stage& around,
            Traffic& outer) {
  const dissection::Origin& origin = stage.origin;
  const bool credits_vertices = !inner.through.empty();
  std::vector<double> leaving(around.size());
  for (ArcId arc = 0; arc < origin.arc.size(); ++arc) {
    outer.by_arc[origin.arc[arc]] += inner.by_arc[arc];
    leaving[around.tail[origin.arc[arc]]] += inner.by_arc[arc];
  }
  for (const auto [v, arc, root] : origin.folds | std::views::reverse) {
    const std::uint32_t sources = inner.arriving[root] + inner.starting[root];
    const double flow = leaving[v] + static_cast<double>(Pairs(sources, around.crowds[v].targets));
    outer.by_arc[arc] += flow;
    leaving[around.tail[arc]] += flow;
    outer.arriving[v] += sources;
    if (credits_vertices) outer.through[v] += leaving[v];
  }
  for (VertexId node = 0; const VertexId v : origin.node) {
    outer.arriving[v] += inner.arriving[node];
    outer.starting[v] += inner.starting[node];
    if (credits_vertices) {
      const std::uint32_t folded = stage.crowds[node].targets - around.crowds[v].targets;
      outer.through[v] +=
          inner.through[node] + static_cast<double>(Pairs(inner.arriving[node], folded));
    }
    ++node;
  }
}

// Floating point ends with the cell of a task: its flows go into the fixed-point sums.
class CellRunner final : public TaskRunner, private dissection::Visitor {
 public:
  CellRunner(const Prepared& prepared, const LaneGraph& graph, const Dissection& dissection)
      : prepared_(prepared), core_(prepared.core), graph_(graph), dissection_(dissection) {}

  void Run(std::span<const TaskShare> tasks, FixedSums& sums,
           const std::stop_token& stop) override {
    sums_ = &sums;
    for (const TaskShare task : tasks) dissection_.Run(task, *this, stop);
  }

 private:
  void Enter(const dissection::Stage& stage) override { stack_.emplace_back(stage, core_.credit); }

  void Search(const dissection::Stage& leaf, std::span<const Batch> batches,
              const std::stop_token& stop) override {
    Traffic& traffic = stack_.back();
    std::vector<Mass> mass(leaf.size());
    for (VertexId node = 0; node < leaf.size(); ++node)
      mass[node] = {core_.mass[leaf.vertex[node]].sources, leaf.crowds[node].targets};
    const auto search = NewRowSearch(leaf.graph, kMaxLanes);
    Replayer replayer({mass.size(), kMaxLanes});
    for (const Batch batch : batches) {
      search->Run(batch, tape_, stop);
      replayer.Run(batch, tape_, mass, {traffic.by_arc, traffic.through}, stop);
      const auto reached = CountReach(mass, batch, tape_, traffic.arriving);
      for (std::uint32_t lane = 0; lane < batch.size; ++lane) {
        const VertexId node = batch.first + lane;
        traffic.starting[node] = mass[node].sources;
        NoteTargets(leaf.vertex[node], reached[lane] + mass[node].targets);
      }
    }
  }

  // They include its own.
  void NoteTargets(VertexId source, std::uint32_t targets) {
    if (!graph_.directed) return;
    sums_->AddWhole(TargetsSum(prepared_.row_count, source), targets - core_.mass[source].targets);
  }

  void Leave(const dissection::Stage& stage, const dissection::Stage* outer) override {
    const Traffic traffic = std::move(stack_.back());
    stack_.pop_back();
    outer != nullptr ? Spread(stage, traffic, *outer, stack_.back()) : Settle(stage, traffic);
  }

  void Settle(const dissection::Stage& top, const Traffic& traffic) {
    if (core_.credit == Credit::kEdges) {
      for (ArcId arc = 0; const ArcId original : top.origin.arc)
        sums_->Add(graph_.original_edge[graph_.csr.edge[original]], traffic.by_arc[arc++]);
    }
    for (VertexId node = 0; const VertexId v : top.origin.node) {
      if (core_.credit != Credit::kEdges) sums_->Add(core_.original[v], traffic.through[node]);
      if (graph_.directed)
        sums_->AddWhole(SourcesSum(prepared_.row_count, v), traffic.arriving[node]);
      ++node;
    }
  }

  const Prepared& prepared_;
  const Core& core_;
  const LaneGraph& graph_;
  const Dissection& dissection_;
  FixedSums* sums_ = nullptr;
  std::vector<Traffic> stack_;  // Of the stages that have been entered.
  Tape tape_;
};

class CellQuery final : public Query {
 public:
  CellQuery(Prepared prepared, LaneGraph graph, std::unique_ptr<Dissection> dissection)
      : prepared_(std::move(prepared)),
        graph_(std::move(graph)),
        dissection_(std::move(dissection)) {}

  std::size_t sum_count() const override { return prepared_.sum_count(); }
  std::unique_ptr<TaskRunner> NewRunner() const override {
    return std::make_unique<CellRunner>(prepared_, graph_, *dissection_);
  }
  Tables Finish(FixedSums sums) const override { return prepared_.Finish(std::move(sums)); }

 private:
  const Prepared prepared_;
  const LaneGraph graph_;
  const std::unique_ptr<const Dissection> dissection_;
};

std::vector<std::uint32_t> TargetsOf(const Core& core) {
  std::vector<std::uint32_t> targets(core.mass.size());
  std::ranges::transform(core.mass, targets.begin(), &Mass::targets);
  return targets;
}

}  // namespace

std::unique_ptr<Query> QueryByCellsIfItPays(Preparation& preparation, const std::stop_token& stop) {
  const Core& core = preparation.prepared.core;
  if (!dissection::MayPay(preparation.edges, core.source_count, core.width)) return nullptr;
  LaneGraph& graph = preparation.ArcsOnHost();
  if (!IsSafeToReorder(graph)) return nullptr;
  auto dissection = Dissection::IfItPays(graph, core.source_count, TargetsOf(core), stop);
  if (!dissection) return nullptr;
  return std::make_unique<CellQuery>(std::move(preparation.prepared), std::move(graph),
                                     std::move(dissection));
}

std::unique_ptr<Query> QueryByCells(Preparation preparation, dissection::Shape shape) {
  LaneGraph& graph = preparation.ArcsOnHost();
  auto dissection = std::make_unique<Dissection>(graph, TargetsOf(preparation.prepared.core), shape,
                                                 std::stop_token());
  return std::make_unique<CellQuery>(std::move(preparation.prepared), std::move(graph),
                                     std::move(dissection));
}

}  // namespace edgewise::algorithms::betweenness
