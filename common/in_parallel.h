// Work of a moment that is spread over a few threads.
#pragma once

#include <cstddef>
#include <future>
#include <vector>

namespace edgewise::inline common {

// Calls `work` with each number below `count`, at the same time, and throws what the least of them
// throws. Where a thread cannot be had, this one does its work too.
void InParallel(std::size_t count, const auto& work) {
  std::vector<std::future<void>> others;
  for (std::size_t i = 1; i < count; ++i)
    others.push_back(std::async(std::launch::async | std::launch::deferred, [&, i] { work(i); }));
  if (count > 0) work(std::size_t{0});
  for (std::future<void>& other : others) other.get();
}

}  // namespace edgewise::inline common
