// The scheduler among model workers, with every choice of what happens next made from a seed.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "common/match.h"
#include "coordinator/scheduler/scheduler.h"
#include "tests/coordinator/fixtures.h"

namespace edgewise::test {
namespace {

constexpr std::uint64_t kGraphs = 2;

struct ModelWorker {
  std::vector<Order> tasks;
  std::deque<Order> transfers;
  std::set<DataId> held;
};

class Simulation {
 public:
  explicit Simulation(std::uint32_t seed) : random_(seed) { BeginEpoch(); }

  void Run() {
    for (int step = 0; step < 300; ++step) Below(8) == 0 ? Disturb() : Work();
    while (!IsIdle()) {
      ASSERT_LT(++steps_, 100'000) << "the workers are deadlocked";
      Work();
    }
    EXPECT_EQ(ended_.size(), task_counts_.size()) << "a job never ended";
    for (std::uint64_t graph = 0; graph < kGraphs; ++graph)
      Handle(Scheduler::GraphDropped{GraphId{graph}});
    for (const ModelWorker& worker : workers_)
      EXPECT_TRUE(worker.held.empty()) << "data was never released";
  }

  int jobs_done() const { return jobs_done_; }

 private:
  std::uint32_t Below(std::size_t bound) { return static_cast<std::uint32_t>(random_() % bound); }

  bool IsIdle() const {
    return reports_.empty() && std::ranges::all_of(workers_, [](const ModelWorker& w) {
             return w.tasks.empty() && w.transfers.empty();
           });
  }

  void BeginEpoch() {
    workers_.assign(1 + Below(4), {});
    epoch_ = Next(epoch_);
    Handle(Scheduler::EpochBegan{Ranks(static_cast<std::uint32_t>(workers_.size()), epoch_)});
  }

  void Disturb() {
    const std::uint32_t choice = Below(30);
    if (choice == 0) {
      Handle(Scheduler::EpochEnded{"lost"});
      BeginEpoch();
    } else if (choice < 4) {
      Handle(Scheduler::Cancelled{JobId{Below(task_counts_.size() + 1)}});
    } else if (choice < 7) {
      Handle(Scheduler::GraphDropped{GraphId{Below(kGraphs)}});
    } else if (choice < 16) {
      std::vector<StepSpec> steps(1 + Below(2));
      for (StepSpec& step : steps)
        step = StepOf(1 + Below(6), Below(kGraphs), Below(2) == 0 ? "a" : "b");
      const JobId job{task_counts_.size()};
      for (const StepSpec& step : steps) task_counts_[job] += step.task_count;
      Handle(Scheduler::Submitted{job, steps});
    }
  }

  // Reports are late, out of order, and now and then repeated.
  void Work() {
    const std::uint32_t rank = Below(workers_.size());
    std::vector<Order>& tasks = workers_[rank].tasks;
    if (!tasks.empty()) {
      std::swap(tasks[Below(tasks.size())], tasks.back());
      Execute(rank, tasks.back(), /*fails=*/Below(100) == 0);
      tasks.pop_back();
    }
    if (!workers_[rank].transfers.empty()) TryTransfer(workers_[rank].transfers.front().sequence);
    if (reports_.empty()) return;
    std::swap(reports_[Below(reports_.size())], reports_.back());
    const Scheduler::Reported report = reports_.back();
    if (Below(10) != 0) reports_.pop_back();
    Handle(report);
  }

  // A transfer happens only when it is next for all who take part.
  void TryTransfer(std::uint64_t sequence) {
    std::vector<std::uint32_t> ranks;
    for (std::uint32_t rank = 0; rank < workers_.size(); ++rank) {
      const std::deque<Order>& queue = workers_[rank].transfers;
      const auto found = std::ranges::find(queue, sequence, &Order::sequence);
      if (found == queue.end()) continue;
      if (found != queue.begin()) return;
      ranks.push_back(rank);
    }
    for (const std::uint32_t rank : ranks) {
      Execute(rank, workers_[rank].transfers.front(), /*fails=*/false);
      workers_[rank].transfers.pop_front();
    }
  }

  void Execute(std::uint32_t rank, const Order& order, bool fails) {
    std::set<DataId>& held = workers_[rank].held;
    const auto use = [&](const std::vector<DataId>& inputs, std::optional<DataId> output) {
      for (const DataId input : inputs) EXPECT_TRUE(held.contains(input)) << "an input is missing";
      if (output) held.insert(*output);
    };
    Match(
        order.operation, [&](const op::Load& o) { use({}, o.partition); },
        [&](const op::Prepare& o) { use(o.partitions, o.prepared); },
        [&](const op::Send& o) { use({o.data}, {}); },
        [&](const op::Receive& o) { use({}, o.data); },
        [&](const op::Broadcast& o) {
          use(rank == 0 ? std::vector{o.prepared} : std::vector<DataId>(), o.replica);
        },
        [&](const op::Finish& o) { use({o.replica, o.sums}, {}); },
        [&](const op::Compute& o) {
          use({o.replica}, o.sums);
          EXPECT_TRUE(computed_[o.sums].insert(o.index).second) << "a task ran twice";
        },
        [&](const op::Reduce& o) {
          use({o.replica}, o.sums);
          EXPECT_EQ(computed_[o.sums].size(), o.task_count) << "a task is missing";
        });
    reports_.push_back({WorkerId{rank}, {order.key}});
    if (fails) reports_.back().report.outcome = TaskFailed();
  }

  void Handle(const Scheduler::Event& event) {
    for (const Scheduler::Effect& effect : scheduler_.Handle(event, {})) {
      Match(
          effect, [](const Scheduler::JobStarted&) {},
          [&](const Scheduler::JobEnded& ended) { NoteEnd(ended); },
          [&](const Tell& tell) { Deliver(workers_.at(Raw(tell.worker)), tell.message); });
    }
  }

  static void Deliver(ModelWorker& worker, const ToWorker& message) {
    if (const auto* release = std::get_if<Release>(&message)) {
      for (const DataId id : release->data) worker.held.erase(id);
    } else if (const auto* order = std::get_if<Order>(&message)) {
      order->sequence == 0 ? worker.tasks.push_back(*order) : worker.transfers.push_back(*order);
      EXPECT_LE(std::ranges::count_if(worker.tasks,
                                      [](const Order& o) {
                                        return std::holds_alternative<op::Compute>(o.operation);
                                      }),
                2);
    }
  }

  void NoteEnd(const Scheduler::JobEnded& ended) {
    EXPECT_TRUE(ended_.insert(ended.job).second) << "a job ended twice";
    if (ended.status.state != JobState::kDone) return;
    ++jobs_done_;
    std::uint64_t tasks = 0;
    for (const WorkerShare& share : ended.status.workers) tasks += share.tasks;
    EXPECT_EQ(tasks, task_counts_.at(ended.job));
  }

  std::mt19937 random_;
  Scheduler scheduler_;
  Epoch epoch_{};
  std::vector<ModelWorker> workers_;
  std::vector<Scheduler::Reported> reports_;
  std::map<JobId, std::uint64_t> task_counts_;
  std::map<DataId, std::set<std::uint32_t>> computed_;
  std::set<JobId> ended_;
  std::size_t steps_ = 0;
  int jobs_done_ = 0;
};

TEST(Simulation, EveryJobEndsEveryTaskCountsOnceAndNothingLeaks) {
  int jobs_done = 0;
  for (std::uint32_t seed = 0; seed < 1000 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Simulation simulation(seed);
    simulation.Run();
    jobs_done += simulation.jobs_done();
  }
  EXPECT_GT(jobs_done, 1000);  // Else the disturbances would have hidden everything.
}

}  // namespace
}  // namespace edgewise::test
