// One hash table of all edges would miss the cache on every edge, and outweigh the graph. So the
// edges are dealt into buckets by their hash, and each bucket gets a table that stays in the cache.
#include "graph/repeats.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "common/huge_pages.h"
#include "common/in_parallel.h"

namespace edgewise::graph {
namespace {

constexpr std::size_t kEdgesPerBucket = 1U << 14U;
constexpr std::size_t kMaxBuckets = 1U << 12U;  // Dealing slows down with more.
constexpr std::size_t kMostThreads = 16;
constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;

struct Entry {
  // It leaves the memory untouched, for the threads that fill it to fault in.
  Entry() {}  // NOLINT(modernize-use-equals-default)
  Entry(Edge ends, EdgeId id) : source(ends.source), target(ends.target), edge(id) {}

  VertexId source;
  VertexId target;
  EdgeId edge;
};

std::uint64_t KeyOf(Edge ends) { return std::uint64_t{ends.source} << 32U | ends.target; }

// The finaliser of SplitMix64.
constexpr std::uint64_t Mix(std::uint64_t x) {
  x = (x ^ x >> 30U) * 0xBF58476D1CE4E5B9;
  x = (x ^ x >> 27U) * 0x94D049BB133111EB;
  return x ^ x >> 31U;
}

// Each thread deals its own run of the edges, so a bucket has them in their order.
class Buckets {
 public:
  Buckets(std::span<const Edge> edges, bool directed, std::size_t threads)
      : edges_(edges),
        directed_(directed),
        count_(std::min(edges.size() / kEdgesPerBucket + 1, kMaxBuckets)),
        sizes_(std::min(threads, kMostThreads), std::vector<std::size_t>(count_)) {
    InParallel(sizes_.size(), [&](std::size_t thread) {
      std::size_t* const sizes = sizes_[thread].data();
      ForEachOwnEdge(thread, [&](Entry, std::size_t bucket) { ++sizes[bucket]; });
    });
  }

  std::size_t count() const { return count_; }

  // Of the buckets from `first` up to `last`: their entries, in the memory of those before. The
  // edges of the others land in a spare entry of their thread.
  std::vector<std::span<Entry>> Deal(std::size_t first, std::size_t last) {
    std::vector<std::size_t> starts;
    std::vector<std::vector<std::size_t>> next(sizes_.size());
    for (std::size_t thread = 0; thread < sizes_.size(); ++thread)
      next[thread].assign(count_, thread * kSpareEntries);
    std::size_t end = sizes_.size() * kSpareEntries;
    for (std::size_t bucket = first; bucket < last; ++bucket) {
      starts.push_back(end);
      for (std::size_t thread = 0; thread < sizes_.size(); ++thread)
        next[thread][bucket] = std::exchange(end, end + sizes_[thread][bucket]);
    }
    starts.push_back(end);
    if (end > entries_.capacity()) {
      entries_ = std::vector<Entry>();
      ReserveInHugePages(entries_, end + end / 16 + kSpareEntries);
    }
    entries_.resize(std::max(end, entries_.size()));

    InParallel(sizes_.size(), [&](std::size_t thread) {
      ForEachOwnEdge(thread, [first, last, places = next[thread].data(), entries = entries_.data()](
                                 Entry entry, std::size_t bucket) {
        const std::size_t place = places[bucket];
        __builtin_prefetch(entries + place + kSpareEntries, /*for writing*/ 1);
        entries[place] = entry;
        places[bucket] = place + (bucket - first < last - first ? 1 : 0);
      });
    });
    std::vector<std::span<Entry>> dealt(last - first);
    for (std::size_t i = 0; i < last - first; ++i)
      dealt[i] = std::span(entries_).subspan(starts[i], starts[i + 1] - starts[i]);
    return dealt;
  }

 private:
  static constexpr std::size_t kSpareEntries = 8;  // More than a cache line.

  void ForEachOwnEdge(std::size_t thread, const auto& action) const {
    const auto begin = [&](std::size_t i) { return edges_.size() * i / sizes_.size(); };
    const std::size_t count = count_;
    const bool directed = directed_;
    auto id = static_cast<EdgeId>(begin(thread));
    for (const Edge edge : edges_.subspan(id, begin(thread + 1) - id)) {
      const VertexId swap =
          (edge.source ^ edge.target) * (directed ? 0 : edge.source > edge.target);
      const Edge ends{edge.source ^ swap, edge.target ^ swap};
      action(Entry{ends, id++}, (KeyOf(ends) * kGoldenRatio >> 32U) * count >> 32U);
    }
  }

  const std::span<const Edge> edges_;
  const bool directed_;
  const std::size_t count_;
  std::vector<std::vector<std::size_t>> sizes_;  // By thread, and by bucket.
  std::vector<Entry> entries_;
};

// Leaves only the repeats in the bucket, each with the first edge of its ends for a source.
void KeepRepeats(std::span<Entry>& bucket, std::size_t usual_size) {
  absl::flat_hash_map<std::uint64_t, EdgeId> first_of;
  first_of.reserve(std::min(bucket.size(), 2 * usual_size));
  std::size_t count = 0;
  for (const auto [source, target, edge] : bucket) {
    const auto [earlier, is_new] = first_of.try_emplace(KeyOf({source, target}), edge);
    if (!is_new) bucket[count++] = {{earlier->second, 0}, edge};
  }
  bucket = bucket.first(count);
}

}  // namespace

// Each pass deals only some of the buckets, for less memory.
void ForEachRepeat(std::span<const Edge> edges, bool directed, std::size_t threads,
                   std::size_t passes,
                   const std::function<void(EdgeId first, EdgeId repeat)>& visit) {
  Buckets buckets(edges, directed, threads);
  const std::size_t some = (buckets.count() + passes - 1) / passes;
  for (std::size_t first = 0; first < buckets.count(); first += some) {
    std::vector<std::span<Entry>> dealt =
        buckets.Deal(first, std::min(first + some, buckets.count()));
    std::atomic<std::size_t> next = 0;
    InParallel(std::min({threads, kMostThreads, dealt.size()}), [&](std::size_t) {
      for (std::size_t i = next++; i < dealt.size(); i = next++)
        KeepRepeats(dealt[i], edges.size() / buckets.count());
    });
    for (const std::span<Entry> repeats : dealt) {
      for (const Entry repeat : repeats) visit(repeat.source, repeat.edge);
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
