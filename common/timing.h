// Doing something at intervals or ever less often, and telling how long it will still take.
#pragma once

#include <algorithm>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>
#include <utility>

#include "common/clock.h"

namespace edgewise::inline common {

// Calls `action` after each interval. Destroying the thread ends it without waiting one out.
inline std::jthread RunPeriodically(Duration interval, std::function<void()> action) {
  return std::jthread([interval, action = std::move(action)](const std::stop_token& stop) {
    std::mutex mutex;
    std::condition_variable_any woken;
    std::unique_lock lock(mutex);
    while (!woken.wait_for(lock, stop, interval, [&] { return stop.stop_requested(); })) action();
  });
}

class Backoff {
 public:
  explicit Backoff(Duration patience) : end_(Clock::now() + patience) {}

  // Waits until the next attempt is due. Returns false if there is to be none.
  bool Wait(const std::stop_token& stop = {}) {
    const Instant now = Clock::now();
    if (now >= end_) return false;
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_until(lock, stop, std::min(end_, now + pause_),
                                             [] { return false; });
    pause_ = std::min(2 * pause_, kLongestPause);
    return !stop.stop_requested();
  }

 private:
  static constexpr Duration kLongestPause = std::chrono::seconds(1);

  Instant end_;
  Duration pause_ = std::chrono::milliseconds(20);
};

class EtaEstimator {
 public:
  // Takes note of the progress, from 0 to 1. Gives nothing until that has been seen to grow.
  std::optional<double> SecondsLeft(double progress, Instant now) {
    if (first_ && progress < first_->progress) first_.reset();  // Work was lost.
    if (!first_ && progress > 0) first_ = {now, progress};
    if (!first_ || progress == first_->progress) return std::nullopt;
    return ToSeconds(now - first_->time) / (progress - first_->progress) * (1 - progress);
  }

 private:
  struct Sample {
    Instant time;
    double progress = 0;
  };

  std::optional<Sample> first_;
};

}  // namespace edgewise::inline common
