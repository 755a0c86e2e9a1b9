// The double of the CUDA runtime: those of its functions that the product uses.
#include <cstring>
#include <string_view>
#include <thread>

#include "tests/doubles/cuda/machine.h"
#include "tests/doubles/warps/executor.h"

namespace doubles = edgewise::doubles;

namespace {

void ExpectMemory(bool on_device, const void* address, std::size_t size) {
  if (on_device && !doubles::IsDeviceMemory(address, size))
    doubles::Violation("host memory was given as device memory");
  if (!on_device && doubles::IsDeviceMemory(address, 1))
    doubles::Violation("device memory was given as host memory");
}

bool Exists(int device) { return device >= 0 && device < std::ssize(doubles::VisibleDevices()); }

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): CUDA's are in another style

cudaError_t cudaDriverGetVersion(int* version) {
  *version = doubles::DriverVersion();
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  if (doubles::DriverVersion() / 1000 < CUDART_VERSION / 1000) return cudaErrorInsufficientDriver;
  *count = static_cast<int>(doubles::VisibleDevices().size());
  return *count == 0 ? cudaErrorNoDevice : cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  if (!Exists(device)) return cudaErrorInvalidDevice;
  const doubles::SimulatedDevice found = doubles::VisibleDevices()[device];
  *properties = {};
  std::string_view("test double").copy(properties->name, sizeof(properties->name));
  properties->major = found.architecture / 10;
  properties->minor = found.architecture % 10;
  properties->pciBusID = found.bus;
  properties->totalGlobalMem = doubles::MemorySize();
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  if (!Exists(device) || attribute != cudaDevAttrMultiProcessorCount) return cudaErrorInvalidValue;
  *value = doubles::kMultiprocessors;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  if (doubles::ContextDevice() != device && !Exists(device)) return cudaErrorInvalidDevice;
  doubles::SelectDevice(device);
  return cudaSuccess;
}

cudaError_t cudaGetLastError() { return cudaSuccess; }

const char* cudaGetErrorString(cudaError_t status) {
  return status == cudaErrorMemoryAllocation ? "out of memory" : "the test double refuses";
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  doubles::SelectedDevice();
  *total = doubles::MemorySize();
  *free = *total - doubles::MemoryInUse();
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** address, std::size_t size) {
  doubles::SelectedDevice();
  *address = doubles::AllocateMemory(size);
  return *address != nullptr ? cudaSuccess : cudaErrorMemoryAllocation;
}

cudaError_t cudaFree(void* address) {
  doubles::SelectedDevice();
  doubles::FreeMemory(address);
  return cudaSuccess;
}

cudaError_t cudaHostAlloc(void** address, std::size_t size, unsigned flags) {
  doubles::SelectedDevice();
  if (flags != cudaHostAllocMapped) return cudaErrorInvalidValue;
  *address = std::memset(operator new(size), 0xc5, size);
  return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void** on_device, void* on_host, unsigned /*flags*/) {
  doubles::SelectedDevice();
  *on_device = on_host;
  return cudaSuccess;
}

cudaError_t cudaFreeHost(void* address) {
  doubles::SelectedDevice();
  operator delete(address);
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  doubles::Enqueue(stream, [=] {
    ExpectMemory(kind != cudaMemcpyHostToDevice, from, size);
    ExpectMemory(kind != cudaMemcpyDeviceToHost, to, size);
    std::memcpy(to, from, size);
    return true;
  });
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* address, int value, std::size_t size, cudaStream_t stream) {
  doubles::Enqueue(stream, [=] {
    ExpectMemory(/*on_device=*/true, address, size);
    std::memset(address, value, size);
    return true;
  });
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  doubles::SelectedDevice();
  *stream = new CUstream_st();
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  if (!stream->steps.empty()) doubles::Violation("a stream was destroyed with work on it");
  delete stream;
  return cudaSuccess;
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return doubles::Advance(stream) ? cudaSuccess : cudaErrorNotReady;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  while (!doubles::Advance(stream)) std::this_thread::yield();
  return doubles::HasLostItsContext() ? cudaErrorIllegalAddress : cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* /*kernel*/) {
  doubles::SelectedDevice();
  *attributes = {};
  attributes->maxThreadsPerBlock = doubles::kBlockThreads;
  return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* /*kernel*/,
                                                          int /*threads*/,
                                                          std::size_t /*shared_bytes*/) {
  doubles::SelectedDevice();
  *blocks = 1;
  return cudaSuccess;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
