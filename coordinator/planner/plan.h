// From a stage to tasks on workers, in pure passes.
#pragma once

#include <absl/container/inlined_vector.h>

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "algorithms/estimate.h"
#include "coordinator/rank_table.h"
#include "protocol/operations.h"

namespace edgewise::coordinator {

enum class StageKind : std::uint8_t {
  kOnRoot,
  kBatches,
  kRounds,
  kDecision,  // Nothing is computed: a staged algorithm has yet to decide on its first.
};

// All that planning and scheduling know of a stage, which runs on a stored graph or on a subgraph.
struct StageSpec {
  StageKind kind = StageKind::kBatches;
  std::string algorithm;
  GraphId graph{};
  std::string subgraph;  // As people know it, or nothing.
  // Where two stages on a graph have equal keys, these things of theirs are equal.
  std::string subgraph_key;
  std::string replica_key;  // On equal subgraphs.
  std::string query_key;    // On equal replicas.
  algorithms::PlanEstimate estimate;
  double progress_before = 0;  // Of its step.
  double progress_after = 1;

  // As users count them: a task that all workers run together counts for each.
  std::uint32_t WorkCount(std::uint32_t workers) const;
};

// A step that runs an algorithm, with the stage that it is at.
struct StepSpec {
  std::string name;
  StageSpec stage;
  std::vector<std::uint32_t> after;  // The earlier steps whose tables choose its subgraph.
};

// Data that other stages may want too. Equal values are equal data.
struct Value {
  GraphId graph{};
  std::string key;
  // Workers keep the last value of each slot for later jobs. Without one, it goes after its use.
  std::string slot;

  auto operator<=>(const Value&) const = default;
};

struct AnyWorker {
  bool operator==(const AnyWorker&) const = default;
};
struct EveryWorker {
  bool operator==(const EveryWorker&) const = default;
};
// Where a task runs. That of a transfer to one rank is its destination.
using Site = std::variant<AnyWorker, Rank, EveryWorker>;

// Such lists are mostly short. In place, each spares the scheduler a cache miss.
using TaskIds = absl::InlinedVector<TaskId, 4>;

// In a plan, a task for any worker is an array: it stands for `count` that differ only in index.
struct Task {
  protocol::Function function{};
  // Which of the `count` partitions, or compute tasks, of the stage. For a task that runs in
  // stretches, the scheduler counts those here.
  std::uint32_t index = 0;
  std::uint32_t count = 1;
  TaskIds inputs;
  TaskIds after;  // It waits for these too, but takes no data from them.
  Site site;
  std::optional<Value> value;  // Of its output.

  const protocol::FunctionTraits& traits() const { return protocol::TraitsOf(function); }
};

// How a stage saves the work that has been started: a transfer, and a task that takes its output.
// The scheduler adds a copy of both for each checkpoint.
struct Saving {
  Task transfer;
  Task delivery;
  TaskId before{};  // This takes the last of the work, and must wait for them.
};

struct Plan {
  std::vector<Task> tasks;
  TaskId last{};  // It delivers the stage's tables.
  std::optional<Saving> saving;

  std::uint32_t size() const { return static_cast<std::uint32_t>(tasks.size()); }
  const Task& operator[](TaskId id) const { return tasks[Raw(id)]; }
  TaskId Add(Task task) {
    tasks.push_back(std::move(task));
    return TaskId{size() - 1};
  }
};

// Cuts a stage into tasks that name no rank.
Plan Split(const StageSpec& stage, std::uint32_t partitions);

// Pins the tasks that must sit with a partition, on the root, or on all workers.
void Place(Plan& plan, const RankTable& ranks);

// Puts a transfer on every edge that crosses workers. Transfers come last, so other ids stay.
void Cut(Plan& plan);

inline Plan PlanStage(const StageSpec& stage, const RankTable& ranks) {
  Plan plan = Split(stage, ranks.size());
  Place(plan, ranks);
  Cut(plan);
  return plan;
}

}  // namespace edgewise::coordinator
