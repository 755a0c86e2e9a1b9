// A named stream of bytes that can be looked at before they are taken, even if it is a pipe.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/file_descriptor.h"

namespace edgewise::graph {

// Fills the front of `out` and returns how much: 0 only at the end.
// Data that is cut short or damaged is an error, never an early end.
using ByteSource = std::function<std::size_t(std::span<char> out)>;

class Input {
 public:
  Input(std::string name, ByteSource source) : name_(std::move(name)), source_(std::move(source)) {}

  // "-" is standard input.
  static Input Open(const std::string& path);
  // The text outlives it.
  static Input Of(std::string name, std::string_view text);

  // In place of taking any bytes: all of them in a file, to be read in any order. That is the one
  // that was opened, or else a temporary copy.
  std::shared_ptr<const FileDescriptor> AsFile();

  // From now on, reading throws once a stop is requested.
  void StopWith(std::stop_token stop) { stop_ = std::move(stop); }
  const std::stop_token& stop() const { return stop_; }

  // What to call it in a message.
  const std::string& name() const { return name_; }

  // The bytes that have been read and not yet skipped. All views last until more is read.
  std::string_view ahead() const { return {buffer_.data() + begin_, end_ - begin_}; }
  // Adds to them, unless the stream has ended.
  bool ReadMore();
  void Skip(std::size_t count) { begin_ += count; }

  // The next `count` bytes, or all that are left.
  std::string_view Peek(std::size_t count);

 private:
  std::string name_;
  ByteSource source_;
  std::shared_ptr<const FileDescriptor> file_;  // If the bytes are those of a plain file.
  std::stop_token stop_;
  std::vector<char> buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  bool ended_ = false;
};

// "roads" and ".csv", of "roads.CSV.gz". The ending is in lower case, and may be empty.
struct FileName {
  explicit FileName(std::string_view name);

  std::string stem;
  std::string ending;
  std::string compression;
};

}  // namespace edgewise::graph
