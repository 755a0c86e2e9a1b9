// A stage starts from the partitions of its graph: loaded, and for a subgraph, sifted where they
// lie.
//
//   on the root   run on all of them
//   batches       prepare them, ask the question, compute in many tasks, and finish
//   rounds        make them into shards, run rounds on those, and deliver the values
#include <fmt/format.h>

#include <utility>

#include "coordinator/planner/plan.h"

namespace edgewise::coordinator {
namespace {

class Splitter {
 public:
  Splitter(const StageSpec& stage, std::uint32_t partitions)
      : stage_(stage), partitions_(partitions) {}

  Plan TakePlan() && {
    plan_.last = AddAll();
    return std::move(plan_);
  }

 private:
  using enum protocol::Function;

  TaskId AddAll() {
    switch (stage_.kind) {
      case StageKind::kOnRoot: return plan_.Add({.function = kRun, .inputs = AddPartitions()});
      case StageKind::kBatches: return AddBatches();
      case StageKind::kRounds: return AddRounds();
      case StageKind::kDecision: break;
    }
    return plan_.Add({.function = kDeliver});
  }

  // The sizes keep one part of a key from running into the next.
  Value OfSubgraph(const std::string& key, std::string slot = "") const {
    const std::string& subgraph = stage_.subgraph_key;
    return {stage_.graph, fmt::format("{}:{}{}", subgraph.size(), subgraph, key), std::move(slot)};
  }

  std::string KeptWithGraph(const std::string& what) const {
    return fmt::format("{} of graph {}", what, Raw(stage_.graph));
  }

  TaskIds AddPartitions() {
    TaskIds partitions;
    for (std::uint32_t i = 0; i < partitions_; ++i) {
      const std::string key = fmt::format("partition {}", i);
      TaskId id = plan_.Add({.function = kLoad,
                             .index = i,
                             .count = partitions_,
                             .value = Value{stage_.graph, key, KeptWithGraph(key)}});
      if (!stage_.subgraph_key.empty())
        id = plan_.Add({kSelect, i, partitions_, {id}, {}, {}, OfSubgraph(key)});
      partitions.push_back(id);
    }
    return partitions;
  }

  TaskId AddBatches() {
    const std::string key = fmt::format("{}:{}", stage_.replica_key.size(), stage_.replica_key);
    const TaskId prepare = plan_.Add({.function = kPrepare,
                                      .inputs = AddPartitions(),
                                      .value = OfSubgraph("replica " + key, "replica")});
    const TaskId ask = plan_.Add({.function = kAsk,
                                  .inputs = {prepare},
                                  .value = OfSubgraph("query " + key + stage_.query_key, "query")});
    const std::uint32_t count = stage_.estimate.task_count;
    Task finish{.function = kFinish, .inputs = {ask}};
    if (count > 0) finish.after = {plan_.Add({kCompute, 0, count, {ask}})};
    return plan_.Add(std::move(finish));
  }

  TaskId AddRounds() {
    const std::string slot =
        stage_.subgraph_key.empty() ? KeptWithGraph("shards") : "shards of a subgraph";
    const TaskId shard = plan_.Add(
        {.function = kShard, .inputs = AddPartitions(), .value = OfSubgraph("shards", slot)});
    const TaskId brief = plan_.Add({.function = kBrief});
    const TaskId rounds = plan_.Add({.function = kRounds, .inputs = {shard, brief}});
    return plan_.Add({.function = kDeliver, .after = {rounds}});
  }

  const StageSpec& stage_;
  const std::uint32_t partitions_;
  Plan plan_;
};

}  // namespace

std::uint32_t StageSpec::WorkCount(std::uint32_t workers) const {
  if (kind == StageKind::kDecision) return 0;
  return kind == StageKind::kRounds ? workers : estimate.task_count;
}

Plan Split(const StageSpec& stage, std::uint32_t partitions) {
  return Splitter(stage, partitions).TakePlan();
}

}  // namespace edgewise::coordinator
