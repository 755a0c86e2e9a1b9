#include "worker/order_queue.h"

#include <algorithm>
#include <utility>

namespace edgewise::worker {
namespace {

// Orders come one by one, and a device would be half idle if it started on the first alone.
constexpr Duration kTimeToGather = std::chrono::milliseconds(2);

bool AddToOneSum(const protocol::Order& a, const protocol::Order& b) {
  const protocol::Operation& first = a.operation;
  const protocol::Operation& second = b.operation;
  return first.function == protocol::Function::kCompute &&
         second.function == protocol::Function::kCompute && a.key.epoch == b.key.epoch &&
         first.state == second.state;
}

Epoch EpochOf(const std::deque<Gang>& queue) { return queue.front().orders.front().key.epoch; }

}  // namespace

bool OrderQueue::Add(std::shared_ptr<Executor> executor, std::shared_ptr<std::stop_source> stop,
                     const protocol::Order& order) {
  const std::scoped_lock lock(mutex_);
  const bool is_compute = order.operation.function == protocol::Function::kCompute;
  for (Gang& gang : computing_) {
    if (gang.orders.size() == gang_size_ || !AddToOneSum(gang.orders.front(), order)) continue;
    gang.orders.push_back(order);
    grown_.notify_all();
    return false;
  }
  (is_compute ? computing_ : urgent_).push_back({std::move(executor), std::move(stop), {order}});
  return true;
}

Gang OrderQueue::Take() {
  std::unique_lock lock(mutex_);
  grown_.wait_for(lock, kTimeToGather, [&] {
    return !urgent_.empty() || computing_.front().orders.size() == gang_size_;
  });
  const bool is_urgent =
      !urgent_.empty() && (computing_.empty() || EpochOf(urgent_) <= EpochOf(computing_));
  std::deque<Gang>& queue = is_urgent ? urgent_ : computing_;
  Gang gang = std::move(queue.front());
  queue.pop_front();
  return gang;
}

}  // namespace edgewise::worker
