#include "graph/io/line_reader.h"

#include <algorithm>

#include "common/errors.h"
#include "common/text.h"

namespace edgewise::graph {
namespace {

constexpr std::size_t kMaxHeldBytes = std::size_t{4} << 20U;

constexpr bool IsAscii(char c) { return static_cast<unsigned char>(c) < 0x80; }

std::optional<Input> DecodeIfNeeded(Input& bytes, const std::string& given) {
  const std::string encoding = MarkedEncodingOf(bytes).value_or(given);
  if (encoding.empty() || (given.empty() && encoding == "UTF-8")) return std::nullopt;
  return Input(bytes.name(), Decoded(bytes, encoding));
}

}  // namespace

LineReader::LineReader(Input& bytes, const std::string& encoding)
    : decoded_(DecodeIfNeeded(bytes, encoding)), text_(decoded_ ? *decoded_ : bytes) {}

std::optional<std::string_view> LineReader::Next() {
  if (held_ > kMaxHeldBytes) return std::nullopt;
  std::size_t length = 0;
  char all_bits = 0;
  do {
    for (const char c : ahead().substr(length)) {
      if (c == '\n' || c == '\r' || c == '\0') break;
      all_bits |= c;
      ++length;
    }
    if (length > max_line_bytes_)
      RejectAt(number_ + 1, fmt::format("the line is longer than {} MiB", max_line_bytes_ >> 20U));
  } while (length + 2 > ahead().size() && text_.ReadMore());
  if (ahead().empty()) return std::nullopt;

  ++number_;
  std::string_view line = ahead().substr(0, length);
  const std::string_view ending = ahead().substr(length, 2);
  if (ending.starts_with('\0'))
    RejectAt(number_,
             "there is a NUL byte, so this is damaged, no text, or text that needs a flag such as "
             "--encoding utf-16le");
  length += ending == "\r\n" ? 2 : std::min<std::size_t>(ending.size(), 1);
  if (marked_number_) {
    held_ += length;
  } else {
    text_.Skip(length);
  }

  if (IsAscii(all_bits)) return line;
  while (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  if (IsUtf8(line)) return line;
  RejectAt(number_, fmt::format("{} is not UTF-8; name its encoding, as in --encoding windows-1252",
                                Quoted(line)));
}

void LineReader::Rewind() {
  number_ = marked_number_.value();
  marked_number_.reset();
  held_ = 0;
}

std::string LineReader::At(std::uint64_t line, std::string_view message) const {
  return fmt::format("{}: line {}: {}", name(), line, message);
}

void LineReader::RejectAt(std::uint64_t line, std::string_view message) const {
  Reject("{}", At(line, message));
}

}  // namespace edgewise::graph
