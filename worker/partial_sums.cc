#include "worker/partial_sums.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "common/errors.h"

namespace edgewise::worker {
namespace {

constexpr Duration kKeptWorkPerSum = std::chrono::nanoseconds(400);

template <typename T>
T TakeLastOrEmpty(std::vector<T>& items) {
  if (items.empty()) return {};
  T last = std::move(items.back());
  items.pop_back();
  return last;
}

}  // namespace

// If a task throws, its accumulator is lost with the tasks in it, and their absence would show.
void PartialSums::Run(std::span<const algorithms::TaskShare> tasks, std::uint32_t most_at_once,
                      const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  freed_.wait(lock, stop, [&] { return running_ < most_at_once && !is_taking_; });
  CheckNotStopped(stop);
  std::unique_ptr<algorithms::TaskRunner> runner = TakeLastOrEmpty(idle_runners_);
  Accumulator accumulator = TakeLastOrEmpty(idle_sums_);
  const std::uint32_t keeps = accumulator.tasks.empty() ? 0 : 1;
  keeping_ += keeps;
  ++running_;
  if (running_ + idle_runners_.size() > most_at_once) idle_runners_.resize(most_at_once - running_);
  {
    lock.unlock();
    const absl::Cleanup leave = [&] {
      lock.lock();
      keeping_ -= keeps;
      --running_;
      freed_.notify_all();
    };
    if (!runner) runner = query_->NewRunner();
    if (accumulator.sums.size() == 0) accumulator.sums = algorithms::FixedSums(query_->sum_count());

    const Instant began = Clock::now();
    runner->Run(tasks, accumulator.sums, stop);
    for (const algorithms::TaskShare task : tasks) accumulator.tasks.push_back(task.index);
    accumulator.work += Clock::now() - began;
    if (accumulator.work >=
        std::max<Duration>(kMostKeptWork, kKeptWorkPerSum * query_->sum_count()))
      HandOver(accumulator);
  }
  idle_runners_.push_back(std::move(runner));
  idle_sums_.push_back(std::move(accumulator));
}

void PartialSums::HandOver(Accumulator& accumulator) {
  const std::scoped_lock lock(finished_mutex_);
  if (finished_.tasks.empty()) {
    finished_ = std::exchange(accumulator, {});
    return;
  }
  finished_.sums.Absorb(accumulator.sums);
  std::ranges::copy(std::exchange(accumulator.tasks, {}), std::back_inserter(finished_.tasks));
  accumulator.work = {};
}

PartialSums::Words PartialSums::TakeWords(std::uint32_t task_count) {
  std::vector<Accumulator> accumulators;
  {
    std::unique_lock lock(mutex_);
    is_taking_ = true;
    freed_.wait_for(lock, kMostKeptWork, [this] { return keeping_ == 0; });
    is_taking_ = false;
    freed_.notify_all();
    const std::scoped_lock also(finished_mutex_);
    if (running_ == 0) idle_runners_.clear();  // To make room.
    accumulators.swap(idle_sums_);
    accumulators.push_back(std::exchange(finished_, {}));
  }

  Words words{std::vector<std::uint64_t>(task_count),
              std::vector<std::uint64_t>(query_->sum_count() * algorithms::fixed_point::kLimbs)};
  for (const Accumulator& accumulator : accumulators) {
    for (const std::uint32_t task : accumulator.tasks) ++words.times[task];
    accumulator.sums.AddTo(words.limbs);
  }
  return words;
}

}  // namespace edgewise::worker
