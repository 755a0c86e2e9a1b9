// What a worker holds for the coordinator: partitions, shards, replicas and queries; sums; and
// programs between two stretches.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <variant>

#include "algorithms/algorithm.h"
#include "algorithms/checkpoint.h"
#include "common/errors.h"
#include "common/ids.h"
#include "worker/partial_sums.h"

namespace edgewise::worker {

struct StartedProgram {
  std::shared_ptr<const algorithms::Shard> shard;
  std::unique_ptr<algorithms::Program> program;
  bool is_done = false;
};

// Any thread may call. Tasks share what they use, so a release never pulls it from under them.
class HeldData {
 public:
  template <typename T>
  void Put(DataId id, std::shared_ptr<T> value) {
    const std::scoped_lock lock(mutex_);
    items_[id] = std::move(value);
  }

  template <typename T>
  std::shared_ptr<T> Get(DataId id) const {
    const std::scoped_lock lock(mutex_);
    const auto found = items_.find(id);
    if (found == items_.end()) Fail(ErrorCode::kInternal, "data {} is not on this worker", Raw(id));
    return std::get<std::shared_ptr<T>>(found->second);
  }

  template <typename T>
  std::shared_ptr<T> Take(DataId id) {
    std::shared_ptr<T> value = Get<T>(id);
    Release(id);
    return value;
  }

  // Starts empty sums on the query, if there are none yet.
  std::shared_ptr<PartialSums> SumsOn(DataId query, DataId id) {
    auto fresh = std::make_shared<PartialSums>(Get<const algorithms::Query>(query));
    const std::scoped_lock lock(mutex_);
    return std::get<std::shared_ptr<PartialSums>>(
        items_.try_emplace(id, std::move(fresh)).first->second);
  }

  void Release(DataId id) {
    std::unique_lock lock(mutex_);
    const auto gone = items_.extract(id);
    lock.unlock();  // Freeing may wait for the device.
  }

 private:
  using Item =
      std::variant<std::shared_ptr<device::Buffer>, std::shared_ptr<const algorithms::Replica>,
                   std::shared_ptr<PartialSums>, std::shared_ptr<const algorithms::Query>,
                   std::shared_ptr<algorithms::Checkpoint>, std::shared_ptr<Tables>,
                   std::shared_ptr<algorithms::ShardBuilder>,
                   std::shared_ptr<const algorithms::Shard>, std::shared_ptr<StartedProgram>>;

  mutable std::mutex mutex_;
  std::map<DataId, Item> items_;
};

}  // namespace edgewise::worker
