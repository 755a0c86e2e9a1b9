#include "graph/io/rows.h"

#include <fmt/format.h>

#include <string>
#include <utility>

#include "common/errors.h"
#include "common/match.h"
#include "common/text.h"
#include "graph/io/table/layout.h"

namespace edgewise::graph {
namespace {

std::size_t SizeOf(const ColumnView& cells) {
  return Match(cells, [](const auto& values) { return values.size(); });
}

std::string TextAt(const ColumnView& cells, std::size_t row) {
  return Match(cells, [&](const auto& values) { return fmt::to_string(values[row]); });
}

std::string IdAt(const ColumnView& cells, std::size_t row) {
  if (std::holds_alternative<std::span<const double>>(cells))
    Reject("ids are text or integers, not floating-point numbers");
  return TextAt(cells, row);
}

}  // namespace

RowsReader::RowsReader(ReadOptions options, bool states_directions) : options_(std::move(options)) {
  CheckRepeatRule(reading_.graph.options());
  if (states_directions) {
    typed_.emplace(reading_, DeclaredEdges::Keeps::kAll);
  } else {
    reading_.keeper.Begin();
  }
}

void RowsReader::AddVertices(const ColumnView& ids) {
  for (std::size_t i = 0; i < SizeOf(ids); ++i) reading_.graph.AddVertex(IdAt(ids, i));
}

void RowsReader::AddRows(const ColumnView& sources, const ColumnView& targets,
                         const ColumnView& weights, const ColumnView& directions) {
  const std::size_t size = SizeOf(sources);
  if (SizeOf(targets) != size || SizeOf(weights) != (options_.weighted ? size : 0) ||
      SizeOf(directions) != (typed_ ? size : 0)) {
    Reject("each row needs a source, a target, {} weight and {} direction",
           options_.weighted ? "a" : "no", typed_ ? "a" : "no");
  }
  for (std::size_t row = 0; row < size; ++row, ++count_) {
    const std::string source = IdAt(sources, row);
    const std::string target = IdAt(targets, row);
    try {
      std::optional<Decimal> weight;
      if (options_.weighted) weight = ParseWeight(TextAt(weights, row));
      if (!typed_) {
        reading_.graph.AddEdge(source, target, weight, count_ + 1);
        reading_.keeper.EndLinkedRow();
        continue;
      }
      typed_->AddParsed(reading_.graph.AddEnds(source, target, count_ + 1), weight, count_ + 1,
                        WayOfType(TextAt(directions, row)));
    } catch (const Error& error) {
      Fail(error.code(), "row {}, from {} to {}: {}", count_, Quoted(source), Quoted(target),
           error.what());
    }
  }
}

void RowsReader::KeepCells(std::string_view name, std::uint32_t first_row,
                           const ColumnView& cells) {
  CellTable& table = reading_.keeper.of_rows();
  const std::size_t column = table.Column(name);
  if (first_row + SizeOf(cells) > reading_.keeper.row()) Reject("there are more cells than rows");
  for (std::uint32_t i = 0; i < SizeOf(cells); ++i)
    table.Set(column, first_row + i, TextAt(cells, i));
}

AssembledGraph RowsReader::Finish() && {
  if (typed_) std::move(*typed_).AddToGraph("", Direction::kUndirected, std::identity());
  return std::move(reading_).Finish();
}

}  // namespace edgewise::graph
