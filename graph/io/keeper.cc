#include "graph/io/keeper.h"

#include <algorithm>

#include "common/errors.h"
#include "common/text.h"
#include "graph/io/columnar/arrow_library.h"
#include "graph/io/table/names.h"

namespace edgewise::graph {
namespace {

void AddType(const std::string& type, std::vector<std::string>& types) {
  if (type.size() <= kMaxTypeBytes && std::ranges::count(types, type) == 0) types.push_back(type);
}

}  // namespace

std::size_t CellTable::Column(std::string_view name) {
  const auto [entry, is_new] = column_of_.try_emplace(std::string(name), kDropped);
  if (!is_new) return entry->second;
  names_.emplace_back(name);
  const auto asks_for_it = [&](const std::string& wanted) {
    return Folded(wanted) == Folded(name) || AsNumber(wanted) == names_.size();
  };
  if (!WantsAll(wanted_) && std::ranges::none_of(wanted_, asks_for_it)) return kDropped;
  CheckKeptName(name, columns_.size());
  columns_.push_back({names_.back()});
  return entry->second = columns_.size() - 1;
}

std::vector<std::size_t> CellTable::Columns(std::span<const std::string> header) {
  std::vector<std::size_t> columns;
  absl::flat_hash_map<std::string, int> uses;
  for (const std::string& name : header) {
    std::string own = name;
    while (++uses[own] > 1) own = fmt::format("{}_{}", own, uses[own]);
    columns.push_back(Column(own));
  }
  return columns;
}

void CellTable::Set(std::size_t column, std::uint32_t row, std::string_view cell) {
  if (column == kDropped || cell.empty()) return;
  CheckKeptCell(cell);
  columns_[column].cells.push_back(cell);
  columns_[column].rows.push_back(row);
}

void CellTable::NoteType(std::size_t column, const std::string& type) {
  if (column != kDropped) AddType(type, columns_[column].types);
}

// Of several cells for one place, the last counts.
std::vector<KeptColumn> CellTable::Finish(std::size_t count,
                                          std::span<const std::uint32_t> place_of) && {
  std::vector<KeptColumn> kept;
  std::vector<std::string_view> by_place;
  for (Gathered& column : columns_) {
    const Gathered gathered = std::move(column);
    by_place.assign(count, {});
    for (std::size_t i = 0; const std::uint32_t row : gathered.rows)
      by_place[place_of.empty() ? row : place_of[row]] = gathered.cells[i++];
    Strings cells;
    cells.offsets.reserve(count + 1);
    cells.bytes.reserve(gathered.cells.bytes.size());
    for (const std::string_view cell : by_place) cells.push_back(cell);
    kept.push_back({gathered.name, FreezeText(std::move(cells))});
    kept.back().type = FittingType(gathered.types, kept.back().cells);
  }
  return kept;
}

Keeper::Keeper(const ReadOptions& options, GraphAssembler& graph)
    : options_(options),
      graph_(graph),
      is_on_(is_asked() || options.keep_columns_if_named),
      of_rows_(is_on_ && !is_asked() ? std::vector<std::string>{"all"} : options.keep_columns),
      of_vertices_(of_rows_) {}

void Keeper::NoteKeys() {
  if (has_begun_ || std::exchange(has_keys_, true)) return;
  is_on_ = true;
  of_rows_.Want("key");
}

void Keeper::LookForKeys(std::span<const Attribute> of_first_row) {
  if (std::ranges::any_of(of_first_row, NamesKeys, &Attribute::key)) NoteKeys();
}

void Keeper::Begin() {
  has_begun_ = true;
  is_on_ = is_on_ && (is_asked() || has_more_ || has_keys_);
  if (is_on_) graph_.TrackRows();
}

void Keeper::Describe(std::span<const Attribute> attributes, std::string_view weight_name) {
  if (!is_on_) return;
  for (const auto& [key, value] : attributes) {
    if (key != weight_name) NoteMore();
    const bool is_an_end = key == "source" || key == "target";
    of_rows_.Set(of_rows_.Column(is_an_end ? key + "_2" : key), row(), value);
  }
}

void Keeper::EndRow() {
  if (!is_on_) return;
  if (row_count_ == kMaxEdges) Reject("at most {} can be kept", Counted(kMaxEdges, "row"));
  ++row_count_;
}

void Keeper::Link(std::uint32_t row) {
  if (!is_on_) return;
  rows_.resize(row_count_);
  rows_[row][rows_[row][0].exists() ? 1 : 0].bits = graph_.tracked_rows() - 1;
}

std::uint32_t Keeper::NewVertexRow() {
  NoteMore();
  vertex_of_.push_back(0);
  return static_cast<std::uint32_t>(vertex_of_.size() - 1);
}

std::uint32_t Keeper::DescribeVertex(std::span<const Attribute> attributes) {
  const std::uint32_t row = NewVertexRow();
  for (const auto& [key, value] : attributes)
    of_vertices_.Set(of_vertices_.Column(key), row, value);
  return row;
}

void Keeper::NoteIdType(const std::string& type) { AddType(type, id_types_); }

KeptInput Keeper::Finish(const AssembledGraph& assembled) && {
  std::string id_type = FittingType(id_types_, assembled.graph.ids.Frozen());
  if (!is_on_) return {.id_type = std::move(id_type)};
  std::vector<std::string> names = of_rows_.names();
  for (const std::string& name : of_vertices_.names()) {
    if (std::ranges::count(of_rows_.names(), name) == 0) names.push_back(name);
  }
  FindKept(names, options_.keep_columns);

  for (RowEdge& edge : rows_ | std::views::join) {
    if (edge.exists()) edge = assembled.tracked[edge.bits];
  }
  if (!assembled.renumbered.empty()) {
    for (VertexId& v : vertex_of_) v = assembled.renumbered[v];
  }
  return {.rows = SharedArray(std::move(rows_)),
          .of_rows = std::move(of_rows_).Finish(row_count_),
          .of_vertices = std::move(of_vertices_).Finish(assembled.graph.ids.size(), vertex_of_),
          .srid = srid_,
          .id_type = std::move(id_type)};
}

}  // namespace edgewise::graph
