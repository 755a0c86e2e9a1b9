// The working memory of teams: the groups of blocks that each work on a problem of their own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "device/array.h"
#include "device/cuda/gpu.h"

namespace edgewise::device {

// An array for each team of a launch. A thread sees only that of its own team.
template <typename T>
class PerTeam {
 public:
  PerTeam() = default;
  PerTeam(const Buffer& of_all_teams, std::size_t size) : all_(of_all_teams), size_(size) {}

  constexpr std::size_t size() const { return size_; }
  EDGEWISE_DEVICE T& operator[](std::size_t i) const;
  EDGEWISE_DEVICE T* operator->() const { return &(*this)[0]; }

 private:
  DeviceSpan<T> all_;
  std::size_t size_ = 0;
};

// Owns what it hands out. For no teams it allocates nothing, and only adds up what one would need.
class TeamMemory {
 public:
  TeamMemory(Gpu& gpu, std::uint32_t teams) : gpu_(&gpu), teams_(teams) {}

  std::uint32_t teams() const { return teams_; }
  std::size_t bytes_per_team() const { return bytes_per_team_; }

  // Holding anything.
  template <typename T>
  PerTeam<T> Take(std::size_t size) {
    bytes_per_team_ += size * sizeof(T);
    return {buffers_.emplace_back(gpu_->Allocate(teams_ * size * sizeof(T))), size};
  }

  // With every byte set to `fill`.
  template <typename T>
  PerTeam<T> Take(std::size_t size, std::byte fill) {
    const PerTeam<T> array = Take<T>(size);
    gpu_->Fill(buffers_.back(), fill);
    return array;
  }

 private:
  Gpu* gpu_;
  std::uint32_t teams_;
  std::size_t bytes_per_team_ = 0;
  std::vector<Buffer> buffers_;
};

// The grid of a launch.
struct Teams {
  std::uint32_t count = 1;
  std::uint32_t blocks_each = 1;
  std::uint32_t block_threads = 0;
};

inline constexpr std::uint32_t kWarpThreads = 32;

}  // namespace edgewise::device
