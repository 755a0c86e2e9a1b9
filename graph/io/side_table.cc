#include "graph/io/side_table.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <optional>

#include "common/errors.h"
#include "common/text.h"
#include "graph/id_table.h"
#include "graph/io/columnar/formats.h"
#include "graph/io/formats/tntp_trips.h"
#include "graph/io/sources/parts.h"
#include "graph/io/table/dialect.h"
#include "graph/io/table/names.h"
#include "graph/io/table/row_reader.h"
#include "graph/io/table/weight_reader.h"

namespace edgewise::graph {
namespace {

bool WantsPairs(std::span<const SideColumn> wanted) {
  return std::ranges::count_if(wanted, &SideColumn::is_vertex) == 2;
}

// As against pairs with a number, such as trips.
bool WantsEdges(std::span<const SideColumn> wanted) { return wanted.back().name == "key"; }

std::optional<std::size_t> FindSideColumn(const Row& names, std::span<const SideColumn> wanted,
                                          std::size_t i) {
  const auto named = [&](std::string_view name) -> std::optional<std::size_t> {
    const auto same = std::ranges::find(names, Folded(name), Folded);
    return same != names.end() ? std::optional(same - names.begin()) : std::nullopt;
  };
  const std::string& name = wanted[i].name;
  if (const std::optional<std::size_t> place = named(name)) return place;
  if (name == "vertex") return FindVertexColumn(names);
  if (name == "weight") return named("origin") ? named("origin") : named("origin_weight");
  if (name == "destination_weight") return named("destination");
  const std::vector<NamedEnds> ends = FindNamedEnds(names);
  if (!WantsPairs(wanted) || i > 1 || ends.size() != 1) return std::nullopt;
  return i == 0 ? ends.front().source : ends.front().target;
}

// Where "u v" may as well be an edge, only the graph can tell. It is a row until then.
bool IsHeaderOfEdges(const Row& row) {
  const std::vector<NamedEnds> ends = FindNamedEnds(row);
  if (ends.empty()) return false;
  return NamingOf(row, {}) >= Naming::kClear || ends.front().source != 0 ||
         ends.front().target != 1 || std::ranges::any_of(row, NamesKeys);
}

// pandas calls the column of a Series 0, and leaves its index without a name.
bool IsSideHeader(const Row& row, std::span<const SideColumn> wanted) {
  if (row.front().empty() || (row.size() == 2 && NamesVertices(row[0]) && row[1] == "0"))
    return true;
  const auto ids = static_cast<std::size_t>(std::ranges::count_if(wanted, &SideColumn::is_vertex));
  if (WantsEdges(wanted)) return IsHeaderOfEdges(row);
  if (ids == wanted.size()) return NamingOf(row, {}) >= Naming::kClear;
  const auto is_word = [](const std::string& cell) { return !IsNumber(cell) && !IsMissing(cell); };
  if (WantsPairs(wanted) && NamingOf(row, {}) >= Naming::kClear) return true;
  return row.size() > ids && std::ranges::all_of(std::span(row).subspan(ids), is_word);
}

class SideTableReader {
 public:
  SideTableReader(LineReader& file, std::span<const SideColumn> wanted)
      : file_(file), wanted_(wanted), table_{.file = file.name()} {}

  SideTable Read() && {
    const Sample sample = TakeSideSample(file_);
    SkipTitle(sample);
    RowReader rows(file_, sample.delimiter);
    const RowReader::IsRow is_row = [&](std::string_view text) {
      return !sample.rows.empty() && rows.IsShapedAsRow(text, sample.rows.front().size());
    };
    while (rows.Next(is_row)) file_.AtLine(rows.line(), [&] { Take(rows.cells(), rows.line()); });
    if (const std::optional<std::string> doubt = numbers_.Doubt(sample.delimiter))
      Reject("{}: {}", Printable(file_.name()), *doubt);
    return std::move(table_);
  }

 private:
  // Single cells above a header are a title. Above a row they may be rows that lack their numbers.
  void SkipTitle(const Sample& sample) {
    if (std::ranges::count_if(wanted_, &SideColumn::required) < 2) return;
    const auto top =
        std::ranges::find_if(sample.rows, [](const Row& row) { return row.size() > 1; });
    if (top == sample.rows.begin() || top == sample.rows.end()) return;
    if (IsSideHeader(*top, wanted_) || std::prev(top)->front().starts_with("sep="))
      file_.SkipThrough(sample.lines[top - sample.rows.begin()] - 1);
  }

