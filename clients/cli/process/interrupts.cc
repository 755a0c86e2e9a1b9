#include "clients/cli/process/interrupts.h"

#include <pthread.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <utility>

namespace edgewise::cli {
namespace {

sigset_t Signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  return signals;
}

}  // namespace

Interrupts::Scope::Scope(Interrupts& interrupts, std::function<void()> handler,
                         Duration time_to_wind_up)
    : interrupts_(interrupts) {
  interrupts_.time_to_wind_up_ = time_to_wind_up;
  interrupts_.SetHandler(std::move(handler));
}

Interrupts::Scope::~Scope() { interrupts_.SetHandler({}); }

Interrupts::Interrupts() {
  const sigset_t signals = Signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  listener_ = std::jthread([this] { Listen(); });
}

Interrupts::~Interrupts() {
  closing_ = true;
  pthread_kill(listener_.native_handle(), SIGINT);
}

void Interrupts::Listen() {
  const sigset_t signals = Signals();
  int number = 0;
  sigwait(&signals, &number);
  if (closing_) return;
  signal_ = number;

  const std::jthread handling([this] {
    const std::scoped_lock lock(mutex_);
    if (!handler_) _exit(exit_status());
    handler_();
  });
  const timespec patience{
      .tv_sec = std::chrono::ceil<std::chrono::seconds>(time_to_wind_up_.load()).count()};
  // Being suspended and continued interrupts the wait.
  while (sigtimedwait(&signals, nullptr, &patience) < 0 && errno == EINTR) {
  }
  if (!closing_) _exit(exit_status());
}

void Interrupts::SetHandler(std::function<void()> handler) {
  const std::scoped_lock lock(mutex_);
  handler_ = std::move(handler);
}

}  // namespace edgewise::cli
