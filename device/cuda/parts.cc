#include "device/cuda/parts.h"

#include <cstdint>
#include <vector>

#include "common/errors.h"

namespace edgewise::device {
namespace {

using Sizes = std::vector<std::uint64_t>;

// Where each part begins, and then where the last one ends.
Sizes Offsets(const Sizes& sizes) {
  constexpr std::uint64_t kAlignment = 256;
  const auto padded = [](std::uint64_t size) {
    return (size + kAlignment - 1) / kAlignment * kAlignment;
  };
  Sizes offsets = {padded(sizes.size() * sizeof(std::uint64_t))};
  for (const std::uint64_t size : sizes) offsets.push_back(offsets.back() + padded(size));
  return offsets;
}

}  // namespace

Buffer JoinParts(Gpu& gpu, std::initializer_list<Buffer> parts) {
  Sizes sizes;
  for (const Buffer& part : parts) sizes.push_back(part.size());
  const Sizes offsets = Offsets(sizes);
  Buffer whole = gpu.Allocate(offsets.back());
  gpu.Fill(whole, std::byte{0});
  const auto put = [&](const Buffer& part, std::size_t offset) {
    gpu.Copy(part.bytes(), whole.Slice(offset, part.size()).bytes());
  };
  put(gpu.Upload(sizes), 0);
  for (std::size_t i = 0; const Buffer& part : parts) put(part, offsets[i++]);
  return whole;
}

void SplitParts(Gpu& gpu, const Buffer& whole, std::span<Buffer> parts) {
  const Sizes sizes =
      gpu.Download<std::uint64_t>(whole.Slice(0, parts.size() * sizeof(std::uint64_t)));
  const Sizes offsets = Offsets(sizes);
  if (offsets.back() != whole.size()) Fail(ErrorCode::kInternal, "data on the device is damaged");
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = whole.Slice(offsets[i], sizes[i]);
}

}  // namespace edgewise::device
