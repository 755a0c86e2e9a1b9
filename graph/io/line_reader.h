// The lines of a text file, in UTF-8 and numbered from 1.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "edgewise/error.h"
#include "graph/io/limits.h"
#include "graph/io/sources/encoding.h"
#include "graph/io/sources/input.h"

namespace edgewise::graph {

// Lines end in LF, CR LF or CR. A byte order mark is no part of a line; it may open any of them,
// since files get concatenated.
//
// The bytes are UTF-8, unless a byte order mark or else `encoding` says otherwise.
class LineReader {
 public:
  // `bytes` outlives the reader.
  explicit LineReader(Input& bytes, const std::string& encoding = "");
  LineReader(const LineReader&) = delete;
  LineReader& operator=(const LineReader&) = delete;
  ~LineReader() = default;

  const std::string& name() const { return text_.name(); }
  // Of the line that Next returned last.
  std::uint64_t number() const { return number_; }

  // The text before it is cut into lines. It is UTF-8 if `is_decoded`, and else the file's bytes.
  Input& text() { return text_; }
  bool is_decoded() const { return decoded_.has_value(); }

  void AllowLongLines() { max_line_bytes_ = kMaxLongLineBytes; }

  // The next line, without its ending. It lasts until the next call.
  std::optional<std::string_view> Next();
  // Passes over the lines up to this one, and over it.
  void SkipThrough(std::uint64_t line) {
    while (number_ < line && Next()) {
    }
  }

  // The lines that come next and end in LF, within so many bytes, as they are. Some of them may
  // then be passed over.
  std::string_view PeekLines(std::size_t bytes) {
    const std::string_view text = marked_number_ ? "" : text_.Peek(bytes);
    return text.substr(0, text.rfind('\n') + 1);
  }
  void SkipLines(std::uint64_t count, std::size_t bytes) {
    number_ += count;
    text_.Skip(bytes);
  }

  // Rewind goes back to the place of Mark, so that a sample can be read twice, even from a pipe.
  // In between, the file seems to end after a few megabytes.
  void Mark() { marked_number_ = number_; }
  void Rewind();
  bool is_at_end() { return text_.Peek(held_ + 1).size() == held_; }

  // "NAME: line N: message".
  std::string At(std::uint64_t line, std::string_view message) const;
  [[noreturn]] void RejectAt(std::uint64_t line, std::string_view message) const;

  // Puts the line in front of any Error of `action`, which does not read from this file itself.
  void AtLine(std::uint64_t line, const auto& action) const {
    try {
      action();
    } catch (const Error& error) {
      RejectAt(line, error.what());
    }
  }

  void ForEachLine(const auto& visit) {
    while (const std::optional<std::string_view> line = Next())
      AtLine(number_, [&] { visit(*line); });
  }

 private:
  std::string_view ahead() const { return text_.ahead().substr(held_); }

  std::optional<Input> decoded_;
  Input& text_;
  std::size_t max_line_bytes_ = kMaxLineBytes;
  std::uint64_t number_ = 0;
  std::optional<std::uint64_t> marked_number_;
  std::size_t held_ = 0;  // Bytes that have been read since Mark.
};

}  // namespace edgewise::graph
