// The staged algorithm of docs/adding-an-algorithm.md. It cuts the busiest edge, again and again,
// and then tells what has fallen apart.
#include "tests/extended/cut_busiest.h"

#include <algorithm>

namespace edgewise::algorithms::cut_busiest {
namespace {

constexpr Option<OptionType::kInteger> kCuts({.name = "cuts",
                                              .help = "How many edges to cut",
                                              .fallback = 1});

struct Cutting {
  graph::Selection left;
  TypedColumn::Integers cut;
  TypedColumn::Doubles scores;

  static auto Fields(auto& self) { return std::tie(self.left, self.cut, self.scores); }

  Decision Start(const EdgeList& graph, const Settings& settings) {
    left = graph::Selection::Whole(graph);
    return NextStage(settings);
  }

  Decision Advance(const EdgeList& /*graph*/, const Settings& settings, const Tables& last) {
    if (HasCutEnough(settings)) return Tables{last.front(), {{cut}, {scores}}};
    const TypedColumn::Doubles& all = last.front().front().doubles();
    const std::ptrdiff_t busiest = std::ranges::max_element(all) - all.begin();
    cut.push_back(left.edges[busiest]);
    scores.push_back(all[busiest]);
    left.edges.erase(left.edges.begin() + busiest);
    return NextStage(settings);
  }

  bool HasCutEnough(const Settings& settings) const {
    return left.edges.empty() || std::ssize(cut) == settings[kCuts];
  }

  Stage NextStage(const Settings& settings) const {
    return {.algorithm = HasCutEnough(settings) ? "components" : "edge-betweenness",
            .subgraph = std::make_shared<graph::Selection>(left),
            .progress =
                static_cast<double>(cut.size() + 1) / (static_cast<double>(settings[kCuts]) + 1)};
  }
};

}  // namespace

Algorithm CutBusiest() {
  return {
      .name = "cut-busiest",
      .summary = "For each vertex, its component once the busiest edges are cut",
      .tables = {{RowKind::kVertices, {{"component", ColumnKind::kInteger}}},
                 {RowKind::kAny, {{"edge", ColumnKind::kEdge}, {"edge_betweenness"}}, "cuts"}},
      .options = {kCuts},
      .estimate = [](const GraphInfo&, const Settings&) { return PlanEstimate{.version = "1"}; },
      .plan = DrivenBy<Cutting>()};
}

}  // namespace edgewise::algorithms::cut_busiest
