// What an algorithm declares about itself. The CLI's flags, the checks of options, the task graph
// and the result's columns all come from this; nothing outside its folder names an algorithm.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <stop_token>
#include <string>
#include <variant>
#include <vector>

#include "algorithms/fixed_sums.h"
#include "algorithms/memory_need.h"
#include "algorithms/settings.h"
#include "algorithms/system.h"
#include "common/bytes.h"
#include "device/device.h"
#include "edgewise/algorithm.h"
#include "graph/edge_list.h"

namespace edgewise {

// Task `index` of the `count` that a step was split into.
struct TaskShare {
  std::uint32_t index = 0;
  std::uint32_t count = 1;
};

// One thread's working memory for the tasks of one replica.
class TaskRunner {
 public:
  virtual ~TaskRunner() = default;

  // Adds the shares of these tasks to `sums`. Each is the same bits on any worker of one kind,
  // whatever runs before it or with it.
  // After it has thrown, or was stopped, neither the runner nor the sums are of any use.
  virtual void Run(std::span<const TaskShare> tasks, FixedSums& sums,
                   const std::stop_token& stop) = 0;
};

// A prepared graph, as every worker holds it. Threads share it.
class Replica {
 public:
  virtual ~Replica() = default;

  virtual std::size_t sum_count() const = 0;
  // The runner must not outlive the replica.
  virtual std::unique_ptr<TaskRunner> NewRunner() const = 0;
  // From the sums of all tasks to a number for each row.
  virtual std::vector<double> Finish(FixedSums sums) const = 0;
};

// What follows from sizes and settings alone, so that a job can be planned before any of it has
// run. It must hold for any subgraph too.
struct Outline {
  std::uint32_t task_count = 1;  // Of a batched plan. No result may depend on it.
  // Changes whenever the sums of a task could. A checkpoint under another is of no use.
  std::string version;
  MemoryNeed memory;
};

// Prepare once on the root, broadcast, run tasks anywhere, and reduce their sums to the root.
struct BatchedPlan {
  // What is prepared lies in the memory of the device, and any other of its kind can open a copy.
  // The device must outlive the replica.
  std::function<Buffer(const EdgeList&, const Settings&, Device&, const std::stop_token&)> prepare;
  std::function<std::unique_ptr<Replica>(const Buffer& prepared, Device&)> open;
};

struct Briefing;
class Program;
struct Shard;

// Every worker runs a program on its own shard of the graph; see partitioned/program.h.
struct PartitionedPlan {
  // All ranks call it together.
  std::function<std::unique_ptr<Program>(const Shard&, const Briefing&)> start;
  bool wants_id_order = false;
};

enum class RowKind : std::uint8_t { kEdges, kVertices };

enum class ValueKind : std::uint8_t {
  kNumbers,   // NaN stands for none.
  kVertices,  // Users see their ids.
};

// What an algorithm makes of the weights of a graph that has them.
enum class WeightUse : std::uint8_t {
  kLengths,    // Of repeated rows, only the lightest matters.
  kStrengths,  // Repeated rows may be meant to add up, so the user must say.
  kNone,
};

struct Algorithm {
  std::string name;
  std::string summary;
  RowKind rows = RowKind::kVertices;
  std::string column;
  ValueKind values = ValueKind::kNumbers;
  WeightUse weights = WeightUse::kLengths;
  std::vector<OptionSpec> options;
  // Throws if the settings make no sense.
  std::function<Outline(const GraphInfo&, const Settings&)> outline;
  std::variant<BatchedPlan, PartitionedPlan> plan;
  // Optional. Throws if the algorithm cannot take this graph. For a stored graph it runs before the
  // job is accepted, and for a subgraph before it is prepared.
  std::function<void(const EdgeList&)> check_graph;
  // Optional; see self_test.h. Throws unless the device gets small graphs right.
  std::function<void(Device&)> self_test;

  AlgorithmInfo Info() const;
};

}  // namespace edgewise
