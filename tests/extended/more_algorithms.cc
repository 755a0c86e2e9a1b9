// With this, a program has algorithms that use what none of the product's does: stages within
// stages, a part on the root, columns that follow from an option, and text.
#include <cmath>

#include "algorithms/registry.h"
#include "tests/extended/cut_busiest.h"

namespace edgewise::algorithms {
namespace {

constexpr Option<OptionType::kNumbers> kPowers({.name = "powers",
                                                .help = "Of the degree",
                                                .required = true});

PlanEstimate Trifling(const GraphInfo& /*graph*/, const Settings& /*settings*/) { return {}; }

Tables PowersOfDegrees(const EdgeList& graph, const Settings& settings, const std::stop_token&) {
  std::vector<int> degrees(graph.vertex_count);
  for (const Edge edge : graph.edges) {
    ++degrees[edge.source];
    ++degrees[edge.target];
  }
  Strings parity;
  for (const int degree : degrees) parity.push_back(degree % 2 == 0 ? "even" : "odd");
  Columns columns = {{parity}};
  for (const double power : settings[kPowers]) {
    auto& values = columns.emplace_back().values.emplace<TypedColumn::Doubles>();
    for (const int degree : degrees) values.push_back(std::pow(-degree, power));
  }
  return {columns};
}

// Leaves out the first edge, has cut-busiest cut one more, and takes the degrees that are left.
struct Nesting {
  bool has_cut = false;

  Decision Start(const EdgeList& graph, const Settings& /*settings*/) const {
    return Stage{"cut-busiest", {}, Without(graph, {0})};
  }

  Decision Advance(const EdgeList& graph, const Settings& settings, const Tables& last) {
    if (std::exchange(has_cut, true)) return last;
    const auto cut = static_cast<EdgeId>(last[1].front().integers().front() + 1);
    return Stage{"nested/degrees", settings, Without(graph, {0, cut})};
  }

  static std::shared_ptr<graph::Selection> Without(const EdgeList& graph,
                                                   const std::vector<EdgeId>& edges) {
    auto left = std::make_shared<graph::Selection>(graph::Selection::Whole(graph));
    for (const EdgeId edge : edges) std::erase(left->edges, edge);
    return left;
  }
};

Algorithm Nested() {
  const auto tables_for = [](const Settings& settings) {
    TableSpec table{RowKind::kVertices, {{"parity", ColumnKind::kText}}};
    for (const double power : settings[kPowers])
      table.columns.push_back({fmt::format("power_{}", power)});
    return std::vector{table};
  };
  return {.name = "nested",
          .tables = tables_for({}),
          .tables_for = tables_for,
          .options = {kPowers},
          .estimate = Trifling,
          .plan = DrivenBy<Nesting>(),
          .parts = {
              {.name = "nested/degrees", .estimate = Trifling, .plan = RootPlan{PowersOfDegrees}}}};
}

}  // namespace

std::vector<Algorithm> MoreAlgorithms() { return {cut_busiest::CutBusiest(), Nested()}; }

}  // namespace edgewise::algorithms
