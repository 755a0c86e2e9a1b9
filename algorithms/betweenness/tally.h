// Where the flows of a thread's replays wait, in doubles, until they go into the fixed-point sums.
#pragma once

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "algorithms/betweenness/replay.h"
#include "algorithms/fixed_sums.h"

namespace edgewise::algorithms::betweenness {

// Flows are by edge or by vertex, as the lanes number those. Each Settle adds to the sum of its
// row, counted from `first`, and leaves the flow at 0.
class Tally {
 public:
  // `row_of` is by flow, and outlives it.
  Tally(Credit credit, std::span<const std::uint32_t> row_of)
      : is_by_edge_(credit == Credit::kEdges), row_of_(row_of), flows_(row_of.size()) {}

  Flows flows() { return is_by_edge_ ? Flows{.by_edge = flows_} : Flows{.by_vertex = flows_}; }

  // Whether a replay of this tape touches so many flows that it is worth a look at all of them.
  bool IsDense(const Tape& tape) const { return TouchedBy(tape).size() > flows_.size() / kSparse; }

  void Settle(const Tape& tape, FixedSums& sums, std::size_t first = 0) {
    SettleThese(TouchedBy(tape), sums, first);
  }

  // Picks out those that are not 0 without a branch.
  void SettleAll(FixedSums& sums, std::size_t first = 0) {
    std::array<std::uint32_t, 256> some{};
    for (std::uint32_t i = 0; i < flows_.size();) {
      std::size_t count = 0;
      for (const std::size_t end = std::min(i + some.size(), flows_.size()); i < end; ++i) {
        some[count] = i;
        count += flows_[i] > 0;
      }
      SettleThese(std::span(some).first(count), sums, first);
    }
  }

 private:
  static constexpr std::size_t kSparse = 8;

  std::span<const std::uint32_t> TouchedBy(const Tape& tape) const {
    return is_by_edge_ ? std::span(tape.edge).first(tape.step_count) : tape.reached;
  }

  void SettleThese(std::span<const std::uint32_t> some, FixedSums& sums, std::size_t first) {
    for (const std::uint32_t i : some) sums.Add(first + row_of_[i], std::exchange(flows_[i], 0));
  }

  const bool is_by_edge_;
  const std::span<const std::uint32_t> row_of_;
  std::vector<double> flows_;
};

}  // namespace edgewise::algorithms::betweenness
