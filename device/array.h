// Typed arrays in the memory of a worker's device, and the views of them that kernels take.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "common/portable.h"
#include "device/device.h"

namespace edgewise::device {

// Host code can pass it on, but cannot look inside: the subscript is defined in subscript.h.
template <typename T>
class DeviceSpan {
 public:
  DeviceSpan() = default;
  explicit DeviceSpan(const Buffer& buffer)
      : data_(buffer.As<T>().data()), size_(buffer.As<T>().size()) {}

  constexpr std::size_t size() const { return size_; }
  EDGEWISE_DEVICE T& operator[](std::size_t i) const;

 private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

// A buffer that knows what it holds, and serves as a view of that. Copies share the items.
template <typename T>
class Array : public DeviceSpan<T> {
 public:
  Array() = default;
  explicit Array(Buffer buffer) : DeviceSpan<T>(buffer), buffer_(std::move(buffer)) {}
  // Holding anything.
  Array(Device& device, std::size_t size) : Array(device.Allocate(size * sizeof(T))) {}
  Array(Device& device, std::vector<T> values)
      : Array(device.FromHost(Buffer(std::move(values)))) {}

  const Buffer& buffer() const { return buffer_; }
  DeviceSpan<T> view() const { return *this; }
  // For Thrust.
  T* begin() const { return buffer_.As<T>().data(); }
  T* end() const { return begin() + this->size(); }

  Array Slice(std::size_t first, std::size_t count) const {
    return Array(buffer_.Slice(first * sizeof(T), count * sizeof(T)));
  }

  std::vector<T> Download(Device& device) const {
    const Array on_host(device.ToHost(buffer_));
    return {on_host.begin(), on_host.end()};
  }
  T Last(Device& device) const { return Slice(this->size() - 1, 1).Download(device).front(); }

 private:
  Buffer buffer_;
};

}  // namespace edgewise::device
