// A worker, less the network: takes the coordinator's messages, and hands the work to its threads.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <stop_token>
#include <string>
#include <thread>
#include <vector>

#include "common/blocking_queue.h"
#include "common/log.h"
#include "worker/coordinator_link.h"
#include "worker/equipment.h"
#include "worker/executor.h"
#include "worker/order_queue.h"
#include "worker/succession.h"

namespace edgewise::worker {

struct WorkerConfig {
  std::string name;                // Empty to be given one.
  std::uint32_t first_number = 0;  // For a name that it is given.
  std::string host;                // Empty for this machine's name.
  int threads = 1;
  std::uint64_t memory_limit = 0;
  std::uint32_t workers_on_host = 1;  // Those that share its memory, with this one.
  Duration connect_timeout = std::chrono::seconds(30);
  Duration reconnect_timeout{};  // For a coordinator that it has lost, or that has lost it.
  Equipment equipment;
};

protocol::Hello HelloOf(const WorkerConfig& config);

// Tells the coordinator at once that the worker lives, and then for as long as the thread does.
std::jthread StartHeartbeat(const protocol::Welcome& welcome, CoordinatorLink& link);

// One thread runs the transfers, in the coordinator's order, while the others compute. One more
// hands in checkpoints, which must not wait for a long task. A GPU has a thread of its own, for all
// that may take its memory; `threads` are then for the work that has no version for it.
class Worker {
 public:
  Worker(int threads, Equipment equipment, CoordinatorLink& link, Logger log);
  // Cuts short all that is running, and waits for it.
  ~Worker();

  // For one thread. Never waits for a task or a peer, and so frees no memory: a GPU does that only
  // when its kernels have ended.
  void Handle(const protocol::ToWorker& message);

 private:
  using Work = std::function<void()>;

  // What waits for the threads of one processor.
  struct Line {
    OrderQueue orders;
    BlockingQueue<Work> turns;  // One for each of those gangs.
  };

  void On(const protocol::Welcome& welcome);
  void On(const protocol::Propose& propose);
  void On(const protocol::StandAside& aside);
  void On(const protocol::Connect& connect);
  void On(const protocol::Publish& publish);
  void On(const protocol::Order& order);
  void On(const protocol::Abandon& abandon);
  void On(const protocol::Release& release);
  void On(const protocol::Dismiss& dismiss);

  Line& LineFor(const protocol::Operation& operation);
  void CarryOut(const Gang& gang);
  bool IsCurrent(Epoch epoch) const { return executor_ && executor_->epoch() == epoch; }
  std::shared_ptr<std::stop_source> StopSourceOf(JobId job);
  void EndEpoch();
  void StopThreads();

  const int thread_count_;
  const Equipment equipment_;
  const bool has_gpu_ = equipment_.device->info().cuda_index.has_value();
  CoordinatorLink& link_;
  const Logger log_;
  Duration patience_{};
  Succession succession_;
  std::shared_ptr<Executor> executor_;  // Work that was queued keeps an old one alive.
  std::map<JobId, std::weak_ptr<std::stop_source>> stops_;  // Owned by the job's open orders.
  std::size_t next_purge_ = 0;  // At this size, those that have none are removed.
  BlockingQueue<Work> transfers_;
  BlockingQueue<Work> saves_;
  Line for_cores_{OrderQueue(1)};
  Line for_gpu_{OrderQueue(equipment_.device->gang_size())};
  std::vector<std::jthread> threads_;
};

}  // namespace edgewise::worker
