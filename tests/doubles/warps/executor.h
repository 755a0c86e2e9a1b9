// Runs CUDA kernels on the CPU, with a fiber for each of their threads.
//
// All blocks of a grid run at the same time. Warps take turns in a random order, and so do the
// threads of a warp, each until its next collective. Only __syncwarp and __syncthreads order
// memory. A collective that some thread of its warp misses, or a deadlock, ends the process.
#pragma once

#include <cstdint>
#include <functional>

namespace edgewise::doubles {

struct Coordinates {
  unsigned x = 0;
  unsigned y = 0;
};

// Where the running thread is.
struct Position {
  Coordinates thread_index;
  Coordinates block_index;
  Coordinates block_size;
  Coordinates grid_size;
};

// Any thread may call, and grids run one at a time. The block size is a multiple of 32.
void RunGrid(Coordinates grid_size, unsigned block_size, std::uint32_t seed,
             const std::function<void()>& kernel);

// The rest is for kernels.

const Position& Here();

enum class Collective : std::uint8_t { kSyncWarp, kBallot, kShuffle, kLeast, kSyncBlock };

// The threads that meet must come from one `line`. A shuffle yields the value of `source_lane`.
std::uint64_t Meet(Collective collective, unsigned line, std::uint64_t value = 0,
                   unsigned source_lane = 0);

// Lets others run, in a loop that waits for them.
void Pause();

// Prints what a test double cannot accept, and aborts.
[[noreturn]] void Violation(const char* what, unsigned line = 0);

}  // namespace edgewise::doubles
