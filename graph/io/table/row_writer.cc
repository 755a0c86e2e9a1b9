#include "graph/io/table/row_writer.h"

#include <algorithm>
#include <utility>

#include "common/text.h"
#include "graph/io/sources/encoding.h"
#include "graph/io/table/cells.h"

namespace edgewise::graph {

void RowWriter::AddText(std::string_view text) {
  if (!text.empty() && std::ranges::all_of(text, IsDigit)) return AddNumber(text);
  const bool is_guarded =
      formulas_ == Formulas::kGuard && delimiter_ != kBlanks && NeedsGuard(text);
  is_guarded ? AddQuotedIfNeeded("'" + std::string(text)) : AddQuotedIfNeeded(text);
}

void RowWriter::AddNumber(std::string_view digits) {
  BeginCell();
  out_.Write(digits);
}

void RowWriter::EndRow() {
  out_.Write("\n");
  row_is_empty_ = true;
}

// Between blanks there is no header to tell the delimiter, or a row from a comment.
bool RowWriter::NeedsQuotes(std::string_view text) const {
  const std::string_view special_between_blanks = "\t,;|#%{}[]<*(=";
  const auto is_special = [&](char c) {
    return c == delimiter_ || c == '"' || c == '\n' || c == '\r' ||
           (delimiter_ == kBlanks && special_between_blanks.find(c) != std::string_view::npos);
  };
  const bool is_no_row = row_is_empty_ && (delimiter_ == kBlanks ? text.find_first_not_of("-+:") ==
                                                                       std::string_view::npos
                                                                 : LooksLikeComment(text));
  return is_no_row || Trim(text) != text || text.starts_with("{'") ||
         text.starts_with(kByteOrderMark) || std::ranges::any_of(text, is_special);
}

void RowWriter::AddQuotedIfNeeded(std::string_view text) {
  const bool needs_quotes = NeedsQuotes(text);
  BeginCell();
  if (!needs_quotes) return out_.Write(text);
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  out_.Write(quoted += '"');
}

void RowWriter::BeginCell() {
  if (!std::exchange(row_is_empty_, false)) out_.Write({&delimiter_, 1});
}

}  // namespace edgewise::graph
