// The bytes of a file or of standard input, with gzip undone.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "common/file_descriptor.h"

struct z_stream_s;  // NOLINT(readability-identifier-naming): zlib's

namespace edgewise {

class InputFile {
 public:
  // "-" is standard input. gzip is recognised by content.
  explicit InputFile(const std::string& path);

  // What to call the file in a message.
  const std::string& name() const { return name_; }

  // Fills the front of `out` and returns how much: 0 only at the end.
  // A truncated or damaged archive is an error, never an early end.
  std::size_t Read(std::span<char> out);

 private:
  struct EndInflate {
    void operator()(z_stream_s* stream) const;
  };

  std::size_t ReadRaw(std::span<char> out);
  bool HasRawBytes();
  std::size_t Inflate(std::span<char> out);

  std::string name_;
  FileDescriptor file_;
  std::vector<char> buffer_;
  std::span<char> unread_;                          // The rest of `buffer_`.
  std::unique_ptr<z_stream_s, EndInflate> stream_;  // Null unless the file is gzipped.
  bool inside_member_ = false;
};

}  // namespace edgewise
