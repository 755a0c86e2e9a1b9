// One worker's part of the sums of a stage, together with the set of tasks that are in it.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <stop_token>
#include <vector>

#include "algorithms/plans.h"
#include "common/clock.h"

namespace edgewise::worker {

// Any thread may call.
class PartialSums {
 public:
  // A thread keeps this much finished work to itself, or more where the sums are many: handing it
  // over takes a pass through them all.
  static constexpr Duration kMostKeptWork = std::chrono::milliseconds(100);

  explicit PartialSums(std::shared_ptr<const algorithms::Query> query) : query_(std::move(query)) {}

  // Since each call needs working memory, those past `most_at_once` wait.
  void Run(std::span<const algorithms::TaskShare> tasks, std::uint32_t most_at_once,
           const std::stop_token& stop);

  // What ranks add up.
  struct Words {
    std::vector<std::uint64_t> times;  // By task: how often it is in the sums.
    std::vector<std::uint64_t> limbs;
  };

  // Takes out the tasks that have finished. For what running threads keep, it waits no longer than
  // that little work took.
  Words TakeWords(std::uint32_t task_count);

 private:
  struct Accumulator {
    algorithms::FixedSums sums;
    std::vector<std::uint32_t> tasks;
  };

  // It is used by one thread at a time, so tasks never wait for each other.
  struct Bench {
    std::unique_ptr<algorithms::TaskRunner> runner;
    Accumulator kept;  // Its sums are whole only once the runner is flushed.
    Duration work{};
  };

  void HandOver(Bench& bench);

  const std::shared_ptr<const algorithms::Query> query_;

  std::mutex mutex_;
  std::condition_variable_any freed_;
  std::uint32_t running_ = 0;
  std::uint32_t keeping_ = 0;  // Those of them whose accumulator has finished tasks.
  bool is_taking_ = false;     // None starts meanwhile.
  std::vector<Bench> idle_;

  std::mutex finished_mutex_;
  Accumulator finished_;
};

}  // namespace edgewise::worker
