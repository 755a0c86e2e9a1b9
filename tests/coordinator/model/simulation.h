// The real membership and scheduler among model workers. Every choice of what happens next is made
// from a seed.
//
// Messages are late, and those from workers are repeated at any later time. As on a real stream,
// one is lost only with all that would have followed it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <random>
#include <vector>

#include "coordinator/control.h"
#include "tests/coordinator/model/model_worker.h"

namespace edgewise::test {

class Simulation {
 public:
  struct ModelJob {
    std::vector<coordinator::StepSpec> steps;
    bool is_poison = false;  // Its first compute task kills whoever runs it.
    std::vector<algorithms::Subtotal> checkpoints;
    std::vector<bool> has_result;
    std::vector<coordinator::StageSpec>
        later;  // The stages that its first step has yet to come to, last first.
    int kills = 0;
    std::optional<coordinator::Scheduler::JobEnded> end;
  };

  Simulation(std::uint32_t seed, std::uint32_t min_workers, Duration checkpoint_interval);

  std::uint32_t Below(std::size_t bound) { return static_cast<std::uint32_t>(random_() % bound); }
  const std::map<JobId, ModelJob>& jobs() const { return jobs_; }
  const std::map<WorkerId, ModelWorker>& workers() const { return workers_; }
  // The real time that the state machines have taken.
  Duration time_in_control() const { return time_in_control_; }

  void Handle(const coordinator::Control::Event& event);
  void Submit(std::vector<coordinator::StepSpec> steps, bool is_poison = false,
              std::vector<coordinator::StageSpec> later = {});
  void Join(int threads = 1, std::uint64_t incarnation = 0);
  // These four take any worker.
  void Kill();
  void CutOff();
  void Terminate();
  void BreakLink();
  // A task that is waiting runs out of memory.
  void Starve();
  void Restart();
  void Tick();

  // Has some worker take its next steps.
  void Step();
  // Until every job has ended and all is quiet, with a new worker whenever there is none.
  void Settle();

 private:
  std::optional<WorkerId> AnyWorker();
  void Step(WorkerId id);
  void Die(WorkerId id);
  bool RunTask(WorkerId id);
  void TryTransfer(const ModelWorker& first);
  void Hear(WorkerId id, const Said& said);
  void Take(const Delivery& delivery);
  bool IsQuiet() const;

  std::mt19937 random_;
  coordinator::MembershipConfig config_;
  const Duration checkpoint_interval_;
  std::optional<coordinator::Control> control_;
  Instant now_;
  Duration time_in_control_{};
  std::map<WorkerId, ModelWorker> workers_;
  WorkerId last_worker_{};
  std::map<JobId, ModelJob> jobs_;
  std::map<std::pair<Epoch, std::uint64_t>, std::vector<WorkerId>> parties_;  // Of open transfers.
  std::vector<std::pair<WorkerId, Said>> echoes_;
};

}  // namespace edgewise::test
