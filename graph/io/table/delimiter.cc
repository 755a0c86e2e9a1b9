#include "graph/io/table/delimiter.h"

#include <fmt/format.h>

#include <utility>
#include <vector>

#include "graph/io/sources/input.h"
#include "graph/io/table/attributes.h"
#include "graph/io/table/sample.h"
#include "graph/io/table/weight_reader.h"

namespace edgewise::graph {
namespace {

// What one delimiter makes of the lines.
struct Split {
  Split(Lines lines, char by) : delimiter(by) {
    Cells cells(by);
    std::optional<std::pair<std::size_t, std::size_t>> widths;
    for (const Line& line : lines) {
      const Cells::Outcome outcome = cells.Split(line.text);
      rows.push_back(cells.ToRow());
      const bool divides = cells.size() >= 2 && (outcome == Cells::Outcome::kSplit ||
                                                 outcome == Cells::Outcome::kTooManyCells);
      divided += divides ? 1 : 0;
      cuts_quotes =
          cuts_quotes || (cells.HasStrayQuote() && std::ranges::any_of(rows.back(), HasOddQuotes));
      if (rows.size() == 1 && lines.size() > 2) continue;  // A header may be narrower.
      if (!widths) widths = {cells.size(), cells.filled_size()};
      is_even = is_even && divides &&
                (widths->first == cells.size() || widths->second == cells.filled_size());
    }
    while (first + 2 < rows.back().size() && SampleColumn{rows, first}.IsEmpty()) ++first;
  }

  bool HasNumbersForEnds() const {
    const auto fits = [](std::string_view cell) { return cell.empty() || IsDecimal(cell); };
    return std::ranges::all_of(Rows(rows).subspan(rows.size() > 1 ? 1 : 0), [&](const Row& row) {
      return fits(CellOf(row, first)) && fits(CellOf(row, first + 1));
    });
  }
  // Whether the first two cells are ids of one kind.
  bool HasEnds() const {
    return HasNumbersForEnds() || Overlap({rows, first}, {rows, first + 1}) > 0 ||
           IsAttributes(CellOf(rows.back(), 2));
  }

  char delimiter;
  std::vector<Row> rows;
  std::size_t divided = 0;  // Rows with two cells or more.
  bool is_even = true;
  bool cuts_quotes = false;
  std::size_t first = 0;  // The first column that is not empty.
};

// Whether a delimiter that comes later, and splits evenly, shows the `leader` to be part of a cell.
bool Overrules(const Split& other, const Split& leader) {
  if (leader.cuts_quotes && !other.cuts_quotes) return true;
  if (leader.delimiter != '\t' || !leader.is_even) return other.HasEnds();
  return other.HasNumbersForEnds() || CellOf(leader.rows.back(), 0).ends_with(other.delimiter);
}

// Whether the two cut the ends differently, and either may be meant: "a,b;c" or "a b 0,5".
bool Rivals(const Split& other, const Split& leader) {
  if (leader.delimiter == '\t' || other.delimiter == '|') return false;
  if (other.delimiter == kBlanks) {
    return leader.delimiter == ',' && std::ranges::all_of(other.rows, [](const Row& row) {
             return row.size() > 2 && IsNumber(row.back()) &&
                    (row[0] + row[1]).find(',') == std::string::npos;
           });
  }
  const std::string ends =
      fmt::format("{} {}", CellOf(leader.rows.back(), 0), CellOf(leader.rows.back(), 1));
  return ends.find(other.delimiter) != ends.find({other.delimiter, ' '});
}

}  // namespace

Separation ChooseDelimiter(Lines lines, std::string_view file_name) {
  std::vector<Split> splits;
  for (const char delimiter : kDelimiters) {
    const auto has_it = [delimiter](const Line& line) {
      return line.text.find(delimiter) != std::string::npos;
    };
    if (delimiter == kBlanks || std::ranges::any_of(lines, has_it))
      splits.emplace_back(lines, delimiter);
  }
  const Split& blanks = splits.back();
  // A file with a bad row must still be split as its author meant, so that the error names that
  // row. Hence one that splits only half of the rows still goes before blanks.
  const Split& leader = *std::ranges::max_element(splits, {}, [&](const Split& one) {
    return std::pair(one.is_even && one.delimiter != kBlanks, 2 * one.divided >= lines.size());
  });
  // Two numbers cannot be split wrongly, and a later row may have a space for its tab.
  if (leader.delimiter == '\t' && leader.rows.back().size() == 2 && leader.rows == blanks.rows &&
      leader.HasNumbersForEnds())
    return {kBlanks};

  const std::string ending = FileName(file_name).ending;
  const bool is_named = (ending == ".csv" && leader.delimiter == ',') ||
                        (ending == ".tsv" && leader.delimiter == '\t');
  Separation choice{leader.delimiter};
  const bool blanks_fit = blanks.is_even && blanks.HasNumbersForEnds();
  if (leader.is_even && (leader.HasEnds() || (is_named && !blanks_fit))) return choice;
  for (const Split& other : splits) {
    if (&other == &leader || !other.is_even) continue;
    if (Overrules(other, leader)) return {other.delimiter};
    if (leader.is_even && Rivals(other, leader)) choice.rival = other.delimiter;
  }
  return choice;
}

}  // namespace edgewise::graph
