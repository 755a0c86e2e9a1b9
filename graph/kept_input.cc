#include "graph/kept_input.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "common/errors.h"
#include "common/text.h"
#include "graph/geometry.h"
#include "graph/io/table/names.h"
#include "graph/numbering.h"
#include "graph/selection.h"

namespace edgewise::graph {
namespace {

constexpr std::string_view kKeepFewer = "name the columns to keep with --keep-columns, or say none";

std::vector<KeptColumn> CellsAt(const std::vector<KeptColumn>& columns,
                                std::span<const std::uint32_t> rows) {
  std::vector<KeptColumn> picked;
  for (const auto& [name, cells, type] : columns) {
    Strings some;
    for (const std::uint32_t row : rows) some.push_back(cells[row]);
    picked.push_back({name, FreezeText(std::move(some)), type});
  }
  return picked;
}

}  // namespace

KeptInput KeptInput::For(const Selection& selection) const {
  std::vector<InputRow> staying;
  std::vector<std::uint32_t> places;
  for (std::uint32_t place = 0; place < rows.size(); ++place) {
    InputRow row;
    for (std::size_t count = 0; const RowEdge own : rows[place]) {
      if (const auto edge = PlaceAmong(selection.edges, own.edge()))
        row[count++].bits = *edge | (own.bits & RowEdge::kOutweighed);
    }
    if (!row[0].exists()) continue;
    staying.push_back(row);
    places.push_back(place);
  }
  return {SharedArray(std::move(staying)), CellsAt(of_rows, places),
          CellsAt(of_vertices, selection.vertices), srid, id_type};
}

GraphInfo Describe(const KeptInput& kept, GraphInfo info) {
  const Places places(kept);
  info.edge_columns = NamesOf(kept.of_rows);
  info.vertex_columns = NamesOf(kept.of_vertices);
  info.places_edges = places.has_edges();
  info.places_vertices = places.has_vertices();
  return info;
}

FrozenStrings FreezeText(Strings cells) {
  const auto owner = std::make_shared<const Strings>(std::move(cells));
  return {{owner->offsets, owner}, {owner->bytes, owner}};
}

std::vector<std::string> NamesOf(const std::vector<KeptColumn>& columns) {
  std::vector<std::string> names(columns.size());
  std::ranges::transform(columns, names.begin(), &KeptColumn::name);
  return names;
}

bool WantsAll(const std::vector<std::string>& wanted) {
  return wanted.size() == 1 && wanted.front() == "all";
}

std::vector<std::size_t> FindKept(const std::vector<std::string>& names,
                                  const std::vector<std::string>& wanted) {
  std::vector<std::size_t> places(WantsAll(wanted) ? names.size() : 0);
  std::iota(places.begin(), places.end(), 0);
  if (WantsAll(wanted)) return places;
  for (const std::string& name : wanted) {
    const std::size_t place = FindName(names, name).value_or(AsNumber(name).value_or(0) - 1);
    if (place >= names.size()) {
      Reject("there is no column {} to keep; there are {}", Quoted(name),
             Printable(fmt::format("{}", fmt::join(names, ", "))));
    }
    if (std::ranges::count(places, place) > 0) Reject("--keep-columns has {} twice", Quoted(name));
    places.push_back(place);
  }
  return places;
}

std::string FreeName(const std::string& name, const std::vector<std::string>& taken) {
  std::string free = name;
  for (int number = 2; std::ranges::count(taken, free) > 0; ++number)
    free = fmt::format("{}_{}", name, number);
  return free;
}

void CheckKeptName(std::string_view name, std::size_t columns_before) {
  if (columns_before == kMaxKeptColumns)
    Reject("at most {} can be kept; {}", Counted(kMaxKeptColumns, "column"), kKeepFewer);
  if (name.size() > kMaxKeptNameBytes || !IsUtf8(name)) {
    Reject("a kept column's name is UTF-8 of at most {}, unlike {}; {}",
           Counted(kMaxKeptNameBytes, "byte"), Quoted(name), kKeepFewer);
  }
}

std::string CheckedType(std::string type) {
  if (type.size() > kMaxTypeBytes) Reject("a type has at most {}", ByteSize(kMaxTypeBytes));
  return type;
}

void CheckKeptCell(std::string_view cell) {
  if (cell.size() <= kMaxKeptCellBytes && IsUtf8(cell)) return;
  Reject("a kept cell is UTF-8 of at most {}, unlike {}; {}", ByteSize(kMaxKeptCellBytes),
         Quoted(cell), kKeepFewer);
}

}  // namespace edgewise::graph
