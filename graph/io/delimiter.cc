// Ids may hold any of the delimiters, and a file with a bad row must still be split as its author
// meant, so that the error names the right line. Hence a vote among many rows.
#include "graph/io/delimiter.h"

#include <algorithm>
#include <tuple>

#include "common/text.h"
#include "graph/io/cells.h"
#include "graph/weights.h"

namespace edgewise {
namespace {

using Rows = std::span<const std::string>;

// How well a delimiter fits.
struct Fit {
  char delimiter = kBlanks;
  std::size_t split_rows = 0;   // Rows that it cuts into two cells or more.
  std::size_t first_cells = 0;  // Cells in the first row.

  bool splits_first_row() const { return first_cells >= 2; }
  // A tab is the least likely to be part of an id, and a bar the most.
  auto merit() const {
    return std::tuple(split_rows, delimiter == '\t', delimiter != '|', first_cells);
  }
};

// A quote that runs on to the next line counts as the start of one more cell.
std::size_t CountCells(Cells& cells, std::string_view row) {
  switch (cells.Split(row)) {
    case Cells::Outcome::kSplit: return cells.filled_size() == 0 ? 0 : cells.size();
    case Cells::Outcome::kOpenQuote: return cells.size() + 1;
    case Cells::Outcome::kTextAfterQuote: break;
  }
  return 0;
}

Fit Measure(Rows rows, char delimiter) {
  Cells cells(delimiter);
  const auto splits = [&](const std::string& row) { return CountCells(cells, row) >= 2; };
  return {.delimiter = delimiter,
          .split_rows = static_cast<std::size_t>(std::ranges::count_if(rows, splits)),
          .first_cells = CountCells(cells, rows.front())};
}

// As in "1 2 0,5" or "a b {'weight': 1, 'c': 2}", where other delimiters belong to a later column.
bool IdsAreBetweenBlanks(Rows rows) {
  Cells cells(kBlanks);
  return std::ranges::all_of(rows, [&](const std::string& row) {
    const bool has_empty_cell = row.starts_with('\t') || row.find("\t\t") != std::string::npos;
    cells.Split(row);
    return !has_empty_cell &&
           ((IsDecimal(cells[0]) && IsDecimal(cells[1])) || cells[2].starts_with('{'));
  });
}

// As in "1,<tab>2", where the tab only lines up the columns.
bool TabsFollow(char delimiter, Rows rows) {
  return std::ranges::all_of(rows, [&](const std::string& row) {
    const std::size_t tab = row.find('\t');
    return tab != std::string::npos && tab > 0 && row[tab - 1] == delimiter;
  });
}

// Whether the rows that have tabs read the same when split at all blanks.
bool TabsActAsBlanks(Rows rows) {
  Cells by_tabs('\t');
  Cells by_blanks(kBlanks);
  return std::ranges::all_of(rows, [&](const std::string& row) {
    return CountCells(by_tabs, Trim(row)) < 2 ||
           CountCells(by_blanks, row) <= by_tabs.filled_size();
  });
}

char DelimiterByName(std::string_view file_name) {
  const std::string name = Lowercase(file_name);
  if (name.ends_with(".csv") || name.ends_with(".csv.gz")) return ',';
  if (name.ends_with(".tsv") || name.ends_with(".tsv.gz")) return '\t';
  return kBlanks;
}

char Choose(Rows rows, std::string_view file_name) {
  const Fit blanks = Measure(rows, kBlanks);
  const Fit named = Measure(rows, DelimiterByName(file_name));
  const Fit best = std::ranges::max(
      {Measure(rows, '\t'), Measure(rows, ';'), Measure(rows, ','), Measure(rows, '|')}, {},
      &Fit::merit);
  const bool splits_all = best.split_rows == rows.size();

  for (const char delimiter : {',', ';'}) {
    if (TabsFollow(delimiter, rows)) return delimiter;
  }
  if (named.delimiter != kBlanks && named.splits_first_row() && named.merit() >= best.merit())
    return named.delimiter;
  if (best.delimiter == '\t' && TabsActAsBlanks(rows)) return splits_all ? '\t' : kBlanks;
  if (IdsAreBetweenBlanks(rows)) return kBlanks;
  const bool splits_most = 2 * best.split_rows > rows.size();
  return splits_most || (best.splits_first_row() && !blanks.splits_first_row()) ? best.delimiter
                                                                                : kBlanks;
}

// Whether blanks cut every row into equally many cells, and through an id.
bool BlanksFitToo(Rows rows, char delimiter) {
  Cells chosen(delimiter);
  Cells by_blanks(kBlanks);
  const std::size_t width = CountCells(by_blanks, rows.front());
  return width >= 2 && std::ranges::all_of(rows, [&](const std::string& row) {
           chosen.Split(row);
           const bool cuts_an_id =
               std::ranges::any_of(chosen[0], IsBlank) || std::ranges::any_of(chosen[1], IsBlank);
           return cuts_an_id && CountCells(by_blanks, row) == width;
         });
}

}  // namespace

DelimiterGuess DetectDelimiter(Rows rows, std::string_view file_name) {
  if (rows.empty()) return {};
  const char delimiter = Choose(rows, file_name);
  const bool is_sure = delimiter == kBlanks || delimiter == DelimiterByName(file_name) ||
                       !BlanksFitToo(rows, delimiter);
  return {delimiter, is_sure ? std::nullopt : std::optional(kBlanks)};
}

std::string DelimiterName(char delimiter) {
  switch (delimiter) {
    case kBlanks: return "blanks";
    case '\t': return "tabs";
    case ',': return "commas";
    case ';': return "semicolons";
    case '|': return "bars";
    default: return Quoted(std::string(1, delimiter));
  }
}

}  // namespace edgewise
