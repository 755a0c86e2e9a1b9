// From what a user asked for with --device to devices that are there.
#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "device/cuda/survey.h"
#include "device/device.h"

namespace edgewise::device {

struct DeviceChoice {
  std::vector<DeviceInfo> devices;  // All that fit the request: at least one, and of one kind.
  std::string reason;

  bool is_cuda() const { return devices.front().cuda_index.has_value(); }
};

// `request` is "auto", "cpu", "cuda" or "cuda:N". One that cannot be had is an error, never a
// fallback. Leaves no context on any device.
DeviceChoice ChooseDevices(std::string_view request,
                           const std::function<CudaSurvey()>& survey = SurveyCuda);

// What a local cluster asks for. Its "auto" takes a GPU only for work that was measured to be
// faster there, and none has been.
constexpr std::string_view LocalRequest(std::string_view request) {
  return request == "auto" ? "cpu" : request;
}

// Why that "auto" takes the CPU, on a machine where a worker's has made this choice.
std::string WhyLocalAutoTakesCpu(const DeviceChoice& of_worker);

[[noreturn]] void RefuseDevice(std::string_view request, const MissingDependency& lack);

// "cpu", or "cuda:0 (MODEL at PCI-ADDRESS)".
std::string Describe(const DeviceInfo& device);

// For each of `workers` on this machine, whatever their devices.
int DefaultThreads(int workers = 1);

// The memory for each of so many workers, who take the devices in turn.
std::uint64_t MemoryShare(const DeviceChoice& choice, std::size_t workers);

// A GPU keeps its batches within the limit.
std::shared_ptr<Device> OpenDevice(
    const DeviceInfo& device,
    std::uint64_t memory_limit = std::numeric_limits<std::uint64_t>::max());

}  // namespace edgewise::device
