// Finds out whether one of a job's tasks is what kills workers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <tuple>

#include "coordinator/planner/plan.h"

namespace edgewise::coordinator {

// A task is suspected each time that a worker is lost while it runs there, and cleared when it
// succeeds. Many tasks run on a worker at once, so before the last time its job must run alone.
class Suspects {
 public:
  static constexpr int kLossesToConvict = 3;

  // Returns whether that convicts it.
  bool Blame(std::uint32_t step, const Task& task) {
    return ++losses_[KeyOf(step, task)] == kLossesToConvict;
  }

  // Also clears what had to come before it, and which another epoch may not have as a task. That
  // is not so for work, some of which may be saved while the rest goes on.
  void Clear(std::uint32_t step, const Task& task) {
    losses_.erase(KeyOf(step, task));
    std::erase_if(losses_, [&](const auto& entry) {
      const auto [blamed_step, function, index] = entry.first;
      return blamed_step == step && function < task.function &&
             !protocol::TraitsOf(function).is_work;
    });
  }

  void ClearStage(std::uint32_t step) {
    std::erase_if(losses_, [&](const auto& entry) { return std::get<0>(entry.first) == step; });
  }

  bool must_run_alone() const {
    return std::ranges::any_of(
        losses_, [](const auto& entry) { return entry.second == kLossesToConvict - 1; });
  }

 private:
  using Key = std::tuple<std::uint32_t, protocol::Function, std::uint32_t>;

  // The index of a task on every worker only counts its stretches.
  static Key KeyOf(std::uint32_t step, const Task& task) {
    return {step, task.function, task.site == Site(EveryWorker()) ? 0 : task.index};
  }

  std::map<Key, int> losses_;
};

}  // namespace edgewise::coordinator
