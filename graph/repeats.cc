// One hash table of all edges would miss the cache on every edge, and outweigh the graph. So the
// edges are dealt into buckets by their hash, and each bucket gets a table that stays in the cache.
#include "graph/repeats.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

namespace edgewise {
namespace {

constexpr std::size_t kEdgesPerBucket = 1U << 14U;
constexpr std::size_t kMaxBuckets = 1U << 12U;  // Dealing slows down with more.
constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;

struct Entry {
  Edge ends;
  EdgeId edge = 0;
};

std::uint64_t KeyOf(Edge ends) { return std::uint64_t{ends.source} << 32U | ends.target; }

// The finaliser of SplitMix64.
constexpr std::uint64_t Mix(std::uint64_t x) {
  x = (x ^ x >> 30U) * 0xBF58476D1CE4E5B9;
  x = (x ^ x >> 27U) * 0x94D049BB133111EB;
  return x ^ x >> 31U;
}

}  // namespace

void ForEachRepeat(std::span<const Edge> edges, bool directed,
                   const std::function<void(EdgeId first, EdgeId repeat)>& visit) {
  const auto ends_of = [directed](Edge edge) {
    if (directed) return edge;
    return Edge{std::min(edge.source, edge.target), std::max(edge.source, edge.target)};
  };
  const std::size_t buckets = std::min(edges.size() / kEdgesPerBucket + 1, kMaxBuckets);
  const auto bucket_of = [buckets](Edge ends) {
    return (KeyOf(ends) * kGoldenRatio >> 32U) * buckets >> 32U;
  };

  std::vector<std::size_t> next(buckets);  // Where a bucket's next entry goes; at last, its end.
  for (const Edge edge : edges) ++next[bucket_of(ends_of(edge))];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), std::size_t{0});
  std::vector<Entry> entries(edges.size());
  for (EdgeId edge = 0; edge < edges.size(); ++edge) {
    const Edge ends = ends_of(edges[edge]);
    entries[next[bucket_of(ends)]++] = {ends, edge};
  }

  for (std::size_t begin = 0; const std::size_t end : next) {
    absl::flat_hash_map<std::uint64_t, EdgeId> first_of;
    first_of.reserve(std::min(end - begin, 2 * edges.size() / buckets));
    for (; begin < end; ++begin) {
      const auto [ends, edge] = entries[begin];
      const auto [first, is_new] = first_of.try_emplace(KeyOf(ends), edge);
      if (!is_new) visit(first->second, edge);
    }
  }
}

bool IsSymmetric(std::span<const Edge> edges, std::span<const Decimal> weights) {
  std::uint64_t balance = 0;
  for (std::size_t e = 0; e < edges.size(); ++e) {
    std::uint64_t salt = 0;
    if (!weights.empty()) {
      const Decimal& weight = weights[e];
      salt = weight.digits != 0 ? Mix(weight.digits) + weight.exponent
                                : std::bit_cast<std::uint64_t>(weight.nearest);
    }
    const std::uint64_t ends = std::uint64_t{edges[e].source} << 32U | edges[e].target;
    balance += Mix(Mix(ends) + salt) - Mix(Mix(std::rotl(ends, 32)) + salt);
  }
  return balance == 0 && !std::ranges::all_of(edges, &Edge::is_loop);
}

}  // namespace edgewise
