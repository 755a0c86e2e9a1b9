#include "graph/generators.h"

#include <random>

namespace edgewise::graph {
namespace {

// The quadrants in reading order have 57, 19, 19 and 5 chances in 100. Those up to each of the
// first three, in 2^32:
constexpr std::uint64_t kOfFirst = (57ULL << 32U) / 100;
constexpr std::uint64_t kOfTwo = (76ULL << 32U) / 100;
constexpr std::uint64_t kOfThree = (95ULL << 32U) / 100;

}  // namespace

void GenerateRmat(int scale, std::uint64_t edge_count, std::uint64_t seed, const EdgeSink& sink) {
  std::mt19937_64 random(seed);
  for (std::uint64_t i = 0; i < edge_count; ++i) {
    Edge edge{0, 0};
    std::uint64_t bits = 0;
    for (int level = 0; level < scale; ++level) {
      bits = level % 2 == 0 ? random() : bits >> 32U;
      const auto draw = static_cast<std::uint32_t>(bits);
      const bool is_lower = draw >= kOfTwo;
      const bool is_right = draw >= (is_lower ? kOfThree : kOfFirst);
      edge = {2 * edge.source + (is_lower ? 1 : 0), 2 * edge.target + (is_right ? 1 : 0)};
    }
    sink(edge);
  }
}

void GenerateGrid(VertexId rows, VertexId columns, const EdgeSink& sink) {
  for (VertexId row = 0, v = 0; row < rows; ++row) {
    for (VertexId column = 0; column < columns; ++column, ++v) {
      if (column + 1 < columns) sink({v, v + 1});
      if (row + 1 < rows) sink({v, v + columns});
    }
  }
}

}  // namespace edgewise::graph
