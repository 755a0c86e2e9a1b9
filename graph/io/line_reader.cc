#include "graph/io/line_reader.h"

#include <algorithm>
#include <utility>

#include "common/errors.h"

namespace edgewise {
namespace {

constexpr std::size_t kReadBytes = 1U << 16U;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

}  // namespace

std::optional<std::string_view> LineReader::Next() {
  std::size_t length = 0;
  do {
    const std::string_view text = ahead();
    length = std::find_if(text.begin() + length, text.end(),
                          [](char c) { return c == '\n' || c == '\r' || c == '\0'; }) -
             text.begin();
    if (length > kMaxLineBytes) {
      RejectAt(number_ + 1, fmt::format("the line is longer than {} MiB", kMaxLineBytes >> 20U));
    }
  } while (length == ahead().size() && ReadMore());
  if (ahead().empty()) return std::nullopt;

  ++number_;
  const std::string_view ending = Peek(length + 2).substr(length);
  if (ending.starts_with('\0')) {
    RejectAt(number_, "there is a NUL byte, so this is not UTF-8 text; save it as UTF-8");
  }
  std::string_view line = ahead().substr(0, length);
  offset_ += length + (ending == "\r\n" ? 2 : std::min<std::size_t>(ending.size(), 1));
  while (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  return line;
}

std::string_view LineReader::Peek(std::size_t count) {
  while (ahead().size() < count && ReadMore()) {
  }
  return ahead().substr(0, count);
}

void LineReader::Mark() { mark_ = {offset_, number_}; }

void LineReader::Rewind() {
  offset_ = mark_.value().offset;
  number_ = mark_.value().number;
  mark_.reset();
}

std::string LineReader::At(std::uint64_t line, std::string_view message) const {
  return fmt::format("{}: line {}: {}", name(), line, message);
}

void LineReader::RejectAt(std::uint64_t line, std::string_view message) const {
  Reject("{}", At(line, message));
}

bool LineReader::ReadMore() {
  if (ended_) return false;
  if (!mark_) buffer_.erase(0, std::exchange(offset_, 0));
  const std::size_t kept = buffer_.size();
  buffer_.resize(kept + kReadBytes);
  buffer_.resize(kept + file_.Read(std::span(buffer_).subspan(kept)));
  ended_ = buffer_.size() == kept;
  return !ended_;
}

}  // namespace edgewise
