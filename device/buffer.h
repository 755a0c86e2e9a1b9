// Bytes in the memory of the host, or of a device.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace edgewise::device {

// Copies and slices share the bytes, which go with the last of them.
class Buffer {
 public:
  Buffer() = default;
  Buffer(std::shared_ptr<void> owner, std::span<std::byte> bytes)
      : owner_(std::move(owner)), bytes_(bytes) {}

  // On the host.
  template <typename T>
  explicit Buffer(std::vector<T> values) {
    auto owner = std::make_shared<std::vector<T>>(std::move(values));
    bytes_ = std::as_writable_bytes(std::span(*owner));
    owner_ = std::move(owner);
  }

  std::size_t size() const { return bytes_.size(); }

  // Only whoever has the memory can follow these addresses.
  std::span<std::byte> bytes() const { return bytes_; }
  template <typename T>
  std::span<T> As() const {
    return {reinterpret_cast<T*>(bytes_.data()), size() / sizeof(T)};
  }

  Buffer Slice(std::size_t offset, std::size_t size) const {
    return {owner_, bytes_.subspan(offset, size)};
  }

 private:
  std::shared_ptr<void> owner_;
  std::span<std::byte> bytes_;
};

}  // namespace edgewise::device
