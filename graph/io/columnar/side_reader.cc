// The tables beside a graph: of vertices, and those that options take.
#include <numeric>

#include "common/match.h"
#include "common/text.h"
#include "graph/io/columnar/formats.h"
#include "graph/io/side_table.h"
#include "graph/io/table/names.h"
#include "graph/io/table/weight_reader.h"

namespace edgewise::graph {
namespace {

std::size_t ColumnOfIds(const ColumnarTable& table) {
  const Row& names = table.names();
  if (const std::optional<std::size_t> named = FindVertexColumn(names)) return *named;
  if (names.size() == 1 || (names.size() == 2 && names.front().empty())) return names.size() - 1;
  Reject("{}: the table has {}, and none is named `id` or `vertex`", table.name(),
         Counted(names.size(), "column"));
}

void AtRow(std::uint64_t row, const auto& action) {
  try {
    action();
  } catch (const Error& error) {
    Fail(error.code(), "row {}: {}", row, error.what());
  }
}

void AddCell(const std::string& text, Column& column) {
  Match(
      column.values,
      [&](Column::Text& ids) {
        CheckId(text);
        ids.push_back(text);
      },
      [&](Column::Numbers& numbers) {
        CheckAmount(column.name, text);
        numbers.push_back(ParseWeight(text).nearest);
      });
}

}  // namespace

void ReadColumnarSideTable(const ColumnarTable& table, std::span<const SideColumn> wanted,
                           SideTable& all) {
  std::vector<std::size_t> columns;
  try {
    columns = PickSideColumns(table.names().empty() ? Row{""} : table.names(), wanted);
  } catch (const Error& error) {
    Fail(error.code(), "{}: {}", table.name(), error.what());
  }
  if (all.file.empty()) all = EmptySideTable(table.name(), wanted.first(columns.size()));
  if (all.columns.size() != columns.size())
    Reject("{} and {} have different columns", all.file, table.name());
  table.Scan(columns, [&](const Columns& cells, std::uint64_t first_row) {
    for (std::size_t i = 0; i < cells.size(); ++i) {
      wanted[i].is_vertex ? table.CheckIds(columns[i], cells[i], first_row)
                          : table.CheckHasValues(cells[i], first_row);
      for (std::size_t row = 0; row < cells[i].size(); ++row)
        AtRow(first_row + row, [&] { AddCell(TextAt(cells[i], row), all.columns[i]); });
    }
  });
}

void ForEachListedVertex(const ColumnarTable& table, bool wants_cells, const VertexVisitor& visit) {
  const std::size_t of_ids = ColumnOfIds(table);
  std::vector<std::size_t> columns(wants_cells ? table.names().size() : 1);
  std::iota(columns.begin(), columns.end(), wants_cells ? 0 : of_ids);
  Row names;
  Row types;
  for (const std::size_t column : columns) {
    names.push_back(table.fields()[column].name);
    types.push_back(table.fields()[column].type);
  }
  table.Scan(columns, [&](const Columns& cells, std::uint64_t first_row) {
    const TypedColumn& ids = cells[wants_cells ? of_ids : 0];
    table.CheckIds(of_ids, ids, first_row);
    for (std::size_t row = 0; row < ids.size(); ++row) {
      AtRow(first_row + row, [&] {
        const std::string id = TextAt(ids, row);
        CheckId(id);
        visit({.id = id,
               .line = first_row + row + 1,
               .cell = [&](std::size_t column) { return TextAt(cells[column], row); },
               .names = &names,
               .types = &types});
      });
    }
  });
}

}  // namespace edgewise::graph
