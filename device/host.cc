// The host as a device.
#include <algorithm>

#include "device/device.h"

namespace edgewise::device {
namespace {

class Cpu final : public Device {
 public:
  DeviceInfo info() const override { return {}; }
  int gang_size() const override { return 1; }

  Buffer Allocate(std::size_t size) override { return Buffer(std::vector<std::byte>(size)); }
  void Copy(std::span<const std::byte> from, std::span<std::byte> to) override {
    std::ranges::copy(from, to.begin());
  }
  Buffer FromHost(const Buffer& buffer) override { return buffer; }
  Buffer ToHost(const Buffer& buffer) override { return buffer; }
};

}  // namespace

std::shared_ptr<Device> OpenCpu() { return std::make_shared<Cpu>(); }

}  // namespace edgewise::device
