#include "algorithms/betweenness/replica.h"

#include <utility>
#include <vector>

#include "algorithms/betweenness/replay.h"
#include "algorithms/lanes/search.h"
#include "common/errors.h"
#include "graph/partition.h"

namespace edgewise::betweenness {
namespace {

// Within a task, flows add up as doubles in a fixed order. Across tasks they add in fixed point.
class Runner final : public TaskRunner {
 public:
  explicit Runner(const Core& core)
      : core_(core),
        csr_(core.graph.csr),
        search_(NewSearch(core.graph, core.width)),
        replay_(NewSimdReplay(core)),
        flows_(core.credit == Credit::kEdges ? csr_.arc_count() : csr_.vertex_count()),
        is_touched_(csr_.vertex_count()) {}

  void Run(TaskShare task, FixedSums& sums, const std::stop_token& stop) override {
    const std::uint32_t end = ShareBegin(core_.batch_count(), task.index + 1, task.count);
    for (std::uint32_t i = ShareBegin(core_.batch_count(), task.index, task.count); i < end; ++i) {
      if (stop.stop_requested()) Fail(ErrorCode::kCancelled, "the task was stopped");
      RunBatch(core_.batch(i));
    }
    MoveFlowsTo(sums);
  }

 private:
  void RunBatch(Batch batch) {
    search_->Run(batch, tape_);
    if (!replay_->Run(batch, tape_, flows_)) {
      if (!wide_replay_) wide_replay_ = NewWideReplay(core_);
      wide_replay_->Run(batch, tape_, flows_);
    }
    for (const VertexId v : tape_.reached()) {
      if (std::exchange(is_touched_[v], 1) == 0) touched_.push_back(v);
    }
  }

  void MoveFlowsTo(FixedSums& sums) {
    for (const VertexId v : touched_) {
      is_touched_[v] = 0;
      if (core_.credit == Credit::kEdges) {
        for (const ArcId arc : csr_.arcs(v))
          sums.Add(csr_.edge[arc], std::exchange(flows_[arc], 0));
      } else {
        sums.Add(core_.original[v], std::exchange(flows_[v], 0));
      }
    }
    touched_.clear();
  }

  const Core& core_;
  const Csr& csr_;
  std::unique_ptr<Search> search_;
  std::unique_ptr<Replay> replay_;
  std::unique_ptr<Replay> wide_replay_;  // Made when first needed.
  Tape tape_;
  std::vector<double> flows_;
  std::vector<VertexId> touched_;  // By this task, so that a small component costs little.
  std::vector<std::uint8_t> is_touched_;
};

class BetweennessReplica final : public Replica {
 public:
  explicit BetweennessReplica(Prepared prepared) : prepared_(std::move(prepared)) {}

  std::size_t sum_count() const override { return prepared_.row_count; }

  std::unique_ptr<TaskRunner> NewRunner() const override {
    return std::make_unique<Runner>(prepared_.core);
  }

  std::vector<double> Finish(FixedSums sums) const override {
    for (const auto [row, pairs] : prepared_.known) sums.AddWhole(row, pairs);
    return prepared_.scale.Apply(sums);
  }

 private:
  const Prepared prepared_;
};

}  // namespace

std::unique_ptr<Replica> NewReplica(Prepared prepared) {
  return std::make_unique<BetweennessReplica>(std::move(prepared));
}

}  // namespace edgewise::betweenness
