// A worker as threads of its coordinator's process, with only a queue between the two.
#pragma once

#include <thread>

#include "common/blocking_queue.h"
#include "coordinator/coordinator.h"
#include "worker/worker.h"

namespace edgewise::client {

class EmbeddedWorker final : public worker::CoordinatorLink {
 public:
  // Throws if it is refused, or cannot start its threads. The coordinator must outlive it. What
  // that keeps of the worker's results is charged to the budget, if there is one.
  EmbeddedWorker(coordinator::Coordinator& coordinator, const worker::WorkerConfig& config,
                 std::shared_ptr<Steward> budget, const Logger& log);
  ~EmbeddedWorker() override { Leave("it was stopped"); }

  void Send(const protocol::FromWorker& message) override { coordinator_.Hear(id_, message); }
  void Quit(const std::string& reason) override { Leave(reason); }
  Bytes Fetch(const protocol::TaskKey& task, const std::stop_token& /*stop*/) override {
    return coordinator_.InputOf(task).Whole();
  }
  void Deliver(const protocol::TaskKey& task, Bytes result,
               const std::stop_token& /*stop*/) override {
    const Stewardship counted(budget_);
    coordinator_.TakeOutput(task, InflowOf(result));
  }

 private:
  void Attend();
  void Leave(const std::string& reason);

  coordinator::Coordinator& coordinator_;
  const std::shared_ptr<Steward> budget_;
  BlockingQueue<protocol::ToWorker> inbox_;
  worker::Worker worker_;
  const WorkerId id_;
  std::jthread listener_;
};

}  // namespace edgewise::client
