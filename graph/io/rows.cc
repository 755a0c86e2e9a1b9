#include "graph/io/rows.h"

#include <fmt/format.h>

#include <algorithm>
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

ColumnView ViewOf(const TypedColumn& column) {
  for (std::size_t row = 0; column.nullable && row < column.size(); ++row) {
    if (!column.has_value(row)) Reject("the column {} lacks a value", Quoted(column.name));
  }
  return Match(
      column.values, [](const auto& numbers) { return ColumnView(std::span(numbers)); },
      [](const Strings& text) {
        std::vector<std::string_view> cells(text.size());
        for (std::size_t row = 0; row < cells.size(); ++row) cells[row] = text[row];
        return ColumnView(std::move(cells));
      });
}

RowAdder::RowAdder(Reading& reading, std::string file, bool is_directed, bool states_directions)
    : reading_(reading), file_(std::move(file)), states_directions_(states_directions) {
  if (!states_directions) reading.BeginEdges(file_, is_directed);
}

// An arc means the same whatever follows it. So rows wait only once there are others, and a table
// of nothing but arcs takes no more memory than one without directions.
void RowAdder::NoteDirections(const ColumnView& directions) {
  if (typed_ || SizeOf(directions) == 0) return;
  const auto* const types = std::get_if<std::vector<std::string_view>>(&directions);
  if (types != nullptr && std::ranges::all_of(*types, IsTypeOfArc)) {
    if (count_ == 0) reading_.BeginEdges(file_, /*file_is_directed=*/true);
    return;
  }
  typed_.emplace(reading_, DeclaredEdges::Keeps::kAll);
  count_ == 0 ? reading_.BeginFile(file_) : typed_->NoteArcsBefore();
}

void RowAdder::Add(const ColumnView& sources, const ColumnView& targets, const ColumnView& weights,
                   const ColumnView& directions) {
  const std::size_t size = SizeOf(sources);
  if (SizeOf(targets) != size || SizeOf(weights) != (reading_.weighted() ? size : 0) ||
      SizeOf(directions) != (states_directions_ ? size : 0)) {
    Reject("each row needs a source, a target, {} weight and {} direction",
           reading_.weighted() ? "a" : "no", states_directions_ ? "a" : "no");
  }
  NoteDirections(directions);
  if (AddNumbered(sources, targets, weights)) return;
  for (std::size_t row = 0; row < size; ++row, ++count_) {
    const std::string source = IdAt(sources, row);
    const std::string target = IdAt(targets, row);
    try {
      std::optional<Decimal> weight;
      if (reading_.weighted()) weight = ParseWeight(TextAt(weights, row));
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

// The quick way, for ids that are never spelled out. It adds all rows or none, and leaves a bad one
// for the slow way to name.
bool RowAdder::AddNumbered(const ColumnView& sources, const ColumnView& targets,
                           const ColumnView& weights) {
  const auto* const from = std::get_if<std::span<const std::int64_t>>(&sources);
  const auto* const to = std::get_if<std::span<const std::int64_t>>(&targets);
  if (from == nullptr || to == nullptr || typed_ || reading_.keeper.is_on()) return false;
  NumberedRows rows;
  rows.ids.reserve(from->size());
  for (std::size_t row = 0; row < from->size(); ++row) {
    if ((*from)[row] < 0 || (*to)[row] < 0) return false;
    rows.ids.push_back(
        {static_cast<std::uint64_t>((*from)[row]), static_cast<std::uint64_t>((*to)[row])});
  }
  try {
    rows.weights.reserve(SizeOf(weights));
    for (std::size_t row = 0; row < SizeOf(weights); ++row)
      rows.weights.push_back(ParseWeight(TextAt(weights, row)));
  } catch (const Error&) {
    return false;
  }
  reading_.graph.FindKnownEnds(rows);
  reading_.graph.AddEdges(rows, count_ + 1);
  count_ += rows.size();
  return true;
}

void RowAdder::Finish() && {
  if (typed_) std::move(*typed_).AddToGraph(file_, Direction::kUndirected, std::identity());
}

RowsReader::RowsReader(ReadOptions options, bool states_directions)
    : options_(std::move(options)), rows_(reading_, "", /*is_directed=*/false, states_directions) {
  CheckRepeatRule(reading_.graph.options());
}

void RowsReader::AddVertices(const ColumnView& ids) {
  for (std::size_t i = 0; i < SizeOf(ids); ++i) reading_.graph.AddVertex(IdAt(ids, i));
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
  std::move(rows_).Finish();
  return std::move(reading_).Finish();
}

}  // namespace edgewise::graph
