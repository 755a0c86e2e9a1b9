// The algorithms other than betweenness, written straight from their definitions.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "algorithms/settings.h"
#include "tests/support/graphs.h"

namespace edgewise::test {

// A random graph and settings for an algorithm, with the values that it must give.
struct PlainTrial {
  graph::EdgeList graph;
  algorithms::Settings settings;
  std::vector<double> expected;
};

// Eight seeds in a row have each kind of weights, directed and not. Some have weights of 0.
PlainTrial NewPlainTrial(const std::string& algorithm, std::uint32_t seed);

inline std::vector<std::string> PartitionedAlgorithms() {
  return {"bfs", "sssp", "pagerank", "components", "label-propagation", "clustering"};
}

}  // namespace edgewise::test
