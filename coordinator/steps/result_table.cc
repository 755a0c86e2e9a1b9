#include "coordinator/steps/result_table.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>
#include <utility>

#include "common/errors.h"
#include "common/match.h"
#include "common/text.h"

namespace edgewise::coordinator {
namespace {

using RowNumbers = std::span<const std::uint32_t>;

std::uint32_t InStoredGraph(const ResultTable& table, algorithms::RowKind kind,
                            std::size_t number) {
  if (!table.selection) return static_cast<std::uint32_t>(number);
  return (kind == algorithms::RowKind::kEdges ? table.selection->edges
                                              : table.selection->vertices)[number];
}

// Rows without a score come last, and ties stay in their order. It holds twice `count` at most.
std::vector<std::uint32_t> Highest(const RowOrder& rows, const FrozenColumn& scores,
                                   std::uint64_t count) {
  std::vector<std::uint32_t> highest;
  count = std::min<std::uint64_t>(count, rows.size());
  const auto choose_by = [&]<typename Number>(const SharedArray<Number>& values) {
    std::vector<std::tuple<bool, Number, std::uint32_t>> best;
    const auto trim = [&] {
      std::ranges::nth_element(best, best.begin() + static_cast<std::ptrdiff_t>(count),
                               std::greater());
      best.resize(count);
    };
    const auto offer = [&](std::size_t place) {
      const std::uint32_t row = rows[place];
      const bool has_score = scores.has_value(row) && !std::isnan(values[row]);
      best.emplace_back(has_score, has_score ? values[row] : 0, ~static_cast<std::uint32_t>(place));
      if (best.size() > 2 * count) trim();
    };
    ForEachRow(rows.size(), offer, scores);
    trim();
    std::ranges::sort(best, std::greater());
    for (const auto& [has_score, score, place] : best) highest.push_back(rows[~place]);
  };
  Match(scores.values, choose_by, [](const FrozenStrings&) {});
  return highest;
}

// Builds the columns that users see.
class Gatherer {
 public:
  Gatherer(const ResultTable& table, const graph::FrozenGraph& graph)
      : table_(table), graph_(graph) {}

  RecordBatch Gather(RowNumbers rows) && {
    if (table_.spec.rows != algorithms::RowKind::kAny) AddIds(table_.spec.rows, rows, nullptr);
    for (std::size_t i = 0; const algorithms::ColumnSpec& spec : table_.spec.columns) {
      const FrozenColumn& column = table_.columns[i++];
      const std::size_t first = columns_.size();
      if (spec.kind == algorithms::ColumnKind::kVertex ||
          spec.kind == algorithms::ColumnKind::kEdge) {
        AddIds(spec.kind == algorithms::ColumnKind::kEdge ? algorithms::RowKind::kEdges
                                                          : algorithms::RowKind::kVertices,
               rows, &column);
      } else {
        Match(column.values, [&](const auto& values) { AddValues(values, rows); });
      }
      for (TypedColumn& added : std::span(columns_).subspan(first)) {
        if (column.nullable)
          MarkRows(added, [&](std::size_t at) { return column.has_value(rows[at]); });
      }
    }
    for (std::size_t i = 0; std::string & name : table_.spec.ColumnNames())
      columns_[i++].name = std::move(name);
    return {std::move(columns_), graph_.topology.directed};
  }

 private:
  template <typename Number>
  void AddValues(const SharedArray<Number>& values, RowNumbers rows) {
    auto& some = columns_.emplace_back().values.emplace<std::vector<Number>>();
    some.reserve(rows.size());
    for (const std::uint32_t row : rows) some.push_back(values[row]);
  }

  void AddValues(const FrozenStrings& values, RowNumbers rows) {
    auto& some = columns_.emplace_back().values.emplace<Strings>();
    for (const std::uint32_t row : rows) some.push_back(values[row]);
  }