  void Take(const Cells& cells, std::uint64_t line) {
    if (cells.filled_size() == 0 || (places_.empty() && TakeAsHeader(cells.ToRow()))) return;
    if (cells.filled_size() > width_)
      Reject("this row has {}, but the first has {}", Counted(cells.filled_size(), "cell"), width_);
    for (std::size_t i = 0; i < places_.size(); ++i) {
      const std::string_view cell = cells[places_[i]];
      if (auto* const ids = std::get_if<Column::Text>(&table_.columns[i].values)) {
        CheckId(cell);
        ids->emplace_back(Unguarded(cell));
      } else {
        CheckAmount(wanted_[i].name, cell);
        std::get<Column::Numbers>(table_.columns[i].values).push_back(numbers_.Read(cell).nearest);
      }
    }
    table_.lines.push_back(line);
  }

  // The first row lays the table out, whether or not it is a header.
  bool TakeAsHeader(const Row& first) {
    const bool is_header = IsSideHeader(first, wanted_);
    width_ = first.size();
    // Rows that were copied from a list of edges may still have their weights.
    const std::size_t unnamed = WantsEdges(wanted_) ? std::min<std::size_t>(width_, 2) : width_;
    places_ = PickSideColumns(is_header ? first : Row(unnamed, "?"), wanted_);
    table_ = EmptySideTable(file_.name(), wanted_.first(places_.size()));
    return is_header;
  }

  LineReader& file_;
  const std::span<const SideColumn> wanted_;
  SideTable table_;
  WeightReader numbers_;
  std::vector<std::size_t> places_;
  std::size_t width_ = 0;
};

}  // namespace

SideTable EmptySideTable(const std::string& file, std::span<const SideColumn> columns) {
  SideTable table{.file = file};
  for (const SideColumn& column : columns) {
    table.columns.push_back({column.name});
    if (!column.is_vertex) table.columns.back().values = Column::Numbers();
  }
  return table;
}

std::vector<std::size_t> PickSideColumns(const Row& names, std::span<const SideColumn> wanted) {
  std::vector<std::size_t> left(names.size());
  std::iota(left.begin(), left.end(), 0);
  std::vector<std::optional<std::size_t>> places;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (const auto place = places.emplace_back(FindSideColumn(names, wanted, i)))
      std::erase(left, *place);
  }
  // A key is known only by its name. So is a second weight, beside one that is just "weight".
  const bool needs_its_name = WantsEdges(wanted) || std::ranges::count(names, "weight", Folded) > 0;
  if (needs_its_name && !wanted.back().required && !places.back()) places.pop_back();
  // A first column without a name numbers the rows, if the table can do without it.
  const auto lacking =
      std::ranges::count_if(std::views::iota(std::size_t{0}, places.size()),
                            [&](auto i) { return !places[i] && wanted[i].required; });
  if (std::ssize(left) > lacking && names.front().empty()) std::erase(left, 0);
  const auto open =
      static_cast<std::size_t>(std::count(places.begin(), places.end(), std::nullopt));
  if (left.size() > open) left.clear();

  std::vector<std::size_t> picked;
  for (auto next = left.begin(); const std::optional<std::size_t> place : places) {
    if (!place && next == left.end()) break;
    picked.push_back(place ? *place : *next++);
  }
  if (picked.size() == wanted.size() || !wanted[picked.size()].required) return picked;
  std::vector<std::string> all;
  for (const SideColumn& column : wanted) {
    if (column.required) all.push_back(column.name);
  }
  Reject("the table has {}, but needs {}: just those in that order, or a header that names them",
         Counted(names.size(), "column"), fmt::join(all, " and "));
}

}  // namespace edgewise::graph

namespace edgewise {

SideTable ReadSideTable(const std::string& path, const std::vector<SideColumn>& wanted,
                        const std::string& encoding) {
  SideTable table;
  graph::ForEachPart(path, [&](graph::Input& bytes) {
    const std::optional<graph::Container> container = graph::FindContainer(bytes);
    if (!table.file.empty() && (!container || !table.lines.empty()))
      Reject("{}: this table is one file, not several", Printable(path));
    if (container)
      return graph::ReadColumnarSideTable({bytes, *container, Printable(path)}, wanted, table);
    graph::LineReader file(bytes, encoding);
    const bool is_tntp = wanted.back().name == "trips" && graph::HoldsTntpTrips(file);
    table = is_tntp ? graph::ReadTntpTrips(file) : graph::SideTableReader(file, wanted).Read();
  });
  return table;
}

}  // namespace edgewise
