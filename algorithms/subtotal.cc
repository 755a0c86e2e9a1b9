#include "algorithms/subtotal.h"

#include <algorithm>
#include <utility>

#include "common/errors.h"

namespace edgewise::algorithms {
namespace {

[[noreturn]] void FailForCount(std::size_t task, std::uint64_t times) {
  Fail(ErrorCode::kInternal, "task {} is in the sums {} times", task, times);
}

}  // namespace

Subtotal Subtotal::Of(std::span<const std::uint64_t> times, std::span<const std::uint64_t> limbs) {
  Subtotal total{TaskSet(times.size()), FixedSums(limbs.size() / fixed_point::kLimbs)};
  for (std::size_t task = 0; task < times.size(); ++task) {
    if (times[task] > 1) FailForCount(task, times[task]);
    total.tasks[task] = static_cast<std::uint8_t>(times[task]);
  }
  total.sums.AddLimbs(limbs);
  return total;
}

void Subtotal::Add(const Subtotal& other) {
  if (other.tasks.empty()) return;
  if (other.tasks.size() != tasks.size() || other.sums.size() != sums.size())
    Fail(ErrorCode::kInternal, "sums of different plans cannot be added");
  for (std::size_t task = 0; task < tasks.size(); ++task) {
    if (tasks[task] + other.tasks[task] > 1) FailForCount(task, 2);
  }
  for (std::size_t task = 0; task < tasks.size(); ++task) tasks[task] |= other.tasks[task];
  sums += other.sums;
}

FixedSums Subtotal::Complete() && {
  const auto missing = std::ranges::find(tasks, 0);
  if (missing != tasks.end()) FailForCount(missing - tasks.begin(), 0);
  return std::move(sums);
}

}  // namespace edgewise::algorithms
