// Several device buffers as one, which a single broadcast can carry and its receivers use in place.
#pragma once

#include <array>
#include <cstddef>
#include <initializer_list>
#include <span>

#include "device/cuda/gpu.h"

namespace edgewise::device {

// A table of the sizes, then each part, aligned as a buffer of its own would be.
Buffer JoinParts(Gpu& gpu, std::initializer_list<Buffer> parts);

// Sets `parts`, which are as many as were joined, to slices of `whole`.
void SplitParts(Gpu& gpu, const Buffer& whole, std::span<Buffer> parts);

template <std::size_t kCount>
std::array<Buffer, kCount> SplitParts(Gpu& gpu, const Buffer& whole) {
  std::array<Buffer, kCount> parts;
  SplitParts(gpu, whole, parts);
  return parts;
}

}  // namespace edgewise::device
