#include "tests/coordinator/model/simulation.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "common/match.h"

namespace edgewise::test {

using namespace std::chrono_literals;

Simulation::Simulation(std::uint32_t seed, std::uint32_t min_workers, Duration checkpoint_interval)
    : random_(seed),
      config_{"1", min_workers, 3s},
      checkpoint_interval_(checkpoint_interval),
      control_(std::in_place, config_, checkpoint_interval) {}

void Simulation::Handle(const coordinator::Control::Event& event) {
  const Instant start = Clock::now();
  const std::vector<coordinator::Control::Effect> effects = control_->Handle(event, now_ += 1ms);
  time_in_control_ += Clock::now() - start;
  for (const coordinator::Control::Effect& effect : effects) {
    const auto apply = Overloaded{
        [](const auto&) {},
        [&](const coordinator::Membership::Published& published) {
          config_.last_epoch = published.ranks.epoch;
        },
        [&](const coordinator::Scheduler::JobEnded& ended) {
          EXPECT_FALSE(std::exchange(jobs_.at(ended.job).end, ended)) << "a job ended twice";
        },
        [&](const coordinator::Tell& tell) {
          const auto* const order = std::get_if<protocol::Order>(&tell.message);
          if (order != nullptr && order->sequence != 0)
            parties_[{order->key.epoch, order->sequence}].push_back(tell.worker);
          if (workers_.contains(tell.worker)) workers_[tell.worker].inbox.push_back(tell.message);
        }};
    Match(effect, [&](const auto& of_one) { std::visit(apply, of_one); });
  }
}

void Simulation::Submit(std::vector<coordinator::StepSpec> steps, bool is_poison,
                        std::vector<coordinator::StageSpec> later) {
  const JobId id{jobs_.size() + 1};
  jobs_[id] = {steps, is_poison, std::vector<algorithms::Subtotal>(steps.size()),
               std::vector<bool>(steps.size()), std::move(later)};
  Handle(coordinator::Scheduler::Submitted{id, std::move(steps)});
}

void Simulation::Join(int threads, std::uint64_t incarnation) {
  const WorkerId id = last_worker_ = Next(last_worker_);
  workers_[id].hello = {.version = "1",
                        .host = "h" + std::to_string(Below(1000)),
                        .device = "cpu",
                        .threads = threads,
                        .incarnation = incarnation != 0 ? incarnation : Raw(id)};
  Handle(coordinator::Membership::Joined{id, workers_[id].hello});
}

std::optional<WorkerId> Simulation::AnyWorker() {
  if (workers_.empty()) return std::nullopt;
  return std::next(workers_.begin(), Below(workers_.size()))->first;
}

void Simulation::Die(WorkerId id) {
  workers_.erase(id);
  Handle(coordinator::Membership::Left{id, "it died"});
}

void Simulation::Kill() {
  if (const auto id = AnyWorker()) Die(*id);
}

void Simulation::CutOff() {
  if (const auto id = AnyWorker()) workers_[*id].is_cut_off = true;
}

void Simulation::Terminate() {
  if (const auto id = AnyWorker()) workers_[*id].outbox.emplace_back(protocol::Leaving());
}

void Simulation::BreakLink() {
  if (const auto id = AnyWorker())
    workers_[*id].outbox.emplace_back(protocol::GroupBroke{workers_[*id].epoch});
}

void Simulation::Starve() {
  const auto id = AnyWorker();
  if (!id || workers_[*id].tasks.empty()) return;
  ModelWorker& worker = workers_[*id];
  worker.outbox.emplace_back(
      protocol::Report{worker.tasks.back().key,
                       protocol::TaskFailed{ErrorCode::kResourceExhausted, "out of memory"}});
  worker.tasks.pop_back();
}

// What the workers had yet to say may still come, to the new coordinator.
void Simulation::Restart() {
  control_.emplace(config_, checkpoint_interval_);
  parties_.clear();
  for (auto& [id, job] : jobs_) {
    if (job.end) continue;
    coordinator::Scheduler::Submitted again{id, job.steps};
    for (std::size_t step = 0; step < job.steps.size(); ++step)
      again.progress.push_back({job.checkpoints[step].tasks, job.has_result[step]});
    Handle(again);
  }
  for (const auto& [id, worker] : std::exchange(workers_, {})) {
    for (const Said& said : worker.outbox) echoes_.emplace_back(id, said);
    Join(worker.hello.threads, worker.hello.incarnation);
  }
}

// A worker that is cut off comes back now and then, whether or not it has been missed.
void Simulation::Tick() {
  now_ += 1s;
  std::vector<protocol::Hello> returning;
  std::erase_if(workers_, [&](const auto& entry) {
    const bool returns = entry.second.is_cut_off && Below(5) == 0;
    if (returns) returning.push_back(entry.second.hello);
    return returns;
  });
  for (const protocol::Hello& hello : returning) Join(hello.threads, hello.incarnation);
  for (const auto& [id, worker] : workers_) {
    if (!worker.is_cut_off) Handle(coordinator::Membership::Heard{id, protocol::Heartbeat()});
  }
  Handle(coordinator::Membership::Ticked{1s});
  Handle(coordinator::Scheduler::Ticked());
}

void Simulation::Step() {
  if (const auto id = AnyWorker()) Step(*id);
  if (echoes_.empty() || Below(10) != 0) return;
  std::swap(echoes_[Below(echoes_.size())], echoes_.back());
  const auto [id, said] = std::move(echoes_.back());
  echoes_.pop_back();
  Hear(id, said);
}

void Simulation::Step(WorkerId id) {
  ModelWorker& worker = workers_.at(id);
  if (worker.is_cut_off) return;
  for (; !worker.inbox.empty() && Below(8) != 0; worker.inbox.pop_front())
    worker.Take(protocol::ToWorker(worker.inbox.front()));
  if (worker.dismissal) return Die(id);
  if (!worker.tasks.empty() && !RunTask(id)) return;
  if (!worker.transfers.empty()) TryTransfer(worker);
  while (!worker.outbox.empty() && Below(8) != 0) {
    const Said said = std::move(worker.outbox.front());
    worker.outbox.pop_front();
    if (Below(10) == 0) echoes_.emplace_back(id, said);
    Hear(id, said);
  }
}

// Returns whether the worker lives.
bool Simulation::RunTask(WorkerId id) {
  std::vector<protocol::Order>& tasks = workers_[id].tasks;
  std::swap(tasks[Below(tasks.size())], tasks.back());
  const protocol::Order order = tasks.back();
  tasks.pop_back();
  if (ModelJob& job = jobs_.at(order.key.job);
      job.is_poison && order.operation.function == protocol::Function::kCompute &&
      order.operation.index == 0) {
    job.kills += control_->scheduler().FindWanted(order.key) != nullptr ? 1 : 0;
    Die(id);
    return false;
  }
  workers_[id].Execute(order);
  return true;
}

// A transfer happens only when it is next for all who take part.
void Simulation::TryTransfer(const ModelWorker& first) {
  const protocol::Order order = first.transfers.front();
  const std::vector<WorkerId>& parties = parties_[{order.key.epoch, order.sequence}];
  const auto is_at_it = [&](WorkerId id) {
    const auto found = workers_.find(id);
    return found != workers_.end() && !found->second.is_cut_off &&
           found->second.epoch == order.key.epoch && !found->second.transfers.empty() &&
           found->second.transfers.front().sequence == order.sequence;
  };
  if (!std::ranges::all_of(parties, is_at_it)) return;

  algorithms::Subtotal reduced;
  if (const protocol::Operation& reduce = order.operation;
      reduce.function == protocol::Function::kReduce) {
    std::vector<std::uint64_t> counts(reduce.count);
    for (const WorkerId id : parties)
      std::ranges::transform(counts, workers_[id].TakeCounts(reduce), counts.begin(), std::plus());
    reduced = algorithms::Subtotal::Of(
        counts, std::vector<std::uint64_t>(counts.size() * algorithms::fixed_point::kLimbs));
    for (std::size_t task = 0; task < counts.size(); ++task)
      reduced.sums.AddWhole(task, counts[task]);
  }
  for (const WorkerId id : parties) {
    workers_[id].Execute(workers_[id].transfers.front(), reduced);
    workers_[id].transfers.pop_front();
  }
}

void Simulation::Hear(WorkerId id, const Said& said) {
  Match(
      said,
      [&](const protocol::FromWorker& message) {
        Handle(coordinator::Membership::Heard{id, message});
      },
      [&](const Delivery& delivery) { Take(delivery); });
}

// As the coordinator does.
void Simulation::Take(const Delivery& delivery) {
  const coordinator::StepTask* const wanted = control_->scheduler().FindWanted(delivery.key);
  if (wanted == nullptr) return;
  const auto [step, task, processor] = *wanted;
  ModelJob& job = jobs_.at(delivery.key.job);
  for (const std::uint32_t chooser : job.steps[step].after)
    EXPECT_TRUE(job.has_result[chooser]) << "a subgraph was used before it was chosen";

  algorithms::Subtotal total = delivery.sums;
  if (task.function == protocol::Function::kSave) {
    try {
      total.Add(job.checkpoints[step]);
    } catch (const Error&) {
      return;  // A repeat. Were it anything else, a task would be missing in the end.
    }
    job.checkpoints[step] = total;
    return Handle(coordinator::Scheduler::Saved{delivery.key.job, step, total.tasks});
  }
  if (task.function == protocol::Function::kFinish) {
    total.Add(job.checkpoints[step]);
    ASSERT_EQ(total.sums.size(), job.steps[step].stage.estimate.task_count);
    for (std::size_t i = 0; i < total.sums.size(); ++i)
      EXPECT_EQ(total.sums[i], 1) << "that is how often task " << i << " counts";
  }
  if (step != 0 || job.later.empty()) {
    job.has_result[step] = true;
    return;
  }
  job.checkpoints[step] = {};
  job.steps[step].stage = job.later.back();
  job.later.pop_back();
  Handle(coordinator::Scheduler::Advanced{delivery.key.job, step, job.steps[step].stage});
}

bool Simulation::IsQuiet() const {
  return control_->membership().ranks() != nullptr &&
         std::ranges::all_of(jobs_,
                             [](const auto& entry) { return entry.second.end.has_value(); }) &&
         std::ranges::all_of(workers_, [](const auto& entry) {
           const ModelWorker& w = entry.second;
           return !w.is_cut_off && !w.dismissal && w.inbox.empty() && w.outbox.empty() &&
                  w.tasks.empty() && w.transfers.empty();
         });
}

void Simulation::Settle() {
  for (int round = 1; !IsQuiet(); ++round) {
    ASSERT_LT(round, 20'000) << "the cluster hangs";
    if (workers_.empty()) Join();
    if (round % 20 == 0) Tick();
    std::vector<WorkerId> ids;
    ids.reserve(workers_.size());
    for (const auto& [id, worker] : workers_) ids.push_back(id);
    for (const WorkerId id : ids) Step(id);
  }
}

}  // namespace edgewise::test
