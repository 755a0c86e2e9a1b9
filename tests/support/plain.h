// Random trials of the algorithms other than betweenness, against definitions.h.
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
  std::vector<double> expected;  // Row by row.
};

// Eight seeds in a row have each kind of weights, directed and not. Some have weights of 0.
graph::EdgeList NewTrialGraph(std::mt19937& random, std::uint32_t seed);
PlainTrial NewPlainTrial(const std::string& algorithm, std::uint32_t seed);
// Likewise, on RandomGreatHubs.
PlainTrial NewHubTrial(const std::string& algorithm, std::uint32_t seed);

// Those that have snapshots.
inline std::vector<std::string> PartitionedAlgorithms() {
  return {"bfs",
          "sssp",
          "pagerank",
          "components",
          "strong-components",
          "label-propagation",
          "core-number",
          "triangles",
          "clustering",
          "eigenvector",
          "katz",
          "hits"};
}

}  // namespace edgewise::test
