// Finds out whether one of a job's tasks is what kills workers.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <tuple>

#include "coordinator/planner/plan.h"

namespace edgewise::coordinator {

// A task is suspected each time that a worker is lost while it runs there, and cleared when it
// succeeds. Many tasks run on a worker at once, so before the last time its job must run alone.
//
// Somebody who restarts the workers in turn looks the same, but for one thing: they come back. So a
// loss that is made good counts only toward a far higher number, which no such round reaches.
class Suspects {
 public:
  static constexpr int kLossesToConvict = 3;
  static constexpr int kRestartsToConvict = 16;  // And one for each worker.

  // Returns all its losses, if that convicts it.
  std::optional<int> Blame(std::uint32_t step, const Task& task, std::uint32_t workers) {
    const Losses first{.most = kRestartsToConvict + static_cast<int>(workers)};
    Losses& losses = losses_.try_emplace(KeyOf(step, task), first).first->second;
    ++losses.all;
    ++losses.standing;
    return losses.to_go() <= 0 ? std::optional(losses.all) : std::nullopt;
  }

  void NoteNewWorkers(int count) {
    for (auto& [key, losses] : losses_) losses.standing = std::max(losses.standing - count, 0);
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
    return std::ranges::any_of(losses_,
                               [](const auto& entry) { return entry.second.to_go() == 1; });
  }

 private:
  struct Losses {
    int to_go() const { return std::min(kLossesToConvict - standing, most - all); }

    int all = 0;
    int standing = 0;  // Those that no new worker has made good.
    int most = 0;
  };
  using Key = std::tuple<std::uint32_t, protocol::Function, std::uint32_t>;

  // The index of a task on every worker only counts its stretches.
  static Key KeyOf(std::uint32_t step, const Task& task) {
    return {step, task.function, task.site == Site(EveryWorker()) ? 0 : task.index};
  }

  std::map<Key, Losses> losses_;
};

}  // namespace edgewise::coordinator
