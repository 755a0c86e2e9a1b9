// The executors of a worker that still hold memory. A task that is told to stop takes a while to do
// so, and one of the next epoch that began meanwhile could be refused the memory that it has.
#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <set>

#include "worker/executor.h"

namespace edgewise::worker {

// Any thread may call. It must outlive the executors.
class Succession {
 public:
  std::shared_ptr<Executor> Adopt(std::unique_ptr<Executor> executor);

  // Returns once those of all earlier epochs have been destroyed.
  void AwaitTurnOf(const Executor& executor);

 private:
  std::mutex mutex_;
  std::condition_variable one_went_;
  std::multiset<Epoch> living_;
};

}  // namespace edgewise::worker
