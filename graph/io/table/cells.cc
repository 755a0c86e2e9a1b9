#include "graph/io/table/cells.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "common/text.h"
#include "graph/io/limits.h"
#include "graph/io/table/attributes.h"
#include "graph/weights.h"

namespace edgewise::graph {
namespace {

// A bracket that never closes costs a look at the whole row, so only so many cells may ask for one.
constexpr std::size_t kAttributeColumns = 16;
constexpr std::size_t kMaxTupleBytes = 256;

// Spreadsheets for East Asia take the full-width signs too.
constexpr std::array<std::string_view, 8> kFormulaSigns = {"=",      "+",      "-",      "@",
                                                           "\uFF1D", "\uFF0B", "\uFF0D", "\uFF20"};

}  // namespace

std::string DelimiterWord(char delimiter) {
  constexpr std::array kWords = {"tab", "semicolon", "comma", "bar", "blank"};
  const std::size_t known = kDelimiters.find(delimiter);
  return known < kWords.size() ? kWords[known] : Quoted(std::string(1, delimiter));
}

std::string DelimiterName(char delimiter) { return DelimiterWord(delimiter) + 's'; }

bool IsRule(std::string_view line) {
  if (line.starts_with("```")) return line.find_first_of(kDelimiters) == std::string_view::npos;
  return line.find_first_not_of("-=+|: ") == std::string_view::npos &&
         (line.find("---") != std::string_view::npos ||
          line.find("===") != std::string_view::npos ||
          (line.starts_with('|') && line.ends_with('|')));
}

// "-5" is only a number.
bool NeedsGuard(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of('\''), text.size()));
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  if (text.empty() || IsDigit(text.front())) return false;
  const auto starts_with = [text](std::string_view sign) { return text.starts_with(sign); };
  return std::ranges::any_of(kFormulaSigns, starts_with) && !IsDecimal(text);
}

bool LooksLikeComment(std::string_view line) {
  line = Trim(line);
  return line.starts_with('#') || line.starts_with('%');
}

Cells::Outcome Cells::Split(std::string_view row) {
  cells_.clear();
  unquoted_.clear();
  if (unquoted_.capacity() < row.size()) unquoted_.reserve(row.size());  // Cells point into it.
  if (delimiter_ == kBlanks) row = Trim(row);
  while (size() < kMaxCells) {
    const Outcome outcome = TakeCell(row);
    if (outcome != Outcome::kSplit || row.empty()) return outcome;
    row.remove_prefix(1);
    if (size() >= 2 && delimiter_ == kBlanks && Trim(row).starts_with("# ")) return outcome;
  }
  return Outcome::kTooManyCells;
}

Cells::Outcome Cells::TakeOne(std::string_view& rest) {
  cells_.clear();
  unquoted_.clear();
  const Outcome outcome = TakeCell(rest);
  if (!rest.empty()) rest.remove_prefix(1);
  return outcome;
}

// Stops at the delimiter that follows.
inline Cells::Outcome Cells::TakeCell(std::string_view& rest) {
  SkipPadding(rest);
  if (!rest.starts_with('"')) {
    TakePlain(rest);
    return Outcome::kSplit;
  }
  const std::string_view whole = rest;
  if (!TakeQuoted(rest)) return Outcome::kOpenQuote;
  if (delimiter_ != kBlanks) SkipPadding(rest);
  if (rest.empty() || IsDelimiter(rest.front())) return Outcome::kSplit;
  // Most writers of TSV know no quoting, so there the quotes are part of such a cell.
  if (delimiter_ != '\t' || cells_.back().find_first_of("\t\n") != std::string_view::npos)
    return Outcome::kTextAfterQuote;
  cells_.pop_back();
  TakePlain(rest = whole);
  return Outcome::kSplit;
}

std::size_t Cells::filled_size() const {
  std::size_t count = size();
  while (count > 0 && cells_[count - 1].empty()) --count;
  return count;
}

bool Cells::HasStrayQuote() const {
  const auto count = [](std::string_view text) { return std::ranges::count(text, '"'); };
  std::ptrdiff_t quotes = 0;
  for (const std::string_view cell : cells_) quotes += count(cell);
  return quotes > count(unquoted_);
}

bool Cells::IsDelimiter(char c) const {
  return c == delimiter_ || (delimiter_ == kBlanks && c == '\t');
}

void Cells::SkipPadding(std::string_view& rest) const {
  while (rest.starts_with(' ') || (rest.starts_with('\t') && delimiter_ != '\t')) {
    rest.remove_prefix(1);
  }
}

bool Cells::TakeQuoted(std::string_view& rest) {
  const std::size_t start = unquoted_.size();
  while (true) {
    const std::size_t quote = rest.find('"', 1);
    if (quote == std::string_view::npos) return false;
    unquoted_ += rest.substr(1, quote - 1);
    rest.remove_prefix(quote + 1);
    if (!rest.starts_with('"')) break;
    unquoted_ += '"';
  }
  cells_.push_back(std::string_view(unquoted_).substr(start));
  return true;
}

std::size_t Cells::BracketedLength(std::string_view rest) const {
  if (rest.starts_with('{'))
    return size() >= 1 && size() < kAttributeColumns ? AttributesLength(rest) : 0;
  if (delimiter_ != kBlanks) return 0;
  const std::size_t close = rest.substr(0, kMaxTupleBytes).find(')');
  return close != std::string_view::npos &&
                 rest.substr(0, close).find(", ") != std::string_view::npos
             ? close
             : 0;
}

void Cells::TakePlain(std::string_view& rest) {
  const bool has_bracket = rest.starts_with('{') || rest.starts_with('(');
  const std::string_view after = rest.substr(has_bracket ? BracketedLength(rest) : 0);
  const std::string_view cell(
      rest.begin(), std::ranges::find_if(after, [this](char c) { return IsDelimiter(c); }));
  const std::string_view trimmed = delimiter_ == kBlanks ? cell : Trim(cell);
  cells_.emplace_back(trimmed.data(), trimmed.size());
  rest.remove_prefix(cell.size());
}

Row RowOf(std::string_view line, char delimiter) {
  Cells cells(delimiter);
  cells.Split(line);
  return cells.ToRow();
}

std::string Describe(Cells::Outcome outcome) {
  if (outcome == Cells::Outcome::kTooManyCells)
    return fmt::format("this row has more than {}", Counted(kMaxCells, "cell"));
  return outcome == Cells::Outcome::kOpenQuote
             ? "a quote opens here and never closes"
             : "text follows a closing quote; write a quote inside a quoted cell as \"\"";
}

}  // namespace edgewise::graph
