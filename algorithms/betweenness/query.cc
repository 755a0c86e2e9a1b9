#include "algorithms/betweenness/query.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "algorithms/betweenness/one_way.h"
#include "algorithms/betweenness/reach.h"
#include "algorithms/betweenness/replay.h"
#include "algorithms/betweenness/tally.h"
#include "algorithms/lanes/search.h"
#include "common/errors.h"

namespace edgewise::algorithms::betweenness {
namespace {

struct Built {
  Prepared prepared;
  LaneGraph graph;
};

// Floating point ends with the task: its flows go into the fixed-point sums.
class CpuRunner final : public TaskRunner {
 public:
  explicit CpuRunner(const Built& built)
      : prepared_(built.prepared),
        core_(built.prepared.core),
        search_(NewSearch(built.graph, core_.width)),
        one_way_(core_.searched_as.empty() ? nullptr : std::make_unique<OneWay>(core_)),
        replayer_({core_.mass.size(), core_.width}),
        tally_(core_.credit,
               core_.credit == Credit::kEdges ? built.graph.original_edge : core_.original),
        arriving_(prepared_.folding.directed ? core_.mass.size() : 0) {}

  void Run(std::span<const TaskShare> tasks, FixedSums& sums,
           const std::stop_token& stop) override {
    for (const TaskShare& task : tasks) RunTask(task, sums, stop);
  }

 private:
  void RunTask(const TaskShare& task, FixedSums& sums, const std::stop_token& stop) {
    bool is_dense = false;
    for (const Batch batch : core_.BatchesOf({&task, 1})) {
      search_->Run(batch, tape_, stop);
      if (one_way_) one_way_->Trim(batch, tape_);
      replayer_.Run(batch, tape_, one_way_ ? one_way_->mass() : core_.mass, tally_.flows(), stop);
      if (prepared_.folding.directed) NoteReach(batch, sums);
      is_dense |= tally_.IsDense(tape_);
      if (!is_dense) tally_.Settle(tape_, sums);
    }
    if (is_dense) tally_.SettleAll(sums);
  }

  void NoteReach(Batch batch, FixedSums& sums) {
    const auto targets = CountReach(core_.mass, batch, tape_, arriving_);
    for (const VertexId v : tape_.reached)
      sums.AddWhole(SourcesSum(prepared_.row_count, v), std::exchange(arriving_[v], 0));
    for (std::uint32_t lane = 0; lane < batch.size; ++lane)
      sums.AddWhole(TargetsSum(prepared_.row_count, batch.first + lane), targets[lane]);
  }

  const Prepared& prepared_;
  const Core& core_;
  std::unique_ptr<Search> search_;
  std::unique_ptr<OneWay> one_way_;
  Replayer replayer_;
  Tape tape_;
  Tally tally_;
  std::vector<std::uint32_t> arriving_;  // By vertex; 0 between batches.
};

class CpuQuery final : public Query {
 public:
  explicit CpuQuery(Built built) : built_(std::move(built)) {}

  std::size_t sum_count() const override { return built_.prepared.sum_count(); }
  std::unique_ptr<TaskRunner> NewRunner() const override {
    return std::make_unique<CpuRunner>(built_);
  }
  Tables Finish(FixedSums sums) const override { return built_.prepared.Finish(std::move(sums)); }

 private:
  const Built built_;
};

}  // namespace

std::unique_ptr<Query> QueryOnCpu(Preparation preparation) {
  LaneGraph& graph = preparation.ArcsOnHost();
  if (!graph.has_rows && preparation.prepared.core.width == kMaxLanes) SetSinksApart(graph);
  return std::make_unique<CpuQuery>(Built{std::move(preparation.prepared), std::move(graph)});
}

}  // namespace edgewise::algorithms::betweenness
