#include "algorithms/lanes/patches.h"

#include <algorithm>
#include <limits>

#include "common/match.h"
#include "graph/flood.h"

namespace edgewise::algorithms {
namespace {

class PatchGrower {
 public:
  PatchGrower(const Csr& neighbours, const LaneLengths& lengths, std::vector<bool> is_source,
              std::uint32_t width)
      : csr_(neighbours),
        lengths_(lengths),
        width_(width),
        unplaced_(std::move(is_source)),
        seen_from_(csr_.vertex_count(), std::numeric_limits<VertexId>::max()) {}

  // Fills up the current patch. A patch may look at only so many arcs, or each would go through all
  // those of a hub.
  void Grow(VertexId seed) {
    constexpr std::size_t kArcsForASource = 64;
    if (!unplaced_[seed]) return;
    const std::size_t full = (order_.size() / width_ + 1) * width_;
    if (order_.size() % width_ == 0) arcs_left_ = kArcsForASource * width_;
    for (heap_ = {{0, seed}}; !heap_.empty() && order_.size() < full;) {
      std::ranges::pop_heap(heap_, std::greater());
      const auto [distance, v] = heap_.back();
      heap_.pop_back();
      if (std::exchange(seen_from_[v], seed) == seed) continue;
      if (unplaced_[v]) order_.push_back(v);
      unplaced_[v] = false;
      for (const ArcId arc : csr_.arcs(v) | std::views::take(arcs_left_)) {
        --arcs_left_;
        if (seen_from_[csr_.head[arc]] == seed) continue;
        heap_.emplace_back(distance + LengthOf(csr_.edge[arc]), csr_.head[arc]);
        std::ranges::push_heap(heap_, std::greater());
      }
    }
  }

  std::vector<VertexId> Finish() && { return std::move(order_); }

 private:
  double LengthOf(EdgeId edge) const {
    return Match(
        lengths_, [](std::monostate) { return 1.0; },
        [&](const auto& all) { return static_cast<double>(all[edge]); });
  }

  const Csr& csr_;
  const LaneLengths& lengths_;
  const std::uint32_t width_;
  std::size_t arcs_left_ = 0;
  std::vector<bool> unplaced_;
  std::vector<VertexId> seen_from_;
  std::vector<std::pair<double, VertexId>> heap_;
  std::vector<VertexId> order_;
};

}  // namespace

std::vector<VertexId> GroupInPatches(const Csr& neighbours, const LaneLengths& lengths,
                                     std::vector<bool> is_source, std::uint32_t width) {
  PatchGrower grower(neighbours, lengths, std::move(is_source), width);
  std::vector<bool> is_swept(neighbours.vertex_count());
  std::vector<VertexId> front;
  for (const VertexId start : neighbours.vertices()) {
    if (is_swept[start]) continue;
    graph::Flood(neighbours, front = {start}, is_swept);
    for (const VertexId seed : front) grower.Grow(seed);
  }
  return std::move(grower).Finish();
}

}  // namespace edgewise::algorithms
