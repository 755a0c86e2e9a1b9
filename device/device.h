// What a worker computes on, and keeps its data in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "device/buffer.h"

namespace edgewise::device {

struct DeviceInfo {
  // As this process numbers its devices; none for the CPU. Another process may differ.
  std::optional<int> cuda_index;
  std::string pci_address;  // What tells the devices of a host apart, in every process.
  std::string model;
  std::uint64_t memory_bytes = 0;

  std::string name() const { return cuda_index ? "cuda:" + std::to_string(*cuda_index) : "cpu"; }
};

// "cuda" for "cuda:1". The workers of a cluster are of one kind.
constexpr std::string_view DeviceKind(std::string_view name) {
  return name.substr(0, name.find(':'));
}

// Any thread may call. Each call has had its effect when it returns.
class Device {
 public:
  virtual ~Device() = default;

  virtual DeviceInfo info() const = 0;
  // How many compute tasks a thread should run together to keep the device busy.
  virtual int gang_size() const = 0;

  // False once it has failed in a way that only a new process gets over.
  virtual bool IsSound() const { return true; }

  // Holding anything.
  virtual Buffer Allocate(std::size_t size) = 0;
  // Within the device. The two are of one size.
  virtual void Copy(std::span<const std::byte> from, std::span<std::byte> to) = 0;
  // Where the device is the host, these return the very same bytes.
  virtual Buffer FromHost(const Buffer& buffer) = 0;
  virtual Buffer ToHost(const Buffer& buffer) = 0;
};

std::shared_ptr<Device> OpenCpu();

}  // namespace edgewise::device
