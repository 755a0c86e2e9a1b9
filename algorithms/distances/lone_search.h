// A search of one shard by one thread of the host, which runs on without waiting for its peers.
// With one rank it is Dijkstra's, or breadth first. Only for distances.thrust.cc.
#pragma once

#include <algorithm>
#include <cstddef>
#include <queue>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "algorithms/partitioned/parallel.h"
#include "algorithms/partitioned/shard.h"

namespace edgewise::algorithms::inline EDGEWISE_SYSTEM {

template <typename Metric>
class LoneSearch {
 public:
  using Bits = typename Metric::Bits;

  // What the owners of some vertices of the graph are to be told. Those ascend.
  struct Offers {
    std::vector<VertexId> vertices;
    std::vector<Bits> distances;
  };

  // Goes on from these distances, by own vertex, and offers, by vertex of the halo. It reaches
  // nothing beyond the radius.
  LoneSearch(const Shard& shard, const Array<Bits>& distance, const Array<Bits>& offer,
             const Array<Index>& open, Bits radius)
      : radius_(radius),
        first_own_(shard.halo.first_own),
        rows_(shard.arcs().rows),
        first_(OnTheHost(shard, shard.first)),
        far_(OnTheHost(shard, shard.far)),
        weight_(OnTheHost(shard, shard.weight)),
        halo_(OnTheHost(shard, shard.halo.vertices)),
        best_(offer.Download(shard.device())),
        was_followed_(distance.size()) {
    std::ranges::copy(distance.Download(shard.device()), best_.begin() + first_own_);
    for (const Index v : open.Download(shard.device())) queue_.push({best_[first_own_ + v], v});
  }

  bool is_idle() const { return queue_.empty(); }
  std::size_t followed_count() const { return followed_count_; }
  std::span<const Bits> distances() const {
    return std::span(best_).subspan(first_own_, was_followed_.size());
  }
  std::vector<Index> Open() const {
    std::vector<Index> open;
    for (Queue rest = queue_; !rest.empty();) open.push_back(Pop(rest).second);
    return open;
  }

  void Lower(Index own, Bits distance) {
    if (distance >= best_[first_own_ + own]) return;
    best_[first_own_ + own] = distance;
    queue_.push({distance, own});
  }

  // It may be ahead of its peers, and work in vain. So it goes further each time, until much of
  // what it does is to follow vertices again.
  Offers RunOn() {
    const std::size_t followed_before = followed_count_;
    std::size_t steps = 0;
    std::vector<Index> lowered;
    while (steps < allowance_ && !queue_.empty()) {
      const auto [distance, v] = Pop(queue_);
      if (distance != best_[first_own_ + v]) continue;
      ++steps;
      followed_count_ += std::exchange(was_followed_[v], 1) == 0 ? 1 : 0;
      Follow(v, distance, lowered);
    }
    if (4 * (followed_count_ - followed_before) < 3 * steps) {
      allowance_ = std::max(allowance_ / 2, kLeastSteps);
    } else if (steps == allowance_) {
      allowance_ = std::min(allowance_ * 2, kMostSteps);
    }
    return OffersFor(std::move(lowered));
  }

 private:
  using Entry = std::pair<Bits, Index>;
  struct IsFurther {
    bool operator()(const Entry& a, const Entry& b) const { return a.first > b.first; }
  };
  using Queue = std::conditional_t<Metric::kHasWeights,
                                   std::priority_queue<Entry, std::vector<Entry>, IsFurther>,
                                   std::queue<Entry>>;

  static constexpr std::size_t kLeastSteps = 1U << 8U;  // They cost about what an exchange does.
  static constexpr std::size_t kMostSteps = 1U << 17U;

  template <typename T>
  static Array<T> OnTheHost(const Shard& shard, const Array<T>& array) {
    return Array<T>(shard.device().ToHost(array.buffer()));
  }

  static Entry Pop(Queue& queue) {
    Entry next;
    if constexpr (Metric::kHasWeights) {
      next = queue.top();
    } else {
      next = queue.front();
    }
    queue.pop();
    return next;
  }

  void Follow(Index v, Bits from, std::vector<Index>& lowered) {
    const Index* const first = first_.begin() + rows_ * v;
    for (const Index arc : Indexes{first[0], first[1]}) {
      const Index far = far_.begin()[arc];
      const Bits offered = Metric::Along(from, Metric::kHasWeights ? weight_.begin()[arc] : 1);
      if (offered >= best_[far] || offered > radius_) continue;
      best_[far] = offered;
      if (far - first_own_ < was_followed_.size()) {
        queue_.push({offered, far - first_own_});
      } else {
        lowered.push_back(far);
      }
    }
  }

  Offers OffersFor(std::vector<Index> lowered) const {
    std::ranges::sort(lowered);
    lowered.erase(std::ranges::unique(lowered).begin(), lowered.end());
    Offers offers;
    for (const Index far : lowered) {
      offers.vertices.push_back(halo_.begin()[far]);
      offers.distances.push_back(best_[far]);
    }
    return offers;
  }

  const Bits radius_;
  const Index first_own_;  // In the halo.
  const std::size_t rows_;
  const Array<Index> first_;
  const Array<Index> far_;
  const Array<std::uint64_t> weight_;
  const Array<VertexId> halo_;
  std::vector<Bits> best_;  // By vertex of the halo: its distance if it is own, and else its offer.
  std::vector<std::uint8_t> was_followed_;  // By own vertex.
  std::size_t followed_count_ = 0;
  std::size_t allowance_ = kLeastSteps;
  Queue queue_;  // With entries that a nearer one has outdated.
};

}  // namespace edgewise::algorithms::inline EDGEWISE_SYSTEM
