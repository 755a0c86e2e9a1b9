#include "algorithms/lanes/balls.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <utility>

namespace edgewise {
namespace {

class BallGrower {
 public:
  BallGrower(const Csr& neighbours, std::vector<bool> is_source, std::uint32_t width)
      : csr_(neighbours),
        width_(width),
        unplaced_(std::move(is_source)),
        seen_from_(neighbours.vertex_count(), std::numeric_limits<VertexId>::max()) {}

  // Fills up the current ball with the unplaced sources nearest to `seed`.
  void Grow(VertexId seed) {
    if (!unplaced_[seed]) return;
    const std::size_t full = (order_.size() / width_ + 1) * width_;
    queue_.clear();
    Reach(seed, seed);
    for (std::size_t next = 0; next < queue_.size();) {
      for (const ArcId arc : csr_.arcs(queue_[next++])) {
        if (order_.size() == full) return;
        if (seen_from_[csr_.head[arc]] != seed) Reach(csr_.head[arc], seed);
      }
    }
  }

  std::vector<VertexId> TakeOrder() { return std::move(order_); }

 private:
  void Reach(VertexId v, VertexId seed) {
    seen_from_[v] = seed;
    queue_.push_back(v);
    if (unplaced_[v]) order_.push_back(v);
    unplaced_[v] = false;
  }

  const Csr& csr_;
  const std::uint32_t width_;
  std::vector<bool> unplaced_;
  std::vector<VertexId> seen_from_;
  std::vector<VertexId> queue_;
  std::vector<VertexId> order_;
};

}  // namespace

std::vector<VertexId> OrderInBalls(const Csr& neighbours, const std::vector<bool>& is_source,
                                   std::uint32_t width) {
  // The ball around a hub is the tightest, so hubs choose first.
  std::vector<VertexId> seeds;
  for (const VertexId v : neighbours.vertices()) {
    if (is_source[v]) seeds.push_back(v);
  }
  std::ranges::sort(seeds, std::greater(),
                    [&](VertexId v) { return std::pair(neighbours.degree(v), ~v); });

  BallGrower grower(neighbours, is_source, width);
  for (const VertexId seed : seeds) grower.Grow(seed);
  return grower.TakeOrder();
}

}  // namespace edgewise
