#include "graph/io/row_reader.h"

#include "graph/id_table.h"

namespace edgewise {

bool RowReader::Next(const CommentHandler& on_comment) {
  while (const std::optional<std::string_view> text = file_.Next()) {
    line_ = file_.number();
    if (IsComment(*text)) {
      if (on_comment) on_comment(*text);
      continue;
    }
    Split(*text);
    if (cells_.filled_size() > 0) return true;
  }
  return false;
}

void RowReader::TakeAsHeader() {
  if (cells_.delimiter() != kBlanks) header_cells_ = cells_.size();
}

bool RowReader::IsComment(std::string_view text) {
  return LooksLikeComment(text) &&
         (cells_.Split(text) != Cells::Outcome::kSplit || cells_.size() != header_cells_);
}

void RowReader::Split(std::string_view text) {
  Cells::Outcome outcome = cells_.Split(text);
  if (outcome == Cells::Outcome::kOpenQuote) joined_ = text;
  while (outcome == Cells::Outcome::kOpenQuote && joined_.size() < kMaxIdBytes) {
    const std::optional<std::string_view> more = file_.Next();
    if (!more) break;
    (joined_ += '\n') += *more;
    if (more->find('"') != std::string_view::npos) outcome = cells_.Split(joined_);
  }
  if (outcome != Cells::Outcome::kSplit) file_.RejectAt(line_, Describe(outcome));
}

}  // namespace edgewise
