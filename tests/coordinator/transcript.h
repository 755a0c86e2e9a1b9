// A scheduler whose effects read as lines.
#pragma once

#include <gmock/gmock.h>
#include "common/match.h"
#include "coordinator/scheduler/scheduler.h"
#include "tests/coordinator/fixtures.h"

namespace edgewise::test {

using Lines = std::vector<std::string>;

class SchedulerTest : public testing::Test {
 protected:
  Lines Handle(const coordinator::Scheduler::Event& event) {
    Lines lines;
    now += step_time;
    for (const coordinator::Scheduler::Effect& effect : scheduler.Handle(event, now)) {
      Match(
          effect, [](const auto&) {},
          [&](const coordinator::Tell& tell) { lines.push_back(Describe(tell)); },
          [&](const coordinator::Scheduler::RegroupWanted& wanted) {
            lines.emplace_back("regroup");
            for (const WorkerId worker : wanted.aside)
              lines.back() += fmt::format(" without w{}", Raw(worker));
          },
          [&](const coordinator::Scheduler::JobEnded& ended) {
            last_end = ended;
            lines.push_back(
                fmt::format("job {} {}", Raw(ended.job),
                            std::array{"done", "failed",
                                       "cancelled"}[static_cast<int>(ended.status.state) - 2]));
          });
    }
    return lines;
  }

  Lines Submit(std::uint64_t job, const coordinator::StepSpec& step) {
    return Handle(coordinator::Scheduler::Submitted{JobId{job}, {step}});
  }

  // The worker reports on its oldest open order.
  Lines Answer(std::uint64_t worker,
               const std::variant<protocol::TaskDone, protocol::TaskFailed>& outcome =
                   protocol::TaskDone()) {
    last_report = {WorkerId{worker}, {open[worker].at(0), outcome}};
    open[worker].pop_front();
    return Handle(last_report);
  }

  Lines AnswerLast(std::uint64_t worker) {
    std::ranges::rotate(open[worker], open[worker].end() - 1);
    return Answer(worker);
  }

  // Answers until no order is open, and returns what the last answer led to.
  Lines AnswerAll() {
    Lines lines;
    for (bool any = true; std::exchange(any, false);) {
      for (auto& [worker, orders] : open) {
        if (orders.empty()) continue;
        lines = Answer(worker);
        any = true;
      }
    }
    return lines;
  }

  Lines NewEpoch(const coordinator::RankTable& ranks, const coordinator::EpochEnd& end = {}) {
    Handle(coordinator::Scheduler::EpochEnded{end});
    open.clear();
    return Handle(coordinator::Scheduler::EpochBegan{ranks});
  }
  void NewEpoch(Epoch epoch, const coordinator::EpochEnd& end) { NewEpoch(Ranks(1, epoch), end); }

  coordinator::Scheduler scheduler{std::chrono::seconds(1000)};
  Instant now;
  Duration step_time = std::chrono::seconds(1);  // Of each event.
  std::map<std::uint64_t, std::deque<protocol::TaskKey>> open;
  coordinator::Scheduler::Reported last_report;
  coordinator::Scheduler::JobEnded last_end;
  std::uint64_t last_backlog = 0;
  protocol::Operation last_compute;

 private:
  std::string Describe(const coordinator::Tell& tell) {
    const std::string who = fmt::format("w{} ", Raw(tell.worker));
    if (std::holds_alternative<protocol::Abandon>(tell.message)) return who + "abandon";
    if (std::holds_alternative<protocol::Release>(tell.message)) return who + "release";
    const auto& order = std::get<protocol::Order>(tell.message);
    open[Raw(tell.worker)].push_back(order.key);
    last_backlog = order.backlog;
    const std::string what = std::string(protocol::TraitsOf(order.operation.function).name);
    if (order.operation.function == protocol::Function::kCompute) {
      last_compute = order.operation;
      return fmt::format("{}compute {}.{}", who, Raw(order.key.job), last_compute.index);
    }
    return who + what + (order.sequence == 0 ? "" : fmt::format(" #{}", order.sequence));
  }
};

}  // namespace edgewise::test
