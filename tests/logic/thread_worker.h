// A real worker as threads of the test, linked to a real coordinator without gRPC.
#pragma once

#include <gtest/gtest.h>

#include <atomic>

#include "comms/local/local_fabric.h"
#include "coordinator/coordinator.h"
#include "worker/worker.h"

namespace edgewise::test {

inline std::vector<double> ScoresOf(const coordinator::Coordinator& coordinator,
                                    const std::string& job) {
  return std::get<FrozenColumn::Doubles>(coordinator.ResultOf(job).columns.front().values).Copy();
}

class ThreadWorker final : public worker::CoordinatorLink {
 public:
  ThreadWorker(coordinator::Coordinator& coordinator, const comms::LocalFabric& fabric,
               const protocol::Hello& hello)
      : coordinator_(coordinator),
        id_(coordinator.Attach(
            hello, [this](protocol::ToWorker message) { inbox_.Push(std::move(message)); })) {
    thread_ = std::jthread([this, fabric, threads = hello.threads] {
      worker::Worker worker(
          threads, worker::EquipCpu(protocol::Hello().memory_limit, worker::WithoutKey(fabric)),
          *this, MakeLogger("test", "off"));
      while (const std::optional<protocol::ToWorker> message = inbox_.Pop())
        worker.Handle(*message);
    });
  }

  ~ThreadWorker() override {
    coordinator_.Detach(id_, "the test is over");
    inbox_.Close();
  }

  // What its own communicator said last.
  Rank confirmed_rank() const { return confirmed_rank_; }
  bool delivered() const { return delivered_; }

  void Send(const protocol::FromWorker& message) override {
    if (const auto* confirm = std::get_if<protocol::Confirm>(&message))
      confirmed_rank_ = confirm->rank;
    coordinator_.Hear(id_, message);
  }
  void Quit(const std::string& reason) override { ADD_FAILURE() << reason; }
  Bytes Fetch(const protocol::TaskKey& task, const std::stop_token& /*stop*/) override {
    return coordinator_.InputOf(task).Whole();
  }
  void Deliver(const protocol::TaskKey& task, Bytes result,
               const std::stop_token& /*stop*/) override {
    delivered_ = true;
    coordinator_.TakeOutput(task, InflowOf(result));
  }

 private:
  coordinator::Coordinator& coordinator_;
  BlockingQueue<protocol::ToWorker> inbox_;
  const WorkerId id_;
  std::atomic<Rank> confirmed_rank_{};
  std::atomic<bool> delivered_ = false;
  std::jthread thread_;
};

}  // namespace edgewise::test
