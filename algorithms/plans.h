// The four ways in which an algorithm can run. The first three are one stage each; the last decides
// on one stage after another.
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
#include "algorithms/settings.h"
#include "algorithms/vocabulary.h"
#include "common/columns.h"
#include "graph/selection.h"

namespace edgewise::algorithms {

// On the root, with the whole graph.
struct RootPlan {
  std::function<Tables(const EdgeList&, const Settings&, const std::stop_token&)> run;
};

// Has a batched plan count every pair by the lanes, as the first release did. No user sets it: a
// step gets it to go on from a checkpoint whose tasks were of that kind.
inline constexpr Option<OptionType::kFlag> kFirstPlan({.name = "first-plan"});

inline Settings OnTheFirstPlan(Settings settings) {
  settings.entries.push_back({std::string(kFirstPlan.name), true});
  return settings;
}

// Task `index` of the `count` that a stage was split into.
struct TaskShare {
  std::uint32_t index = 0;
  std::uint32_t count = 1;
};

// One thread's working memory for the tasks of one query.
class TaskRunner {
 public:
  virtual ~TaskRunner() = default;

  // Adds the shares of these tasks to `sums`. Each is the same bits on any worker of one kind,
  // whatever runs before it or with it.
  // After it has thrown, or was stopped, neither the runner nor the sums are of any use.
  virtual void Run(std::span<const TaskShare> tasks, FixedSums& sums,
                   const std::stop_token& stop) = 0;

  // A runner on a GPU keeps the shares there instead, until this adds them.
  virtual void Flush(FixedSums& /*sums*/) {}

  void RunAndFlush(std::span<const TaskShare> tasks, FixedSums& sums) {
    Run(tasks, sums, {});
    Flush(sums);
  }
};

// A prepared graph, as every worker holds it. What it has is between a plan's `open` and `ask`.
class Replica {
 public:
  virtual ~Replica() = default;
};

// A replica with the settings of one run. Threads share it.
class Query {
 public:
  virtual ~Query() = default;

  virtual std::size_t sum_count() const = 0;
  // Whether its tasks run on a GPU. Else they run on the worker's cores, whatever its device.
  virtual bool is_on_gpu() const { return false; }
  // The runner must not outlive the query.
  virtual std::unique_ptr<TaskRunner> NewRunner() const = 0;
  // From the sums of all tasks.
  virtual Tables Finish(FixedSums sums) const = 0;
};

// Prepare on the root and broadcast, unless the workers still have the replica. Then each asks it
// the question, tasks run anywhere, and their sums are reduced to the root.
struct BatchedPlan {
  // Algorithms that give the same name share a replica.
  std::string replica;
  // The options that `prepare` is told. A run that differs only in others reuses its work.
  std::vector<OptionSpec> shaped_by;
  // What is prepared lies in the memory of the device, and any other of its kind can open a copy.
  // The device must outlive all that is made on it.
  std::function<Buffer(EdgeList, const Settings&, Device&, const std::stop_token&)> prepare;
  std::function<std::unique_ptr<Replica>(const Buffer& prepared, Device&)> open;
  std::function<std::unique_ptr<Query>(const std::shared_ptr<const Replica>&, const Settings&,
                                       Device&, const std::stop_token&)>
      ask;

  Settings ShapeOf(Settings settings) const;
};

struct ProgramInput;
class Program;
struct Shard;

// Every worker runs a program on its own shard of the graph; see partitioned/program.h.
struct PartitionedPlan {
  // All ranks call it together.
  std::function<std::unique_ptr<Program>(const Shard&, const ProgramInput&)> start;
  bool wants_id_order = false;
};

// A run of another algorithm, or of one of an algorithm's own parts.
struct Stage {
  std::string algorithm;
  Settings settings;
  // Null for the whole graph. The settings and the result number vertices and edges as this does.
  std::shared_ptr<const graph::Selection> subgraph;
  double progress = 0;  // Of the algorithm that asks for it, once it is done. From 0 to 1.
};

using Decision = std::variant<Stage, Tables>;

// The coordinator decides, from a small state and what the last stage gave.
struct StagedPlan {
  // At first the state is empty, and `last` is null.
  std::function<Decision(const EdgeList&, const Settings&, Bytes& state, const Tables* last)>
      decide;
};

// The plan of a struct that lists its Fields, which are its checkpoint, and has these:
//
//   Decision Start(const EdgeList&, const Settings&);
//   Decision Advance(const EdgeList&, const Settings&, const Tables& last);
template <typename Driver>
StagedPlan DrivenBy() {
  return {[](const EdgeList& graph, const Settings& settings, Bytes& state, const Tables* last) {
    Driver driver = last != nullptr ? Unpack<Driver>(state) : Driver();
    Decision next =
        last != nullptr ? driver.Advance(graph, settings, *last) : driver.Start(graph, settings);
    state = Pack(driver);
    return next;
  }};
}

}  // namespace edgewise::algorithms
