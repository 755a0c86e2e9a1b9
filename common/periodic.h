// Doing something at intervals.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>
#include <utility>

#include "common/clock.h"

namespace edgewise {

// Calls `action` after each interval. Destroying the thread ends it without waiting one out.
inline std::jthread RunPeriodically(Duration interval, std::function<void()> action) {
  return std::jthread([interval, action = std::move(action)](const std::stop_token& stop) {
    std::mutex mutex;
    std::condition_variable_any woken;
    std::unique_lock lock(mutex);
    while (!woken.wait_for(lock, stop, interval, [&] { return stop.stop_requested(); })) action();
  });
}

}  // namespace edgewise
