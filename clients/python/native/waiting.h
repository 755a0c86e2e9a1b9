// Running the engine while Python's other threads go on, and Ctrl-C is heard.
#pragma once

#include <cxxabi.h>
#include <unistd.h>

#include <functional>
#include <future>
#include <optional>
#include <stop_token>
#include <thread>
#include <utility>

#include "clients/python/native/module.h"
#include "common/clock.h"

namespace edgewise::python {

// nanobind has such a guard too. But Python before 3.14 unwinds a daemon thread that wants the GIL
// back while it shuts down, and from a destructor that aborts the process.
class WithoutGil {
 public:
  WithoutGil() : thread_(PyEval_SaveThread()) {}
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;

  ~WithoutGil() {
    try {
      PyEval_RestoreThread(thread_);
    } catch (const abi::__forced_unwind&) {
      while (true) pause();
    }
  }

 private:
  PyThreadState* const thread_;
};

// Runs `work` on a thread of its own, and meanwhile calls `tick` and the handlers of signals. If
// either throws, the work is stopped. It must own all that it uses: one that is stuck, as on a pipe
// that nobody writes to, is left behind.
template <typename Work>
auto Interruptibly(Work work, const std::function<void()>& tick = [] {}) {
  constexpr Duration kTick = std::chrono::milliseconds(50);
  constexpr Duration kTimeToStop = std::chrono::seconds(1);
  const std::stop_source stop;
  std::packaged_task<decltype(work(stop.get_token()))(std::stop_token)> task(std::move(work));
  auto result = task.get_future();
  std::thread(std::move(task), stop.get_token()).detach();
  const auto ends_within = [&](Duration time) {
    const WithoutGil unlocked;
    return result.wait_for(time) == std::future_status::ready;
  };
  try {
    while (!ends_within(kTick)) {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      tick();
    }
  } catch (...) {
    stop.request_stop();
    ends_within(kTimeToStop);
    throw;
  }
  return result.get();
}

}  // namespace edgewise::python
