#include "coordinator/steps/subgraph.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "common/errors.h"
#include "common/match.h"
#include "common/text.h"

namespace edgewise::coordinator {
namespace {

// Edges or vertices of a stored graph.
struct Chosen {
  algorithms::RowKind kind = algorithms::RowKind::kVertices;
  std::vector<std::uint32_t> rows;
};

Chosen ByScore(const ResultTable& table, const Choice& choice) {
  const FrozenColumn& scores = table.columns[FindScores(table.spec, choice.by, "rows")];
  Chosen chosen{table.spec.subject()};
  const RowOrder rows = table.Rows();
  const auto look_at = [&](std::size_t i) {
    const std::uint32_t row = rows[i];
    if (table.spec.rows == algorithms::RowKind::kAny && !table.columns.front().has_value(row))
      return;
    const double score = scores.NumberAt(row);
    if (score >= choice.at_least.value_or(score) && score <= choice.at_most.value_or(score))
      chosen.rows.push_back(table.SubjectOf(row));
  };
  ForEachRow(rows.size(), look_at, scores);
  return chosen;
}

Chosen Largest(const ResultTable& components) {
  const FrozenColumn::Integers& numbers = components.columns.front().integers();
  std::vector<VertexId> sizes(numbers.size());
  for (const std::int64_t component : numbers) ++sizes.at(component);
  const auto largest = static_cast<double>(std::ranges::max_element(sizes) - sizes.begin());
  return ByScore(components, {largest, largest});
}

// By way of the root that both graphs come from. Rows that the other one lacks are left out.
Chosen InRelative(Chosen chosen, const GraphRecord& from, const GraphRecord& to) {
  if (from.id == to.id) return chosen;
  const auto numbers = [&](const Lineage& lineage) {
    return (chosen.kind == algorithms::RowKind::kEdges ? lineage.edges : lineage.vertices).view();
  };
  const std::optional<Lineage> of_from = from.Open()->lineage;
  const std::optional<Lineage> of_to = to.Open()->lineage;
  for (const std::uint32_t row : std::exchange(chosen.rows, {})) {
    const std::uint32_t in_root = of_from ? numbers(*of_from)[row] : row;
    if (const auto place = of_to ? graph::PlaceAmong(numbers(*of_to), in_root) : in_root)
      chosen.rows.push_back(*place);
  }
  return chosen;
}

}  // namespace

Subgraph::Subgraph(std::string name, std::shared_ptr<const GraphRecord> stored,
                   std::shared_ptr<const Subgraph> parent, SubgraphRule rule)
    : name_(std::move(name)),
      stored_(std::move(stored)),
      parent_(std::move(parent)),
      rule_(std::move(rule)) {
  if (parent_) choosers_ = parent_->choosers();
  Match(
      rule_.from, [](const algorithms::Settings::VertexSet&) {},
      [](const SubgraphRule::ListedEdges&) {},
      [&](const auto& table) {
        const auto place = std::ranges::lower_bound(choosers_, table.step);
        if (place == choosers_.end() || *place != table.step) choosers_.insert(place, table.step);
      });
}

bool Subgraph::CanSelect(const StepResults& results) const {
  return std::ranges::all_of(choosers_ | std::views::reverse,
                             [&](std::uint32_t step) { return results[step] != nullptr; });
}

std::shared_ptr<const graph::Selection> Subgraph::Select(const StepResults& results) const {
  const std::scoped_lock lock(mutex_);
  if (!selection_) {
    const GraphInfo& whole = stored_->info;
    selection_ = std::make_shared<const graph::Selection>(
        Apply(parent_ ? *parent_->Select(results)
                      : graph::Selection::Whole(static_cast<VertexId>(whole.vertices),
                                                static_cast<EdgeId>(whole.edges)),
              results));
    is_known_ = true;
  }
  return selection_;
}

std::optional<GraphInfo> Subgraph::Info() const {
  if (!is_known_) return std::nullopt;
  return GraphInfo{name_, selection_->vertices.size(), selection_->edges.size(),
                   stored_->info.directed, stored_->info.weights};
}

graph::Selection Subgraph::Apply(graph::Selection kept, const StepResults& results) const {
  const std::shared_ptr<const GraphContent> content = stored_->Open();
  const graph::FrozenGraph& stored = content->graph;
  const Chosen chosen = Match(
      rule_.from,
      [&](SubgraphRule::LargestOf rule) { return Largest(results[rule.step]->View({})); },
      [&](const RowsOfStep& rows) {
        const ResultTable table = results[rows.step]->View(rows);
        return InRelative(ByScore(table, rule_.choice), *table.graph, *stored_);
      },
      [](const SubgraphRule::ListedEdges& listed) {
        return Chosen{algorithms::RowKind::kEdges, listed.edges};
      },
      [&](const algorithms::Settings::VertexSet& listed) {
        if (parent_) {
          for (const VertexId v : listed) NumberIn(kept, parent_->name(), stored.ids, v);
        }
        return Chosen{algorithms::RowKind::kVertices, listed};
      });

  const graph::FrozenEdges& graph = stored.topology;
  const bool by_edge = chosen.kind == algorithms::RowKind::kEdges;
  std::vector<bool> goes(by_edge ? graph.edge_count() : graph.vertex_count, !rule_.choice.invert);
  for (const std::uint32_t row : chosen.rows) goes[row] = rule_.choice.invert;
  if (!by_edge) std::erase_if(kept.vertices, [&](VertexId v) { return goes[v]; });
  std::erase_if(kept.edges, [&](EdgeId edge) {
    return by_edge ? goes[edge] : goes[graph.edges[edge].source] || goes[graph.edges[edge].target];
  });
  kept.vertices.shrink_to_fit();
  kept.edges.shrink_to_fit();
  return kept;
}

VertexId NumberIn(const graph::Selection& selection, std::string_view name,
                  const FrozenStrings& ids, VertexId v) {
  const std::optional<VertexId> place = graph::PlaceAmong(selection.vertices, v);
  if (!place) {
    Reject("the vertex {} is not in the subgraph {}; name one that is", Quoted(ids[v]),
           Quoted(name));
  }
  return *place;
}

}  // namespace edgewise::coordinator
