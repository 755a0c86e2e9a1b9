// Linux promises more memory than there is, and kills the process that comes to use it. Under this
// cap the allocation fails instead, and that can be told to the user.
#pragma once

#include <sys/resource.h>

#include <cstdint>

namespace edgewise::cli {

// While it lives, the process can grow only until it holds `bytes`.
class MemoryCap {
 public:
  explicit MemoryCap(std::uint64_t bytes);
  MemoryCap(const MemoryCap&) = delete;
  MemoryCap& operator=(const MemoryCap&) = delete;
  ~MemoryCap() { setrlimit(RLIMIT_DATA, &before_); }

  // The machine's free memory and swap, or less if this process's container has a limit.
  static std::uint64_t Available();

 private:
  rlimit before_{RLIM_INFINITY, RLIM_INFINITY};
};

}  // namespace edgewise::cli
