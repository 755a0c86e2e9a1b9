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

namespace edgewise::graph {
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

  std::vector<std::size_t> sizes(buckets);
  for (const Edge edge : edges) ++sizes[bucket_of(ends_of(edge))];

  // Half of the buckets at a time, in the same memory. The edges of the others land in a spare
  // entry.
  const std::size_t half = (buckets + 1) / 2;
  const std::size_t in_first_half = std::reduce(sizes.begin(), sizes.begin() + half);
  std::vector<Entry> entries(std::max(in_first_half, edges.size() - in_first_half) + 1);
  for (std::size_t first = 0; first < buckets; first += half) {
    const std::size_t last = std::min(first + half, buckets);
    std::vector<std::size_t> next(buckets, entries.size() - 1);  // At last, where each bucket ends.
    std::exclusive_scan(sizes.begin() + first, sizes.begin() + last, next.begin() + first,
                        std::size_t{0});
    for (EdgeId edge = 0; edge < edges.size(); ++edge) {
      const Edge ends = ends_of(edges[edge]);
      const std::size_t bucket = bucket_of(ends);
      entries[next[bucket]] = {ends, edge};
      next[bucket] += bucket - first < half ? 1 : 0;
    }
    for (std::size_t bucket = first; bucket < last; ++bucket) {
      absl::flat_hash_map<std::uint64_t, EdgeId> first_of;
      first_of.reserve(std::min(sizes[bucket], 2 * edges.size() / buckets));
      for (const auto [ends, edge] :
           std::span(entries).subspan(next[bucket] - sizes[bucket], sizes[bucket])) {
        const auto [earlier, is_new] = first_of.try_emplace(KeyOf(ends), edge);
        if (!is_new) visit(earlier->second, edge);
      }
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
    const std::uint64_t ends = KeyOf(edges[e]);
    balance += Mix(Mix(ends) + salt) - Mix(Mix(std::rotl(ends, 32)) + salt);
  }
  return balance == 0 && !std::ranges::all_of(edges, &Edge::is_loop);
}

}  // namespace edgewise::graph
