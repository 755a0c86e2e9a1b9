// A stage of draws. It runs on a worker's cores, whatever its device.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "algorithms/algorithm.h"
#include "algorithms/betweenness/terms.h"
#include "algorithms/betweenness/wide_float.h"
#include "algorithms/estimates/bound.h"
#include "algorithms/estimates/pair_search.h"

namespace edgewise::algorithms::estimates {

// Shares pairs out over the rows that their paths use.
class Sampler {
 public:
  struct Share {
    std::uint32_t row;
    double value;
  };

  // Keeps a reference to the graph, which has two vertices or more.
  Sampler(const TwoWayGraph& graph, RowKind rows, const Settings& settings);

  // The pair that has this number under the seed.
  Edge Pair(std::uint64_t draw) const;
  // X of the rows where it is not 0. They last until the next call.
  std::span<const Share> SharesOf(Edge pair);

  std::uint64_t ticks() const { return search_->ticks; }

 private:
  struct Counts {
    betweenness::WideFloat paths;   // From the source.
    betweenness::WideFloat onward;  // To the target, over all from the source to there.
    bool is_noted = false;
  };

  const betweenness::Credit credit_;
  const std::uint64_t key_;
  const std::unique_ptr<PairSearch> search_;
  std::vector<Counts> counts_;  // By vertex; 0 between pairs.
  std::vector<Share> shares_;
};

// The part of an algorithm with these rows that makes the draws of a stage.
Algorithm SamplingPart(const std::string& owner, RowKind rows);

// The stage that takes the sample to so many draws, each of which costs about this.
Stage DrawUpTo(const std::string& owner, Settings settings, const Sample& sample,
               std::int64_t draws, Ticks each);

// Adds what that gave, and returns what it cost.
Ticks AddDraws(const Tables& drawn, Sample& sample);

}  // namespace edgewise::algorithms::estimates
