// From the steps of a job to tasks on workers, in pure passes.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "algorithms/memory_need.h"
#include "common/bytes.h"
#include "common/ids.h"
#include "coordinator/rank_table.h"

namespace edgewise {

// All that planning and scheduling know of a step that runs an algorithm on a stored graph, or
// on a subgraph of it.
struct StepSpec {
  std::string name;
  std::string algorithm;
  GraphId graph{};
  Bytes settings;
  std::uint32_t task_count = 1;
  std::string plan;  // The version of the outline.
  MemoryNeed memory;
  bool is_partitioned = false;
  std::string subgraph;              // Its name in the job, or nothing.
  std::vector<std::uint32_t> after;  // The earlier steps whose tables choose that subgraph.
};

// The table of a step, or its highest rows.
struct RowsOfStep {
  std::uint32_t step = 0;
  std::optional<std::uint64_t> top;

  bool operator==(const RowsOfStep&) const = default;
};

struct JobOutput {
  std::string name;
  RowsOfStep rows;

  bool operator==(const JobOutput&) const = default;
};

// In the order that they happen.
enum class TaskKind : std::uint8_t {
  kLoad,
  kSelect,
  kGather,
  kPrepare,
  kBroadcast,
  kShard,
  kBrief,
  kCompute,
  kRounds,
  kReduce,
  kCollect,
  kCheckpoint,  // Never planned: the scheduler adds it, after a reduce of its own.
  kFinish
};

// Whether it uses the communicator, and so has a place in the epoch's sequence.
constexpr bool IsTransfer(TaskKind kind) {
  using enum TaskKind;
  return kind == kGather || kind == kBroadcast || kind == kShard || kind == kRounds ||
         kind == kReduce || kind == kCollect;
}

// Whether there is one of its kind for each partition, on the worker that holds that.
constexpr bool IsByPartition(TaskKind kind) {
  return kind == TaskKind::kLoad || kind == TaskKind::kSelect || kind == TaskKind::kBrief;
}

// Whether later jobs may want its output. All other data goes after its last use.
inline bool IsWorthKeeping(TaskKind kind, const StepSpec& step) {
  return kind == TaskKind::kLoad ||
         (step.subgraph.empty() && (kind == TaskKind::kBroadcast || kind == TaskKind::kShard));
}

constexpr std::string_view NameOf(TaskKind kind) {
  switch (kind) {
    case TaskKind::kLoad: return "load";
    case TaskKind::kSelect: return "select";
    case TaskKind::kGather: return "gather";
    case TaskKind::kPrepare: return "prepare";
    case TaskKind::kBroadcast: return "broadcast";
    case TaskKind::kShard: return "shard";
    case TaskKind::kBrief: return "brief";
    case TaskKind::kCompute:
    case TaskKind::kRounds: return "compute";
    case TaskKind::kReduce: return "reduce";
    case TaskKind::kCollect: return "collect";
    case TaskKind::kCheckpoint: return "checkpoint";
    case TaskKind::kFinish: break;
  }
  return "finish";
}

struct AnyWorker {
  bool operator==(const AnyWorker&) const = default;
};
struct EveryWorker {
  bool operator==(const EveryWorker&) const = default;
};
// Where a task runs. A gather's site is its destination.
using Site = std::variant<AnyWorker, Rank, EveryWorker>;

struct Task {
  TaskKind kind{};
  std::uint32_t step = 0;
  // Which of the `count` partitions, or compute tasks, of the step. For a task that runs in
  // stretches, the scheduler counts those here.
  std::uint32_t index = 0;
  std::uint32_t count = 1;
  std::vector<TaskId> inputs;
  Site site;
  std::vector<TaskId> after;  // It waits for these too, but takes no data from them.
};

struct Plan {
  std::vector<Task> tasks;

  std::uint32_t size() const { return static_cast<std::uint32_t>(tasks.size()); }
  const Task& operator[](TaskId id) const { return tasks[Raw(id)]; }
  TaskId Add(Task task) {
    tasks.push_back(std::move(task));
    return TaskId{size() - 1};
  }
};

// Cuts each step into tasks that name no rank. Steps on one graph share its partitions, and
// its shards.
Plan Split(std::span<const StepSpec> steps, std::uint32_t partitions);

// Pins the tasks that must sit with a partition or on the root.
void Place(Plan& plan, const RankTable& ranks);

// Puts a transfer on every edge that crosses workers. Transfers come last, so other ids stay.
void Cut(Plan& plan);

inline Plan PlanJob(std::span<const StepSpec> steps, const RankTable& ranks) {
  Plan plan = Split(steps, ranks.size());
  Place(plan, ranks);
  Cut(plan);
  return plan;
}

}  // namespace edgewise