  // Of what a column names, or without one, of the rows themselves.
  void AddIds(algorithms::RowKind kind, RowNumbers rows, const FrozenColumn* named) {
    for (int end = 0; end < (kind == algorithms::RowKind::kEdges ? 2 : 1); ++end) {
      columns_.push_back({.holds_ids = true, .arrow_type = graph_.kept.id_type});
      auto& ids = columns_.back().values.emplace<Strings>();
      ids.offsets.reserve(rows.size() + 1);
      for (const std::uint32_t row : rows) {
        if (named != nullptr && !named->has_value(row)) {
          ids.push_back("");
          continue;
        }
        std::uint32_t v =
            InStoredGraph(table_, kind, named != nullptr ? named->integers()[row] : row);
        if (kind == algorithms::RowKind::kEdges)
          v = end == 0 ? graph_.topology.edges[v].source : graph_.topology.edges[v].target;
        ids.push_back(graph_.ids[v]);
      }
    }
  }

  const ResultTable& table_;
  const graph::FrozenGraph& graph_;
  Columns columns_;
};

bool Fits(const FrozenColumn& column, algorithms::ColumnKind kind, std::uint64_t vertices,
          std::uint64_t edges) {
  if (kind == algorithms::ColumnKind::kNumber)
    return std::holds_alternative<FrozenColumn::Doubles>(column.values);
  if (kind == algorithms::ColumnKind::kText)
    return std::holds_alternative<FrozenStrings>(column.values);
  if (!std::holds_alternative<FrozenColumn::Integers>(column.values)) return false;
  if (kind == algorithms::ColumnKind::kInteger) return true;

  const std::uint64_t bound = kind == algorithms::ColumnKind::kEdge ? edges : vertices;
  bool fits = true;
  const auto look_at = [&](std::size_t row) {
    const std::int64_t number = column.integers()[row];
    if (column.has_value(row) && (number < 0 || std::cmp_greater_equal(number, bound)))
      fits = false;
  };
  ForEachRow(column.size(), look_at, column);
  return fits;
}

}  // namespace

RowOrder ResultTable::Rows() const {
  RowOrder rows{columns.front().size()};
  for (const TopRows& top : tops)
    rows.chosen = Highest(rows, columns[FindScores(spec, top.by, "the top rows")], top.count);
  return rows;
}

std::uint32_t ResultTable::SubjectOf(std::uint32_t row) const {
  return InStoredGraph(
      *this, spec.subject(),
      spec.rows == algorithms::RowKind::kAny ? columns.front().integers()[row] : row);
}

RecordBatch ResultTable::Gather(const graph::FrozenGraph& stored, RowNumbers rows) const {
  return Gatherer(*this, stored).Gather(rows);
}

void StepResult::CheckFit() const {
  const std::uint64_t vertices = selection ? selection->vertices.size() : graph->info.vertices;
  const std::uint64_t edges = selection ? selection->edges.size() : graph->info.edges;
  const auto fits = [&](const FrozenColumns& columns, const algorithms::TableSpec& spec) {
    CheckWellFormed(columns);
    const auto is_as_declared = [&](const FrozenColumn& column,
                                    const algorithms::ColumnSpec& declared) {
      return Fits(column, declared.kind, vertices, edges);
    };
    return std::ranges::equal(columns, spec.columns, is_as_declared) &&
           (spec.rows == algorithms::RowKind::kAny ||
            columns.front().size() ==
                (spec.rows == algorithms::RowKind::kEdges ? edges : vertices));
  };
  if (!std::ranges::equal(tables, specs, fits))
    Fail(ErrorCode::kInternal, "a result does not fit its graph, or its algorithm's columns");
}

ResultTable StepResult::View(const RowsOfStep& rows) const {
  return {specs.at(rows.table), tables.at(rows.table), graph, selection, rows.tops};
}

std::size_t FindScores(const algorithms::TableSpec& spec, const std::string& name,
                       std::string_view what) {
  std::vector<std::string_view> names;
  for (std::size_t i = 0; i < spec.columns.size(); ++i) {
    if (!spec.columns[i].has_scores()) continue;
    if (name.empty() || name == spec.columns[i].name) return i;
    names.push_back(spec.columns[i].name);
  }
  if (names.empty())
    Reject("the table gives ids, not scores, so there is nothing to choose {} by", what);
  Reject("there is no column of numbers {} to choose {} by; the table has {}", Quoted(name), what,
         fmt::join(names, ", "));
}

}  // namespace edgewise::coordinator
