#include "device/cuda/survey.h"

#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include "common/machine.h"
#include "common/text.h"

namespace edgewise::device {
namespace {

constexpr int kOldestArchitecture = EDGEWISE_OLDEST_ARCHITECTURE;
constexpr int kMajorVersion = CUDART_VERSION / 1000;

std::string VersionText(int version) {
  return version == 0 ? "" : fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

MissingDependency WhyNoDevices(cudaError_t status, int driver) {
  if (driver == 0 || status == cudaErrorStubLibrary) {
    return {"no NVIDIA driver is installed",
            fmt::format("install a driver that supports CUDA {}", kMajorVersion)};
  }
  if (status == cudaErrorInsufficientDriver) {
    return {fmt::format("the NVIDIA driver supports only CUDA {}", VersionText(driver)),
            fmt::format("update it to one for CUDA {}", kMajorVersion)};
  }
  if (status != cudaSuccess && status != cudaErrorNoDevice) {
    return {fmt::format("the NVIDIA driver does not start ({})", cudaGetErrorString(status)),
            "see what nvidia-smi says"};
  }
  if (const std::optional<std::string> visible = Environment("CUDA_VISIBLE_DEVICES")) {
    return {fmt::format("CUDA_VISIBLE_DEVICES={} leaves no device", Quoted(*visible)),
            "unset it or name a device that `nvidia-smi -L` lists"};
  }
  return {"the NVIDIA driver finds no device", "see that nvidia-smi lists one"};
}

CudaDevice Inspect(int index) {
  CudaDevice device{.info = {.cuda_index = index}};
  cudaDeviceProp found{};
  if (const cudaError_t status = cudaGetDeviceProperties(&found, index); status != cudaSuccess) {
    device.lack = {fmt::format("cuda:{} does not answer ({})", index, cudaGetErrorString(status)),
                   "see what nvidia-smi says"};
    return device;
  }
  device.info.model = found.name;
  device.info.pci_address =
      fmt::format("{:04x}:{:02x}:{:02x}.0", found.pciDomainID, found.pciBusID, found.pciDeviceID);
  device.architecture = 10 * found.major + found.minor;
  device.info.memory_bytes = found.totalGlobalMem;
  if (device.architecture < kOldestArchitecture) {
    device.lack = {fmt::format("cuda:{} ({}) is of the architecture sm_{}, and this build needs "
                               "sm_{} or later",
                               index, found.name, device.architecture, kOldestArchitecture),
                   "choose a newer device"};
  }
  return device;
}

}  // namespace

CudaSurvey SurveyCuda() {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  CudaSurvey survey{VersionText(CUDART_VERSION), VersionText(driver)};
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess || count == 0) {
    survey.lack = WhyNoDevices(status, driver);
    return survey;
  }
  for (int index = 0; index < count; ++index) survey.devices.push_back(Inspect(index));
  return survey;
}

}  // namespace edgewise::device
