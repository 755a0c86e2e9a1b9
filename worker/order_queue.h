// The orders that wait for one of a worker's computing threads.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <memory>
#include <mutex>
#include <stop_token>
#include <vector>

#include "worker/executor.h"

namespace edgewise::worker {

// Orders that are carried out together: one, or several compute tasks of one stage.
struct Gang {
  std::shared_ptr<Executor> executor;  // Of their epoch.
  std::shared_ptr<std::stop_source> stop;
  std::vector<protocol::Order> orders;
};

// Any thread may call.
class OrderQueue {
 public:
  explicit OrderQueue(std::size_t gang_size) : gang_size_(gang_size) {}

  // A compute task joins a gang of its stage, if one is waiting that has room. Returns whether the
  // order began a new one instead.
  bool Add(std::shared_ptr<Executor> executor, std::shared_ptr<std::stop_source> stop,
           const protocol::Order& order);

  // The oldest that is no compute task, since a whole job waits for such a one; or else the oldest.
  // But an earlier epoch goes first, since a later one waits for that. There must be one.
  Gang Take();

 private:
  const std::size_t gang_size_;
  std::mutex mutex_;
  std::condition_variable grown_;
  std::deque<Gang> urgent_;
  std::deque<Gang> computing_;  // No more than the worker has slots.
};

}  // namespace edgewise::worker
