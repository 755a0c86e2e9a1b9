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

// If a task throws, its bench is lost with the tasks on it, and their absence would show.
void PartialSums::Run(std::span<const algorithms::TaskShare> tasks, std::uint32_t most_at_once,
                      const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  freed_.wait(lock, stop, [&] { return running_ < most_at_once && !is_taking_; });
  CheckNotStopped(stop);
  while (running_ + idle_.size() > most_at_once) {
    Bench spare = TakeLastOrEmpty(idle_);
    HandOver(spare);
  }
  Bench bench = TakeLastOrEmpty(idle_);
  const std::uint32_t keeps = bench.kept.tasks.empty() ? 0 : 1;
  keeping_ += keeps;
  ++running_;
  {
    lock.unlock();
    const absl::Cleanup leave = [&] {
      lock.lock();
      keeping_ -= keeps;
      --running_;
      freed_.notify_all();
    };
    if (!bench.runner) bench.runner = query_->NewRunner();
    if (bench.kept.sums.size() == 0) bench.kept.sums = algorithms::FixedSums(query_->sum_count());

    const Instant began = Clock::now();
    bench.runner->Run(tasks, bench.kept.sums, stop);
    for (const algorithms::TaskShare task : tasks) bench.kept.tasks.push_back(task.index);
    bench.work += Clock::now() - began;
    if (bench.work >= std::max<Duration>(kMostKeptWork, kKeptWorkPerSum * query_->sum_count()))
      HandOver(bench);
  }
  idle_.push_back(std::move(bench));
}

void PartialSums::HandOver(Bench& bench) {
  if (bench.kept.tasks.empty()) return;
  bench.runner->Flush(bench.kept.sums);
  bench.work = {};
  const std::scoped_lock lock(finished_mutex_);
  if (finished_.tasks.empty()) {
    finished_ = std::exchange(bench.kept, {});
    return;
  }
  finished_.sums.Absorb(bench.kept.sums);
  std::ranges::copy(std::exchange(bench.kept.tasks, {}), std::back_inserter(finished_.tasks));
}

PartialSums::Words PartialSums::TakeWords(std::uint32_t task_count) {
  Accumulator finished;
  {
    std::unique_lock lock(mutex_);
    is_taking_ = true;
    freed_.wait_for(lock, kMostKeptWork, [this] { return keeping_ == 0; });
    is_taking_ = false;
    freed_.notify_all();
    for (Bench& bench : idle_) HandOver(bench);
    if (running_ == 0) idle_.clear();  // To make room.
    const std::scoped_lock also(finished_mutex_);
    finished = std::exchange(finished_, {});
  }

  Words words{std::vector<std::uint64_t>(task_count),
              std::vector<std::uint64_t>(query_->sum_count() * algorithms::fixed_point::kLimbs)};
  for (const std::uint32_t task : finished.tasks) ++words.times[task];
  finished.sums.AddTo(words.limbs);
  return words;
}

}  // namespace edgewise::worker
