#include "algorithms/lanes/balls.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <utility>

namespace edgewise::algorithms {
namespace {

// Within a tight ball, lanes share their levels. Within a loose one they still leave most vertices
// in one direction, if the ball is a small part of the graph, as it is among many.
constexpr std::uint32_t kTightRadius = 6;
constexpr std::uint32_t kLooseRadius = 32;
constexpr std::size_t kManyBalls = 24;
constexpr std::uint32_t kNarrow = 8;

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
    Reach({seed, 0}, seed);
    for (std::size_t next = 0; next < queue_.size();) {
      const auto [v, hops] = queue_[next++];
      for (const ArcId arc : csr_.arcs(v)) {
        if (order_.size() == full) return;
        if (seen_from_[csr_.head[arc]] != seed) Reach({csr_.head[arc], hops + 1}, seed);
      }
    }
  }

  Balls Finish() {
    if (order_.empty()) return {.width = width_};
    const auto median = hops_.begin() + std::ssize(hops_) / 2;
    std::ranges::nth_element(hops_, median);
    return {std::move(order_), width_, *median};
  }

 private:
  struct Reached {
    VertexId vertex;
    std::uint32_t hops;
  };

  void Reach(Reached reached, VertexId seed) {
    seen_from_[reached.vertex] = seed;
    queue_.push_back(reached);
    if (!unplaced_[reached.vertex]) return;
    unplaced_[reached.vertex] = false;
    order_.push_back(reached.vertex);
    hops_.push_back(reached.hops);
  }

  const Csr& csr_;
  const std::uint32_t width_;
  std::vector<bool> unplaced_;
  std::vector<VertexId> seen_from_;
  std::vector<Reached> queue_;
  std::vector<VertexId> order_;
  std::vector<std::uint32_t> hops_;  // For each of `order_`.
};

}  // namespace

Balls GrowBalls(const Csr& neighbours, const std::vector<bool>& is_source, std::uint32_t width) {
  // The ball around a hub is the tightest, so hubs choose first.
  std::vector<VertexId> seeds;
  for (const VertexId v : neighbours.vertices()) {
    if (is_source[v]) seeds.push_back(v);
  }
  std::ranges::sort(seeds, std::greater(),
                    [&](VertexId v) { return std::pair(neighbours.degree(v), ~v); });

  BallGrower grower(neighbours, is_source, width);
  for (const VertexId seed : seeds) grower.Grow(seed);
  return grower.Finish();
}

Balls GrowBallsThatPay(const Csr& neighbours, const std::vector<bool>& is_source,
                       std::uint32_t width) {
  Balls balls = GrowBalls(neighbours, is_source, width);
  // They are grown anew, since a part of a ball is a shell.
  if (balls.radius > kTightRadius && width > kNarrow)
    balls = GrowBalls(neighbours, is_source, kNarrow);
  const bool are_many = balls.order.size() >= kManyBalls * balls.width;
  if (balls.radius > (are_many ? kLooseRadius : kTightRadius)) balls.width = 1;
  return balls;
}

}  // namespace edgewise::algorithms
