#include "algorithms/betweenness/replica.h"

#include <bit>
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
        tape_(csr_),
        flows_(csr_.arc_count()),
        is_touched_(csr_.vertex_count()) {}

  void Run(TaskShare task, FixedSums& sums, const std::stop_token& stop) override {
    const std::uint32_t end = ShareBegin(core_.batch_count(), task.index + 1, task.count);
    for (std::uint32_t i = ShareBegin(core_.batch_count(), task.index, task.count); i < end; ++i) {
      if (stop.stop_requested()) Fail(ErrorCode::kCancelled, "the task was stopped");
      RunBatch(core_.batch(i));
      if (core_.credit == Credit::kAllVertices) CreditLastVertices(core_.batch(i), sums);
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

  // The flow out of a vertex lacks the paths that end there, one for each other source that
  // arrives. Endpoints are credited here only if nothing was folded, so each mass is 1.
  void CreditLastVertices(Batch batch, FixedSums& sums) const {
    for (const VertexId v : tape_.reached()) {
      const bool is_source = v >= batch.first && v < batch.first + batch.size;
      sums.AddWhole(core_.original[v], std::popcount(tape_.arrived()[v]) - (is_source ? 1 : 0));
    }
  }

  void MoveFlowsTo(FixedSums& sums) {
    const bool by_edge = core_.credit == Credit::kEdges;
    for (const VertexId v : touched_) {
      is_touched_[v] = 0;
      for (const ArcId arc : csr_.arcs(v)) {
        sums.Add(by_edge ? csr_.edge[arc] : core_.original[v], std::exchange(flows_[arc], 0));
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
  std::vector<double> flows_;      // By arc.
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
