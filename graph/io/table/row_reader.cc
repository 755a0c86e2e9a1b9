#include "graph/io/table/row_reader.h"

#include "common/text.h"

namespace edgewise::graph {
namespace {

// Splits the line that `file` gave last. While a quote is open, it takes in the lines that follow;
// `text` then points to all of them, in `joined`.
Cells::Outcome SplitRow(std::string_view& text, LineReader& file, Cells& cells,
                        std::string& joined) {
  const Cells::Outcome outcome = cells.Split(text);
  if (outcome != Cells::Outcome::kOpenQuote) return outcome;
  joined = text;
  while (joined.size() <= kMaxLineBytes) {
    const std::optional<std::string_view> more = file.Next();
    if (!more) break;
    (joined += '\n') += *more;
    // Each line is judged alone, since splitting all of them again and again is quadratic.
    if (cells.Split("\"\n" + std::string(*more)) != Cells::Outcome::kOpenQuote) break;
  }
  return cells.Split(text = joined);
}

}  // namespace

std::optional<Cells::Outcome> RowReader::TryNext(const IsRow& is_row) {
  while (std::optional<std::string_view> text = file_.Next()) {
    line_ = file_.number();
    const bool is_plain = !text->empty() && IsDigit(text->front());
    if (!is_plain && (IsRule(*text) || (LooksLikeComment(*text) && !is_row(*text)))) continue;
    const Cells::Outcome outcome = SplitRow(*text, file_, cells_, joined_);
    if (outcome != Cells::Outcome::kSplit || cells_.filled_size() > 0) return outcome;
  }
  return std::nullopt;
}

bool RowReader::Next(const IsRow& is_row) {
  const std::optional<Cells::Outcome> outcome = TryNext(is_row);
  if (outcome && outcome != Cells::Outcome::kSplit) file_.RejectAt(line_, Describe(*outcome));
  return outcome.has_value();
}

bool RowReader::IsShapedAsRow(std::string_view text, std::size_t width) {
  const Cells::Outcome outcome = cells_.Split(text);
  if (cells_.delimiter() == kBlanks && cells_[0].size() == 1) return false;
  if (outcome == Cells::Outcome::kOpenQuote)
    return cells_.delimiter() != kBlanks && cells_.size() < width;
  return outcome == Cells::Outcome::kSplit && cells_.size() == width;
}

}  // namespace edgewise::graph
