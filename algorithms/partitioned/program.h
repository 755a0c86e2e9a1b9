// What a partitioned algorithm is to the framework: rounds, which all workers run together.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <stop_token>
#include <tuple>
#include <vector>

#include "algorithms/algorithm.h"
#include "algorithms/partitioned/shard.h"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms {

// All ranks agree on whether they are done.
struct Progress {
  bool is_done = false;
  double estimate = 0;  // From 0 to 1.
};

class Rounds {
 public:
  virtual ~Rounds() = default;

  // Should take no more than a few passes over the shard: nothing can cut it short.
  virtual Progress Round() = 0;
};

// Where a program stands between two rounds, in terms that suit any number of ranks.
struct Snapshot {
  // Both types are trivially copyable, and have no padding.
  template <typename Shared, typename Item>
  static Snapshot Of(const Shared& shared, const std::vector<Item>& by_vertex) {
    const std::span<const std::byte> bytes = std::as_bytes(std::span(by_vertex));
    return {Pack(shared), {bytes.begin(), bytes.end()}};
  }

  template <typename Item>
  std::vector<Item> ByVertex() const {
    std::vector<Item> items(by_vertex.size() / sizeof(Item));
    std::ranges::copy(by_vertex, std::as_writable_bytes(std::span(items)).begin());
    return items;
  }

  Bytes shared;     // The same on all ranks. Empty if there is no snapshot.
  Bytes by_vertex;  // A program sees those of its own vertices.

  static auto Fields(auto& self) { return std::tie(self.shared, self.by_vertex); }
};

class Program : public Rounds {
 public:
  // Until it is done. All ranks call it together, and then go on.
  virtual Snapshot Save() = 0;
  // Before the first round. It must then come to the same values as if it had never stopped.
  virtual void Restore(const Snapshot& snapshot) = 0;
  // Once it is done: this rank's rows, which are mostly one for each own vertex. It must not talk
  // to its peers, and may refuse.
  virtual Columns Values() const = 0;
  // The figures of its summary, if it has one. All ranks know them.
  virtual std::vector<double> Figures() const { return {}; }

 private:
  friend class RoundLoop;

  // On a GPU's pool, so that each round has the memory of the last. It ends after the arrays do.
  std::shared_ptr<void> lease_;
};

// Adds the summary, if there are any figures.
Tables WithFigures(Columns values, const std::vector<double>& figures);

// What every worker is told of a partitioned stage.
struct ProgramInput {
  Settings settings;
  std::vector<Index> id_order;  // If the plan wants it, by vertex: its place when ids are sorted.
  Snapshot checkpoint;          // Of all vertices.

  static auto Fields(auto& self) { return std::tie(self.settings, self.id_order, self.checkpoint); }
};

// The plan's `start`, for a program that is made from those two arguments.
template <typename Made>
std::unique_ptr<Program> Start(const Shard& shard, const ProgramInput& input) {
  return std::make_unique<Made>(shard, input);
}

// Turns the workers' partitions, which are runs of the edge list, into their shards.
class ShardBuilder : public Rounds {
 public:
  // Once it is done.
  virtual Shard TakeShard() = 0;
};

std::unique_ptr<ShardBuilder> NewShardBuilder(OnHost, const Peers& peers, EdgeList partition);
std::unique_ptr<ShardBuilder> NewShardBuilder(OnCuda, const Peers& peers, EdgeList partition);

// For a program that keeps this many bytes for each vertex and for each arc. Raise its version with
// any change to what its snapshot means.
PlanEstimate PartitionedEstimate(const GraphInfo& graph, int version, std::uint64_t vertex_bytes,
                                 std::uint64_t arc_bytes = 0);

}  // namespace edgewise::algorithms
