#include "algorithms/betweenness/replica.h"

#include <utility>
#include <vector>

#include "algorithms/betweenness/reach.h"
#include "algorithms/betweenness/replay.h"
#include "algorithms/lanes/search.h"
#include "common/errors.h"
#include "graph/partition.h"

namespace edgewise::betweenness {
namespace {

// Floating point ends with the batch: its flows go straight into the fixed-point sums.
class Runner final : public TaskRunner {
 public:
  explicit Runner(const Prepared& prepared)
      : prepared_(prepared),
        core_(prepared.core),
        search_(NewSearch(core_.graph, core_.width)),
        replay_(NewSimdReplay(core_)),
        tape_(core_.graph.csr) {}

  void Run(TaskShare task, FixedSums& sums, const std::stop_token& stop) override {
    const std::uint32_t end = ShareBegin(core_.batch_count(), task.index + 1, task.count);
    for (std::uint32_t i = ShareBegin(core_.batch_count(), task.index, task.count); i < end; ++i) {
      if (stop.stop_requested()) Fail(ErrorCode::kCancelled, "the task was stopped");
      const Batch batch = core_.batch(i);
      FindFlows(batch);
      CreditFlows(sums);
      CountReach(prepared_, batch, tape_, sums);
    }
  }

 private:
  void FindFlows(Batch batch) {
    search_->Run(batch, tape_);
    flows_.resize(tape_.arcs().size());
    if (replay_->Run(batch, tape_, flows_)) return;
    if (!wide_replay_) wide_replay_ = NewWideReplay(core_);
    wide_replay_->Run(batch, tape_, flows_);
  }

  // What passes through a vertex is what flows out of it.
  void CreditFlows(FixedSums& sums) const {
    const Csr& csr = core_.graph.csr;
    const bool by_edge = core_.credit == Credit::kEdges;
    for (std::size_t i = 0; const Tape::Step step : tape_.arcs()) {
      sums.Add(by_edge ? csr.edge[step.arc] : core_.original[csr.tail[step.arc]], flows_[i++]);
    }
  }

  const Prepared& prepared_;
  const Core& core_;
  std::unique_ptr<Search> search_;
  std::unique_ptr<Replay> replay_;
  std::unique_ptr<Replay> wide_replay_;  // Made when first needed.
  Tape tape_;
  std::vector<double> flows_;  // For each of the tape's arcs.
};

class BetweennessReplica final : public Replica {
 public:
  explicit BetweennessReplica(Prepared prepared) : prepared_(std::move(prepared)) {}

  std::size_t sum_count() const override { return prepared_.row_count + ReachSumCount(prepared_); }

  std::unique_ptr<TaskRunner> NewRunner() const override {
    return std::make_unique<Runner>(prepared_);
  }

  std::vector<double> Finish(FixedSums sums) const override {
    prepared_.folding.AddTreePaths(OutsideMasses(prepared_, sums), prepared_.core.credit, sums);
    return prepared_.scale.Apply(sums, prepared_.row_count);
  }

 private:
  const Prepared prepared_;
};

}  // namespace

std::unique_ptr<Replica> NewReplica(Prepared prepared) {
  return std::make_unique<BetweennessReplica>(std::move(prepared));
}

}  // namespace edgewise::betweenness
