#include "graph/io/columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "common/errors.h"
#include "common/text.h"
#include "graph/weights.h"

namespace edgewise {
namespace {

using Position = std::optional<std::size_t>;

constexpr std::array<std::pair<std::string_view, std::string_view>, 12> kKnownPairs = {{
    {"source", "target"},
    {"source", "destination"},
    {"source_id", "target_id"},
    {"from", "to"},
    {"from_id", "to_id"},
    {"fromnodeid", "tonodeid"},
    {"src", "dst"},
    {"src", "dest"},
    {"origin", "destination"},
    {"node_1", "node_2"},
    {"node1", "node2"},
    {"u", "v"},
}};

// A name as written wins over one that differs in case.
Position FindName(const Row& header, std::string_view name) {
  auto found = std::ranges::find(header, name);
  if (found == header.end()) found = std::ranges::find(header, Lowercase(name), Lowercase);
  return found == header.end() ? Position() : Position(found - header.begin());
}

std::optional<std::pair<std::size_t, std::size_t>> FindKnownPair(const Row& header) {
  for (const auto& [source_name, target_name] : kKnownPairs) {
    const Position source = FindName(header, source_name);
    const Position target = FindName(header, target_name);
    if (source && target) return std::pair(*source, *target);
  }
  return std::nullopt;
}

bool IsName(std::string_view column) { return !std::ranges::all_of(column, IsDigit); }

// The column that an option asks for, if it is set.
Position Resolve(std::string_view flag, const std::string& column, const Row& first,
                 const ReadOptions& options) {
  if (column.empty()) return std::nullopt;
  if (!IsName(column)) {
    std::size_t position = 0;
    std::from_chars(column.data(), column.data() + column.size(), position);
    if (position == 0) Reject("{} {} is no column; positions count from 1", flag, column);
    return position - 1;
  }
  if (options.header == false) Reject("{} names a column, but --no-header is set", flag);
  if (const Position found = FindName(first, column)) return found;
  Reject("{} {} is not in the header, which has {}", flag, Quoted(column),
         Quoted(fmt::format("{}", fmt::join(first, ", "))));
}

// Passes over a column without a name, such as the index that pandas writes.
std::size_t FirstOtherThan(Position a, Position b, const Row* header) {
  std::size_t column = 0;
  while (column == a || column == b ||
         (header != nullptr && column < header->size() && (*header)[column].empty()))
    ++column;
  return column;
}

bool HoldsNumber(const Row& row, std::size_t column) {
  return column < row.size() && IsDecimal(row[column]);
}

// Whether words stand above ids that are all numbers.
bool WordsAboveNumbers(std::span<const Row> rows, const Columns& columns) {
  const auto numbers = [&](const Row& row) {
    return int{HoldsNumber(row, columns.source)} + int{HoldsNumber(row, columns.target)};
  };
  const auto is_short = [&](const Row& row) {
    return row.size() <= std::max(columns.source, columns.target);
  };
  // A short row will be an error of its own, and says nothing about the header.
  return rows.size() > 1 && !is_short(rows.front()) && numbers(rows.front()) == 0 &&
         std::ranges::all_of(rows.subspan(1),
                             [&](const Row& row) { return is_short(row) || numbers(row) == 2; });
}

bool HasWordAboveNumbers(std::span<const Row> rows) {
  for (std::size_t column = 2; column < rows.front().size() && rows.size() > 1; ++column) {
    const auto holds_number = [column](const Row& row) { return HoldsNumber(row, column); };
    if (!holds_number(rows.front()) && std::ranges::all_of(rows.subspan(1), holds_number))
      return true;
  }
  return false;
}

}  // namespace

Columns ChooseColumns(std::span<const Row> rows, const ReadOptions& options) {
  const Row& first = rows.front();
  Position source = Resolve("--source-column", options.source_column, first, options);
  Position target = Resolve("--target-column", options.target_column, first, options);
  Position weight = Resolve("--weight-column", options.weight_column, first, options);

  const auto known = options.header == false ? std::nullopt : FindKnownPair(first);
  if (known && !source) source = target == known->first ? known->second : known->first;
  if (known && !target) target = source == known->second ? known->first : known->second;
  const bool names_given = IsName(options.source_column) || IsName(options.target_column) ||
                           IsName(options.weight_column);

  Columns columns;
  const auto place_ids = [&](const Row* header) {
    columns.source = source.value_or(FirstOtherThan(target, weight, header));
    columns.target = target.value_or(FirstOtherThan(columns.source, weight, header));
  };
  place_ids(nullptr);
  columns.has_header =
      options.header.value_or(known || names_given || WordsAboveNumbers(rows, columns));
  columns.may_have_header =
      !options.header.has_value() && !columns.has_header && HasWordAboveNumbers(rows);
  if (columns.has_header) {
    if (!weight) weight = FindName(first, "weight");
    place_ids(&first);
  }
  const std::size_t weight_column = weight.value_or(2);
  const bool weight_is_an_id = weight_column == columns.source || weight_column == columns.target;

  if (columns.source == columns.target) {
    Reject("column {} cannot be both the source and the target", columns.source + 1);
  }
  if (options.weighted || !options.weight_column.empty()) {
    if (weight_is_an_id) {
      Reject("column {} holds ids; say which holds the weights with --weight-column",
             weight_column + 1);
    }
    columns.weight = weight_column;
  } else if (!weight_is_an_id && (weight || HoldsNumber(rows.back(), weight_column))) {
    columns.unused_weights = weight_column;
  }
  return columns;
}

}  // namespace edgewise
