// What a worker can be ordered to do. Data is named by the coordinator, and lasts until released.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "common/ids.h"

namespace edgewise::protocol {

// In the order that they happen within a stage. To fetch and to deliver is from and to the
// coordinator. A transfer uses the communicator: a worker runs those in order, and never skips one.
enum class Function : std::uint8_t {
  kLoad,       // Fetch partition `index` of `count`.
  kSelect,     // Fetch a mask, and keep what passes it of a partition.
  kSend,       // To `peer`.
  kReceive,    // `bytes` from `peer`.
  kPrepare,    // Fetch the settings, and prepare the graph that the partitions make up.
  kBroadcast,  // `bytes` from the root, which every worker opens as a replica.
  kAsk,        // Fetch the settings, and make a query of a replica.
  kShard,      // Run stretch `index` of turning the partitions into shards.
  kBrief,      // Fetch the input for a program.
  kCompute,    // Add task `index` of `count` to this worker's part of the sums.
  kRounds,     // Run stretch `index` of the program.
  kRun,        // Fetch the settings, run on the whole graph, and deliver the tables.
  kReduce,     // The sums that tasks have finished since the last reduce, to the root.
  kSnapshot,   // Where the program stands, to the root.
  kCollect,    // The program's values, to the root.
  kSave,       // Deliver what was reduced or snapped, for the checkpoint.
  kFinish,     // Fetch the checkpoint, add the last sums, and deliver the tables.
  kDeliver,    // What was collected, if anything.
  kMeasure,    // Time a transfer of the kind `index`, of `bytes` that mean nothing.
};

struct FunctionTraits {
  std::string_view name;
  std::string_view phase;  // What users see its time under.
  bool is_transfer = false;
  bool is_work = false;  // What progress counts, and checkpoints keep.
};

inline constexpr std::array<FunctionTraits, Raw(Function::kMeasure) + 1> kFunctions = {{
    {"load", "load"},
    {"select", "select"},
    {.name = "send", .phase = "gather", .is_transfer = true},
    {.name = "receive", .phase = "gather", .is_transfer = true},
    {"prepare", "prepare"},
    {.name = "broadcast", .phase = "broadcast", .is_transfer = true},
    {"ask", "ask"},
    {.name = "shard", .phase = "shard", .is_transfer = true},
    {"brief", "load"},
    {.name = "compute", .phase = "compute", .is_work = true},
    {.name = "rounds", .phase = "compute", .is_transfer = true, .is_work = true},
    {.name = "run", .phase = "compute", .is_work = true},
    {.name = "reduce", .phase = "reduce", .is_transfer = true},
    {.name = "snapshot", .phase = "checkpoint", .is_transfer = true},
    {.name = "collect", .phase = "collect", .is_transfer = true},
    {"save", "checkpoint"},
    {"finish", "finish"},
    {"deliver", "finish"},
    {.name = "measure", .phase = "measure", .is_transfer = true},
}};

constexpr const FunctionTraits& TraitsOf(Function function) { return kFunctions.at(Raw(function)); }

// What runs the compute tasks of a query. A worker with a GPU has both.
enum class Processor : std::uint8_t { kCores, kGpu };
inline constexpr std::array kProcessors = {Processor::kCores, Processor::kGpu};

// A function that runs in stretches reports how far one has got it. It is ordered again until it is
// done, and only then is its output there.
struct Operation {
  Function function{};
  std::string algorithm;
  std::vector<DataId> inputs;  // Those of the task's that lie on this worker.
  DataId output{};
  DataId state{};  // What the work of the stage adds up in: its sums, or its program.
  std::uint32_t index = 0;
  std::uint32_t count = 1;
  std::uint32_t most_at_once = 1;  // The threads that there is memory for.
  std::uint64_t bytes = 0;
  Rank peer{};
  Processor processor{};

  static auto Fields(auto& self) {
    return std::tie(self.function, self.algorithm, self.inputs, self.output, self.state, self.index,
                    self.count, self.most_at_once, self.bytes, self.peer, self.processor);
  }
};

}  // namespace edgewise::protocol
