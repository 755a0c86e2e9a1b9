#include "worker/partial_sums.h"

#include <utility>

#include "common/errors.h"

namespace edgewise {

// If the task throws, its accumulator is lost with the tasks in it, and Total would say so.
void PartialSums::Run(TaskShare task, const std::stop_token& stop) {
  Accumulator accumulator = TakeAccumulator();
  accumulator.runner->Run(task, accumulator.sums, stop);
  accumulator.tasks.push_back(task.index);
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(accumulator));
}

PartialSums::Accumulator PartialSums::TakeAccumulator() {
  if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
    Accumulator accumulator = std::move(idle_.back());
    idle_.pop_back();
    return accumulator;
  }
  return {replica_->NewRunner(), FixedSums(replica_->sum_count())};
}

std::vector<std::uint64_t> PartialSums::TakeWords(std::uint32_t task_count) {
  const std::scoped_lock lock(mutex_);
  for (Accumulator& accumulator : idle_) accumulator.runner.reset();  // To make room.
  std::vector<std::uint64_t> words(task_count + replica_->sum_count() * FixedSums::kLimbs);
  for (const Accumulator& accumulator : std::exchange(idle_, {})) {
    for (const std::uint32_t task : accumulator.tasks) ++words[task];
    accumulator.sums.AddTo(std::span(words).subspan(task_count));
  }
  return words;
}

FixedSums PartialSums::Total(std::span<const std::uint64_t> words, std::uint32_t task_count) {
  for (std::uint32_t task = 0; task < task_count; ++task) {
    if (words[task] != 1)
      Fail(ErrorCode::kInternal, "task {} is in the sums {} times", task, words[task]);
  }
  return FixedSums::FromLimbs(words.subspan(task_count));
}

}  // namespace edgewise
