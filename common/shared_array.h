// An array that never changes, in memory or mapped from a file.
#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "common/file_descriptor.h"

namespace edgewise::inline common {

// Takes the pages of a file that these bytes lie on out of the process. They come back when read.
void ShedPages(std::span<const std::byte> mapped);

// Copies and slices share the items, which go with the last of them.
template <typename T>
class SharedArray : public std::span<const T> {
 public:
  SharedArray() = default;
  // Without an owner, the items must outlive it.
  SharedArray(std::span<const T> items, std::shared_ptr<const void> owner, bool is_mapped = false)
      : std::span<const T>(items), owner_(std::move(owner)), is_mapped_(is_mapped) {}
  explicit SharedArray(std::vector<T> items) {
    const auto owner = std::make_shared<const std::vector<T>>(std::move(items));
    *this = {*owner, owner};
  }

  std::span<const T> view() const { return *this; }
  SharedArray Slice(std::size_t first, std::size_t count) const {
    return {this->subspan(first, count), owner_, is_mapped_};
  }
  template <typename Other>
  SharedArray<Other> As() const {
    return {{reinterpret_cast<const Other*>(this->data()), this->size_bytes() / sizeof(Other)},
            owner_,
            is_mapped_};
  }

  // Says that the items will not be read again soon.
  void Shed() const {
    if (is_mapped_) ShedPages(std::as_bytes(view()));
  }

  // Calls `action` with one part after another, so that a file passes through a few MiB of memory.
  void InParts(const auto& action) const {
    constexpr std::size_t kLength = (std::size_t{4} << 20U) / sizeof(T);
    for (std::size_t first = 0; first < this->size(); first += kLength) {
      const SharedArray part = Slice(first, std::min(kLength, this->size() - first));
      action(part.view());
      part.Shed();
    }
  }

  std::vector<T> Copy() const {
    std::vector<T> copy;
    copy.reserve(this->size());
    InParts([&](std::span<const T> part) { copy.insert(copy.end(), part.begin(), part.end()); });
    return copy;
  }

 private:
  std::shared_ptr<const void> owner_;
  bool is_mapped_ = false;
};

using SharedBytes = SharedArray<std::byte>;

// The mapping outlives the descriptor, and the file's name.
SharedBytes MapFile(const FileDescriptor& file, std::size_t size);

// A file without a name, with room for so many bytes. None, with errno set, if that cannot be had.
FileDescriptor OpenScratchFile(const std::filesystem::path& folder, std::size_t size);

// Gathers an array. Given a folder, it moves a large one out of memory, into a scratch file there.
class Spool {
 public:
  explicit Spool(std::filesystem::path folder = {}) : folder_(std::move(folder)) {}
  // For an array of known size, which must not be lost: on a full disk it stays in memory.
  Spool(const std::filesystem::path& folder, std::size_t size);

  template <typename T>
  void Append(std::span<T> items) {
    AppendBytes(std::as_bytes(items));
  }
  std::size_t size() const { return written_ + buffer_.size(); }

  template <typename T>
  SharedArray<T> Finish() && {
    return FinishBytes().As<T>();
  }

 private:
  void AppendBytes(std::span<const std::byte> bytes);
  void Flush();
  SharedBytes FinishBytes();

  std::filesystem::path folder_;
  std::vector<std::byte> buffer_;
  FileDescriptor file_;
  std::size_t written_ = 0;
};

}  // namespace edgewise::inline common
