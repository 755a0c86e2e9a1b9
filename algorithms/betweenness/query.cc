#include "algorithms/betweenness/query.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "algorithms/betweenness/reach.h"
#include "algorithms/betweenness/replay.h"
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
        row_of_(core_.credit == Credit::kEdges ? built.graph.original_edge : core_.original),
        search_(NewSearch(built.graph, core_.width)),
        flows_(row_of_.size()) {}

  void Run(std::span<const TaskShare> tasks, FixedSums& sums,
           const std::stop_token& stop) override {
    for (const TaskShare& task : tasks) RunTask(task, sums, stop);
  }

 private:
  // A batch that touches less than one flow in so many is not worth a look at all of them.
  static constexpr std::size_t kSparse = 8;

  void RunTask(const TaskShare& task, FixedSums& sums, const std::stop_token& stop) {
    bool is_dense = false;
    for (const Batch batch : core_.BatchesOf({&task, 1})) {
      search_->Run(batch, tape_, stop);
      AddFlows(batch, stop);
      CountReach(prepared_, batch, tape_, sums);
      const std::span<const std::uint32_t> touched =
          core_.credit == Credit::kEdges ? std::span(tape_.edge).first(tape_.step_count)
                                         : tape_.reached;
      is_dense |= touched.size() > flows_.size() / kSparse;
      if (!is_dense) Settle(touched, sums);
    }
    if (is_dense) SettleAll(sums);
  }

  void Settle(std::span<const std::uint32_t> some, FixedSums& sums) {
    for (const std::uint32_t i : some) sums.Add(row_of_[i], std::exchange(flows_[i], 0));
  }

  // Picks out those that are not 0 without a branch.
  void SettleAll(FixedSums& sums) {
    std::array<std::uint32_t, 256> some{};
    for (std::uint32_t i = 0; i < flows_.size();) {
      std::size_t count = 0;
      for (const std::size_t end = std::min(i + some.size(), flows_.size()); i < end; ++i) {
        some[count] = i;
        count += flows_[i] > 0;
      }
      Settle(std::span(some).first(count), sums);
    }
  }

  // In the narrowest numbers that have held all path counts so far. Only one replay has its rows
  // at a time, and the widest is so slow that making them anew costs little beside it.
  void AddFlows(Batch batch, const std::stop_token& stop) {
    do {
      if (!replay_) replay_ = is_short_ ? NewShortReplay(core_) : NewDoubleReplay(core_);
      if (replay_->Run(batch, tape_, flows_, stop)) return;
      replay_.reset();
    } while (std::exchange(is_short_, false));
    NewWideReplay(core_)->Run(batch, tape_, flows_, stop);
  }

  const Prepared& prepared_;
  const Core& core_;
  const std::span<const std::uint32_t> row_of_;  // By flow.
  std::unique_ptr<Search> search_;
  std::unique_ptr<Replay> replay_;
  bool is_short_ = true;
  Tape tape_;
  std::vector<double> flows_;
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
  Built built{std::move(preparation.prepared), BuildLaneGraph(preparation.edges)};
  if (built.prepared.core.width > 1) UseRowsIfDeep(built.graph, preparation.edges.directed);
  return std::make_unique<CpuQuery>(std::move(built));
}

}  // namespace edgewise::algorithms::betweenness
