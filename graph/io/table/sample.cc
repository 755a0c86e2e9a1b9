#include "graph/io/table/sample.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <array>

#include "common/errors.h"
#include "common/text.h"
#include "graph/io/table/weight_reader.h"
#include "graph/numbering.h"

namespace edgewise::graph {
namespace {

constexpr std::size_t kShownRows = 4;
constexpr std::size_t kShownCells = 12;
constexpr std::size_t kFewestRunning = 3;
constexpr std::array<std::string_view, 10> kMissing = {"",     "na",  "n/a",  "#n/a", "nan",
                                                       "null", "inf", "none", "<na>", "\\n"};

absl::flat_hash_set<std::string_view> DistinctIn(SampleColumn column) {
  absl::flat_hash_set<std::string_view> cells;
  for (const Row& row : column.rows) cells.insert(CellOf(row, column.index));
  cells.erase("");
  return cells;
}

}  // namespace

std::string Sample::Show(std::string_view message) const {
  std::string text(message);
  for (std::size_t r = 0; r < std::min(rows.size(), kShownRows); ++r) {
    text += is_text() ? fmt::format("\n    line {}:", lines[r]) : "\n   ";
    for (std::size_t c = 0; c < std::min(rows[r].size(), kShownCells); ++c)
      text += ' ' + Quoted(rows[r][c]);
    if (rows[r].size() > kShownCells) text += " ...";
  }
  return text;
}

void Sample::Refuse(std::string_view message, std::size_t row) const {
  Reject("{}{}{}", file.empty() ? "" : file + ": ",
         is_text() ? fmt::format("line {}: ", lines[row]) : "", Show(message));
}

bool IsMissing(std::string_view cell) {
  return cell.size() <= 4 && std::ranges::count(kMissing, Lowercase(cell)) > 0;
}

std::optional<double> EntryOf(std::string_view cell) {
  if (const std::optional<double> number = NumberIn(cell)) return number;
  if (Lowercase(cell) == "true") return 1;
  return IsMissing(cell) || cell == "-" || Lowercase(cell) == "false" ? std::optional(0.0)
                                                                      : std::nullopt;
}

bool SampleColumn::Has(std::string_view cell) const {
  return std::ranges::any_of(rows, [&](const Row& row) { return CellOf(row, index) == cell; });
}

bool SampleColumn::IsEmpty() const {
  return std::ranges::all_of(rows, [&](const Row& row) { return CellOf(row, index).empty(); });
}

bool SampleColumn::HasMostlyNumbers() const {
  std::ptrdiff_t lead = 0;
  for (const Row& row : rows) {
    if (!IsMissing(CellOf(row, index))) lead += IsNumber(Trim(row[index])) ? 1 : -1;
  }
  return lead > 0;
}

bool SampleColumn::HasOnlyNumbers() const {
  bool has_one = false;
  for (const Row& row : rows) {
    if (IsMissing(CellOf(row, index))) continue;
    if (!IsNumber(Trim(row[index]))) return false;
    has_one = true;
  }
  return has_one;
}

bool SampleColumn::IsRunning() const {
  if (rows.size() < kFewestRunning) return false;
  std::optional<std::uint64_t> next = AsNumber(CellOf(rows.front(), index));
  return next && std::ranges::all_of(rows, [&](const Row& row) {
           return AsNumber(CellOf(row, index)) == (*next)++;
         });
}

std::size_t SampleColumn::CountDistinct() const { return DistinctIn(*this).size(); }

double Overlap(SampleColumn a, SampleColumn b) {
  auto either = DistinctIn(a);
  double both = 0;
  for (const std::string_view cell : DistinctIn(b)) both += either.insert(cell).second ? 0 : 1;
  return either.empty() ? 0 : both / static_cast<double>(either.size());
}

}  // namespace edgewise::graph
