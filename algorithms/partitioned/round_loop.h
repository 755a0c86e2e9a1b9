// Runs the rounds of partitioned stages on one worker.
#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <vector>

#include "algorithms/partitioned/program.h"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms {

// For one thread at a time. All ranks make the same calls.
class RoundLoop {
 public:
  // On a CPU, a round is spread over `threads`. Keeps a reference to the peers.
  RoundLoop(const Peers& peers, int threads);
  ~RoundLoop();

  std::unique_ptr<ShardBuilder> StartShard(EdgeList partition);
  // From the input's checkpoint, if it has one. The shard must outlive the program.
  std::unique_ptr<Program> Start(std::string_view algorithm, const Shard& shard,
                                 const ProgramInput& input);

  // Runs at least one round, and goes on until some rank is past `time` or was stopped. Returns 1
  // when they are done, and else less.
  double RunStretch(Rounds& rounds, Duration time, const std::stop_token& stop);
  Snapshot Save(Program& program);
  Columns ValuesOf(const Program& program);

  // A whole stage, with nothing else to take turns with. Returns the values of the own vertices.
  Tables RunStage(std::string_view algorithm, EdgeList partition, const ProgramInput& input);

 private:
  struct Threads;

  void OnDevice(const std::function<void()>& work);

  const Peers& peers_;
  const std::unique_ptr<Threads> threads_;
};

}  // namespace edgewise::algorithms
