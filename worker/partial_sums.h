// One worker's part of the sums of a stage, together with the set of tasks that are in it.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <stop_token>
#include <vector>

#include "algorithms/algorithm.h"

namespace edgewise::worker {

// The sums are kept in rounds, so that one can be reduced while tasks add to the next.
class PartialSums {
 public:
  explicit PartialSums(std::shared_ptr<const algorithms::Query> query) : query_(std::move(query)) {}

  // Many threads may call. Since each needs working memory, those past `most_at_once` wait.
  void Run(std::span<const algorithms::TaskShare> tasks, std::uint32_t round,
           std::uint32_t most_at_once, const std::stop_token& stop);

  // What ranks add up.
  struct Words {
    std::vector<std::uint64_t> times;  // By task: how often it is in the sums.
    std::vector<std::uint64_t> limbs;
  };

  // No task of the round may be running. Leaves it empty.
  Words TakeWords(std::uint32_t round, std::uint32_t task_count);

 private:
  // Like a runner, it is used by one thread at a time, so tasks never wait for each other.
  struct Accumulator {
    algorithms::FixedSums sums;
    std::vector<std::uint32_t> tasks;
  };

  const std::shared_ptr<const algorithms::Query> query_;
  std::mutex mutex_;
  std::condition_variable_any freed_;
  std::uint32_t running_ = 0;
  std::vector<std::unique_ptr<algorithms::TaskRunner>> idle_runners_;
  std::map<std::uint32_t, std::vector<Accumulator>> idle_sums_;  // By round.
};

}  // namespace edgewise::worker
