#include "worker/partial_sums.h"

#include <absl/cleanup/cleanup.h>

#include <utility>

#include "common/errors.h"

namespace edgewise::worker {
namespace {

template <typename T>
T TakeLastOrEmpty(std::vector<T>& items) {
  if (items.empty()) return {};
  T last = std::move(items.back());
  items.pop_back();
  return last;
}

}  // namespace

// If a task throws, its accumulator is lost with the tasks in it, and their absence would show.
void PartialSums::Run(std::span<const algorithms::TaskShare> tasks, std::uint32_t round,
                      std::uint32_t most_at_once, const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  freed_.wait(lock, stop, [&] { return running_ < most_at_once; });
  CheckNotStopped(stop);
  std::unique_ptr<algorithms::TaskRunner> runner = TakeLastOrEmpty(idle_runners_);
  Accumulator accumulator = TakeLastOrEmpty(idle_sums_[round]);
  ++running_;
  if (running_ + idle_runners_.size() > most_at_once) idle_runners_.resize(most_at_once - running_);
  {
    lock.unlock();
    const absl::Cleanup leave = [&] {
      lock.lock();
      --running_;
      freed_.notify_all();
    };
    if (!runner) runner = query_->NewRunner();
    if (accumulator.tasks.empty()) accumulator.sums = algorithms::FixedSums(query_->sum_count());
    runner->Run(tasks, accumulator.sums, stop);
  }
  for (const algorithms::TaskShare task : tasks) accumulator.tasks.push_back(task.index);
  idle_runners_.push_back(std::move(runner));
  idle_sums_[round].push_back(std::move(accumulator));
}

PartialSums::Words PartialSums::TakeWords(std::uint32_t round, std::uint32_t task_count) {
  std::unique_lock lock(mutex_);
  if (running_ == 0) idle_runners_.clear();  // To make room.
  const std::vector<Accumulator> accumulators = std::move(idle_sums_[round]);
  idle_sums_.erase(round);
  lock.unlock();

  Words words{std::vector<std::uint64_t>(task_count),
              std::vector<std::uint64_t>(query_->sum_count() * algorithms::fixed_point::kLimbs)};
  for (const Accumulator& accumulator : accumulators) {
    for (const std::uint32_t task : accumulator.tasks) ++words.times[task];
    accumulator.sums.AddTo(words.limbs);
  }
  return words;
}

}  // namespace edgewise::worker
