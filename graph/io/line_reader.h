// The lines of a text file, numbered from 1.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "edgewise/error.h"
#include "graph/io/input_file.h"

namespace edgewise {

inline constexpr std::size_t kMaxLineBytes = std::size_t{16} << 20U;

// Lines end in LF, CR LF or CR. A UTF-8 byte order mark is no part of a line; it may open any of
// them, since files get concatenated.
class LineReader {
 public:
  explicit LineReader(const std::string& path) : file_(path) {}

  const std::string& name() const { return file_.name(); }
  // Of the line that Next returned last.
  std::uint64_t number() const { return number_; }

  // The next line, without its ending. It lasts until the next call.
  std::optional<std::string_view> Next();

  // Up to `count` of the bytes ahead, which stay unread.
  std::string_view Peek(std::size_t count);

  // Rewind goes back to the place of Mark, so that a sample can be read twice, even from a pipe.
  void Mark();
  void Rewind();

  // "NAME: line N: message".
  std::string At(std::uint64_t line, std::string_view message) const;
  [[noreturn]] void RejectAt(std::uint64_t line, std::string_view message) const;

 private:
  struct Place {
    std::size_t offset;
    std::uint64_t number;
  };

  std::string_view ahead() const { return std::string_view(buffer_).substr(offset_); }
  bool ReadMore();

  InputFile file_;
  std::string buffer_;
  std::size_t offset_ = 0;
  std::uint64_t number_ = 0;
  std::optional<Place> mark_;
  bool ended_ = false;
};

}  // namespace edgewise
