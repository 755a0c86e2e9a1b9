// Splits a row into its cells.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace edgewise::graph {

// As a delimiter: any run of spaces and tabs.
inline constexpr char kBlanks = ' ';
// Those that need no flag, in the order in which they are tried.
inline constexpr std::string_view kDelimiters = "\t;,| ";

// For a message, "commas", and for the flag, "comma".
std::string DelimiterName(char delimiter);
std::string DelimiterWord(char delimiter);

// Cells that outlast their line, up to the last that is not empty.
using Row = std::vector<std::string>;

// Whether the line's first character that is not blank is # or %.
bool LooksLikeComment(std::string_view line);

// Whether it is a line of a drawn table, such as "|---|---|", or Markdown's fence around one.
bool IsRule(std::string_view line);

// Whether a spreadsheet would run the text as a formula, were its apostrophes in front taken off.
// Such text is written with one more, which Unguarded takes off.
bool NeedsGuard(std::string_view text);
inline std::string_view Unguarded(std::string_view cell) {
  return cell.starts_with('\'') && NeedsGuard(cell) ? cell.substr(1) : cell;
}

// A cell that starts with a double quote runs to the closing one, and "" inside stands for a quote.
// After the first cell, a dictionary of attributes runs to its closing brace. Between blanks, a
// tuple runs to its closing parenthesis, and a lone # after the second cell ends the row. Any other
// cell is trimmed.
class Cells {
 public:
  enum class Outcome { kSplit, kOpenQuote, kTextAfterQuote, kTooManyCells };

  explicit Cells(char delimiter) : delimiter_(delimiter) {}

  // The cells last as long as `row` does, and until the next call.
  Outcome Split(std::string_view row);

  // Splits off one cell with its delimiter, in place of all others.
  Outcome TakeOne(std::string_view& rest);

  char delimiter() const { return delimiter_; }
  std::size_t size() const { return cells_.size(); }
  // Leaves out the empty cells at the end, which trailing delimiters make.
  std::size_t filled_size() const;
  // Empty beyond the last cell.
  std::string_view operator[](std::size_t i) const { return i < size() ? cells_[i] : ""; }
  // Whether a cell that is not quoted holds a quote.
  bool HasStrayQuote() const;
  Row ToRow() const { return {cells_.begin(), cells_.begin() + filled_size()}; }

 private:
  Outcome TakeCell(std::string_view& rest);
  bool IsDelimiter(char c) const;
  void SkipPadding(std::string_view& rest) const;
  bool TakeQuoted(std::string_view& rest);
  std::size_t BracketedLength(std::string_view rest) const;
  void TakePlain(std::string_view& rest);

  char delimiter_;
  std::vector<std::string_view> cells_;
  std::string unquoted_;  // The text of the quoted cells.
};

// Of a line that does not split, the cells before the fault.
Row RowOf(std::string_view line, char delimiter);

// What to tell a user about a row that did not split.
std::string Describe(Cells::Outcome outcome);

}  // namespace edgewise::graph
