#include "worker/order_queue.h"

#include <algorithm>
#include <utility>

namespace edgewise::worker {
namespace {

// Orders come one by one, and a device would be half idle if it started on the first alone.
constexpr Duration kTimeToGather = std::chrono::milliseconds(2);

bool IsCompute(const Gang& gang) {
  return gang.orders.front().operation.function == protocol::Function::kCompute;
}

bool AddToOneSum(const protocol::Order& a, const protocol::Order& b) {
  const protocol::Operation& first = a.operation;
  const protocol::Operation& second = b.operation;
  return first.function == protocol::Function::kCompute &&
         second.function == protocol::Function::kCompute && a.key.epoch == b.key.epoch &&
         first.state == second.state && first.round == second.round;
}

}  // namespace

bool OrderQueue::Add(std::shared_ptr<Executor> executor, std::shared_ptr<std::stop_source> stop,
                     const protocol::Order& order) {
  const std::scoped_lock lock(mutex_);
  const auto open = std::ranges::find_if(gangs_, [&](const Gang& gang) {
    return gang.orders.size() < gang_size_ && AddToOneSum(gang.orders.front(), order);
  });
  if (open != gangs_.end()) {
    open->orders.push_back(order);
    grown_.notify_all();
    return false;
  }
  gangs_.push_back({std::move(executor), std::move(stop), {order}});
  return true;
}

Gang OrderQueue::Take() {
  std::unique_lock lock(mutex_);
  const auto next = [this] {
    const auto urgent = std::ranges::find_if_not(gangs_, IsCompute);
    return urgent != gangs_.end() ? urgent : gangs_.begin();
  };
  grown_.wait_for(lock, kTimeToGather,
                  [&] { return !IsCompute(*next()) || next()->orders.size() == gang_size_; });
  const auto place = next();
  Gang gang = std::move(*place);
  gangs_.erase(place);
  return gang;
}

}  // namespace edgewise::worker
