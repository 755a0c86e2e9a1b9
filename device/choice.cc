#include "device/choice.h"

#include <algorithm>
#include <charconv>

#include "common/cores.h"
#include "common/errors.h"
#include "common/features.h"
#include "common/text.h"
#include "device/cuda/gpu.h"

namespace edgewise::device {
namespace {

std::optional<std::size_t> IndexIn(std::string_view request) {
  constexpr std::string_view kPrefix = "cuda:";
  if (!request.starts_with(kPrefix)) return std::nullopt;
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(request.begin() + kPrefix.size(), request.end(), index);
  return error == std::errc() && end == request.end() ? std::optional(index) : std::nullopt;
}

DeviceInfo Numbered(std::string_view request, std::size_t index, const CudaSurvey& survey) {
  if (survey.lack) RefuseDevice(request, *survey.lack);
  if (index >= survey.devices.size()) {
    RefuseDevice(request,
                 {fmt::format("CUDA sees only {}", Counted(survey.devices.size(), "device")),
                  "count from 0 among those that CUDA_VISIBLE_DEVICES leaves"});
  }
  const CudaDevice& device = survey.devices[index];
  if (device.lack) RefuseDevice(request, *device.lack);
  return device.info;
}

}  // namespace

DeviceChoice ChooseDevices(std::string_view request, const std::function<CudaSurvey()>& survey) {
  if (request == "cpu") return {{DeviceInfo()}, "as asked"};
  if (const std::optional<std::size_t> index = IndexIn(request))
    return {{Numbered(request, *index, survey())}, "as asked"};
  if (request != "auto" && request != "cuda")
    Reject("--device must be auto, cpu, cuda or cuda:N, not {}", Quoted(request));

  const CudaSurvey found = survey();
  std::vector<DeviceInfo> usable;
  for (const CudaDevice& device : found.devices) {
    if (!device.lack) usable.push_back(device.info);
  }
  if (!usable.empty()) {
    return {usable,
            request == "cuda" ? "as asked" : "CUDA has " + Counted(usable.size(), "usable device")};
  }
  const MissingDependency& lack = found.lack ? *found.lack : *found.devices.front().lack;
  if (request == "cuda") RefuseDevice(request, lack);
  return {{DeviceInfo()}, lack.what};
}

std::string WhyLocalAutoTakesCpu(const DeviceChoice& of_worker) {
  if (!of_worker.is_cuda()) return of_worker.reason;
  return fmt::format(
      "{}, but no work has been measured to be faster there; --device cuda asks for {}",
      of_worker.reason, of_worker.devices.size() == 1 ? "it" : "them");
}

void RefuseDevice(std::string_view request, const MissingDependency& lack) {
  Reject("--device {} cannot be had: {}; {}, or use --device cpu", request, lack.what, lack.remedy);
}

std::string Describe(const DeviceInfo& device) {
  if (!device.cuda_index) return device.name();
  return fmt::format("{} ({} at {})", device.name(), device.model, device.pci_address);
}

int DefaultThreads(int workers) { return std::max(1, UsableCores() / workers); }

std::uint64_t MemoryShare(const DeviceChoice& choice, std::size_t workers) {
  if (!choice.is_cuda()) return UsableMemory() / workers;
  const std::size_t sharers = (workers - 1) / choice.devices.size() + 1;
  return std::ranges::min(choice.devices, {}, &DeviceInfo::memory_bytes).memory_bytes / sharers;
}

std::shared_ptr<Device> OpenDevice(const DeviceInfo& device,
                                   [[maybe_unused]] std::uint64_t memory_limit) {
  if constexpr (kWithCuda) {
    if (device.cuda_index) return OpenGpu(device, memory_limit);
  }
  return OpenCpu();
}

}  // namespace edgewise::device
