// Ctrl-C and SIGTERM, taken by a thread of their own, so that a handler may do anything.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <thread>

#include "common/clock.h"

namespace edgewise::cli {

// A signal ends the process at once, unless a handler is set. Then the handler runs, which should
// make the command return; a second signal, or the time that it has, end the process anyway.
class Interrupts {
 public:
  // While it lives, `handler` is set. Its destructor waits for a handler that is running.
  class Scope {
   public:
    Scope(Interrupts& interrupts, std::function<void()> handler,
          Duration time_to_wind_up = std::chrono::seconds(5));
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    Interrupts& interrupts_;
  };

  // Make it before any other thread, since they inherit the signal mask that it sets.
  Interrupts();
  ~Interrupts();

  // The signal that came, or 0.
  int signal() const { return signal_; }
  // As the shell would report that signal.
  int exit_status() const { return 128 + signal_; }

 private:
  void Listen();
  void SetHandler(std::function<void()> handler);

  std::atomic<int> signal_ = 0;
  std::atomic<bool> closing_ = false;
  std::atomic<Duration> time_to_wind_up_{std::chrono::seconds(5)};
  std::mutex mutex_;
  std::function<void()> handler_;
  std::jthread listener_;
};

}  // namespace edgewise::cli
