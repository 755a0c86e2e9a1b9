// Counts the work of kernels, as the probes of device/probes.h report it.
#pragma once

#include <cstdint>
#include <functional>

namespace edgewise::doubles {

struct Work {
  std::uint64_t batches = 0;
  std::uint64_t vertices = 0;  // That each batch has reached, in all.
  std::uint64_t visits = 0;    // Of all passes that follow a queue or a level.
  std::uint64_t lanes = 0;     // That had something to do at those.
  // A device moves sectors of 32 bytes. A warp pays once for each that it touches while it works on
  // what it was dealt, and again next time: no cache is assumed.
  std::uint64_t bytes = 0;
  std::uint64_t barriers = 0;

  double lanes_per_visit() const {
    return static_cast<double>(lanes) / static_cast<double>(visits);
  }
  double PerVertex(std::uint64_t count) const {
    return static_cast<double>(count) / static_cast<double>(vertices);
  }
};

// Of the kernels that `run` launches. No other thread may launch one meanwhile.
Work Measure(const std::function<void()>& run);

// Likewise, of the kernels of partitioned algorithms: the subscripts of the busiest thread.
std::uint64_t MostAccessesOfAThread(const std::function<void()>& run);

}  // namespace edgewise::doubles
