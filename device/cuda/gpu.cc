#include "device/cuda/gpu.h"

#include <algorithm>
#include <utility>

#include "device/cuda/check.h"

namespace edgewise::device {
namespace {

void CopyOn(const Gpu& gpu, std::span<const std::byte> from, std::span<std::byte> to,
            cudaMemcpyKind kind) {
  if (from.empty()) return;
  gpu.Select();
  CheckCuda(cudaMemcpyAsync(to.data(), from.data(), from.size(), kind, cudaStreamPerThread),
            "copy");
  gpu.Wait();
}

}  // namespace

Gpu::Gpu(DeviceInfo info, std::uint64_t memory_limit)
    : info_(std::move(info)),
      memory_limit_(memory_limit),
      turns_(std::make_shared<Turns>(*info_.cuda_index)),
      pool_(std::make_shared<MemoryPool>(info_, memory_limit, turns_)) {
  Select();
  CheckCuda(
      cudaDeviceGetAttribute(&multiprocessors_, cudaDevAttrMultiProcessorCount, *info_.cuda_index),
      "count the multiprocessors");
}

void Gpu::Select() const { CheckCuda(cudaSetDevice(*info_.cuda_index), "use the device"); }

void Gpu::Wait() const {
  Select();
  CheckCuda(cudaStreamSynchronize(cudaStreamPerThread), "finish its work");
}

// After a fault in a kernel, every call in the process fails.
bool Gpu::IsSound() const {
  return cudaSetDevice(*info_.cuda_index) == cudaSuccess &&
         cudaStreamSynchronize(cudaStreamPerThread) == cudaSuccess;
}

Buffer Gpu::Allocate(std::size_t size) {
  if (size == 0) return {};
  Select();
  std::byte* const block = pool_->Take(size);
  const auto give_back = [pool = pool_](std::byte* same) { pool->Return(same); };
  return {std::shared_ptr<void>(block, give_back), {block, size}};
}

void Gpu::Copy(std::span<const std::byte> from, std::span<std::byte> to) {
  CopyOn(*this, from, to, cudaMemcpyDeviceToDevice);
}

Buffer Gpu::FromHost(const Buffer& buffer) { return Upload(buffer.bytes()); }

Buffer Gpu::ToHost(const Buffer& buffer) { return Buffer(Download<std::byte>(buffer)); }

Buffer Gpu::Upload(std::span<const std::byte> bytes) {
  Buffer buffer = Allocate(bytes.size());
  CopyOn(*this, bytes, buffer.bytes(), cudaMemcpyHostToDevice);
  return buffer;
}

// NOLINTNEXTLINE(readability-make-member-function-const): as Upload
void Gpu::Download(const Buffer& buffer, std::span<std::byte> bytes) {
  CopyOn(*this, buffer.bytes(), bytes, cudaMemcpyDeviceToHost);
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the device's memory
void Gpu::Fill(const Buffer& buffer, std::byte value) {
  if (buffer.size() == 0) return;
  Select();
  CheckCuda(cudaMemsetAsync(buffer.bytes().data(), std::to_integer<int>(value), buffer.size(),
                            cudaStreamPerThread),
            "fill memory");
  Wait();
}

std::size_t Gpu::free_bytes() const {
  Select();
  std::size_t free = 0;
  std::size_t total = 0;
  CheckCuda(cudaMemGetInfo(&free, &total), "tell how much memory is free");
  const MemoryPool::Usage usage = pool_->usage();
  return std::min(free + usage.idle, memory_limit_ - std::min(memory_limit_, usage.lent));
}

Occupancy Gpu::OccupancyOf(const void* kernel) const {
  Select();
  cudaFuncAttributes attributes{};
  CheckCuda(cudaFuncGetAttributes(&attributes, kernel), "load a kernel");
  const int threads = attributes.maxThreadsPerBlock;
  int blocks = 0;
  CheckCuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, 0),
            "tell how many blocks fit");
  return {static_cast<std::uint32_t>(blocks * multiprocessors_),
          static_cast<std::uint32_t>(threads)};
}

std::unique_lock<Turns> Gpu::TakeTurn() {
  Select();
  return std::unique_lock(*turns_);
}

std::shared_ptr<void> Gpu::LeasePool() {
  pool_->BeginLease();
  return {pool_.get(), [pool = pool_](void*) { pool->EndLease(); }};
}

std::shared_ptr<Device> OpenGpu(const DeviceInfo& info, std::uint64_t memory_limit) {
  return std::make_shared<Gpu>(info, memory_limit);
}

Gpu* AsGpu(Device& device) { return dynamic_cast<Gpu*>(&device); }

}  // namespace edgewise::device
