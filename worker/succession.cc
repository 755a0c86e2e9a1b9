#include "worker/succession.h"

namespace edgewise::worker {

std::shared_ptr<Executor> Succession::Adopt(std::unique_ptr<Executor> executor) {
  std::unique_lock adding(mutex_);
  const auto entry = living_.insert(executor->epoch());
  adding.unlock();
  return {executor.release(), [this, entry](const Executor* ended) {
            delete ended;
            const std::scoped_lock lock(mutex_);
            living_.erase(entry);
            one_went_.notify_all();
          }};
}

void Succession::AwaitTurnOf(const Executor& executor) {
  std::unique_lock lock(mutex_);
  one_went_.wait(lock, [&] { return *living_.begin() == executor.epoch(); });
}

}  // namespace edgewise::worker
