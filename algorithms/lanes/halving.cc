// All in integers, so that every machine makes the same batches.
#include "algorithms/lanes/halving.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <utility>

#include "algorithms/lanes/levels.h"
#include "graph/flood.h"

namespace edgewise::algorithms {
namespace {

// So that a product of two of these, summed over the landmarks, fits 32 bits.
constexpr std::int16_t kMostHops = 1 << 12;

using Hops = std::array<std::int16_t, kMaxLanes>;
using Members = std::vector<VertexId>;

std::int32_t Dot(const Hops& a, const Hops& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0);
}

Hops Difference(Hops a, const Hops& b) {
  std::ranges::transform(a, b, a.begin(), std::minus());
  return a;
}

// The largest first, so that the last tasks of a job are short.
std::vector<Members> ComponentsWithSources(const Csr& neighbours,
                                           const std::vector<bool>& is_source) {
  std::vector<Members> components;
  std::vector<bool> seen(neighbours.vertex_count());
  for (const VertexId v : neighbours.vertices()) {
    if (is_source[v] && !seen[v]) graph::Flood(neighbours, components.emplace_back(1, v), seen);
  }
  std::ranges::sort(components, std::greater(),
                    [](const Members& all) { return std::pair(all.size(), ~all.front()); });
  return components;
}

// Each component has its own, one to a lane, spread evenly over the arcs that lead in.
std::vector<Levels::Arrival> ChooseLandmarks(const Csr& inward,
                                             std::span<const Members> components) {
  std::vector<Levels::Arrival> landmarks;
  for (const Members& members : components) {
    if (members.size() <= kMaxLanes) break;
    std::uint64_t total = 0;
    for (const VertexId v : members) total += inward.degree(v);
    std::uint64_t arcs = 0;
    for (std::uint32_t lane = 0; const VertexId v : members) {
      for (arcs += inward.degree(v); (lane + 1) * total <= arcs * kMaxLanes; ++lane)
        landmarks.push_back({v, LaneBit(lane)});
    }
  }
  return landmarks;
}

// By vertex, and one too many. A landmark that it does not reach counts as beyond the furthest.
std::vector<Hops> HopsToLandmarks(const Csr& inward, std::span<const Members> components) {
  std::vector<Hops> hops(inward.vertex_count());
  Levels levels(inward);
  std::int16_t count = 1;
  for (auto level = levels.Start(ChooseLandmarks(inward, components)); !level.empty();
       level = levels.Next()) {
    for (const Levels::Arrival arrival : level)
      ForEachLane(arrival.lanes, [&](std::uint32_t lane) { hops[arrival.vertex][lane] = count; });
    if (count < kMostHops) ++count;
  }
  for (Hops& each : hops) std::ranges::replace(each, 0, count);
  return hops;
}

// Cuts across the line between two sources that are far apart.
class Halver {
 public:
  Halver(std::vector<Hops> hops, std::uint32_t width) : hops_(std::move(hops)), width_(width) {}

  // `offset` is where the sources begin in the whole order. Cuts fall between its batches.
  void Halve(std::span<VertexId> sources, std::size_t offset) {
    const std::size_t first = offset / width_;
    const std::size_t last = (offset + sources.size() - 1) / width_;
    if (first == last || sources.size() <= width_) return;
    const std::size_t half = (first + last + 1) / 2 * width_ - offset;
    const Hops& one_end = Furthest(sources, hops_[sources.front()]);
    Split(sources, half, Difference(Furthest(sources, one_end), one_end));
    Halve(sources.first(half), offset);
    Halve(sources.subspan(half), offset + half);
  }

 private:
  const Hops& Furthest(std::span<const VertexId> sources, const Hops& from) const {
    std::pair<std::int32_t, VertexId> best{0, 0};
    for (const VertexId v : sources) {
      const Hops gap = Difference(hops_[v], from);
      best = std::max(best, {Dot(gap, gap), v});
    }
    return hops_[best.second];
  }

  // Each part keeps its order.
  void Split(std::span<VertexId> sources, std::size_t half, const Hops& direction) {
    keys_.clear();
    for (const VertexId v : sources)
      keys_.push_back(Dot(hops_[v], direction) * (std::int64_t{1} << 32U) + v);
    sorted_ = keys_;
    const auto border = sorted_.begin() + static_cast<std::ptrdiff_t>(half);
    std::ranges::nth_element(sorted_, border);
    for (std::size_t low = 0, high = half; const std::int64_t key : keys_)
      sources[key < *border ? low++ : high++] = static_cast<VertexId>(key);
  }

  const std::vector<Hops> hops_;
  const std::uint32_t width_;
  std::vector<std::int64_t> keys_;  // A place along the direction, above a vertex.
  std::vector<std::int64_t> sorted_;
};

}  // namespace

std::vector<VertexId> GroupByHalving(const Csr& neighbours, const Csr& inward,
                                     const std::vector<bool>& is_source, std::uint32_t width) {
  std::vector<Members> components = ComponentsWithSources(neighbours, is_source);
  Halver halver(HopsToLandmarks(inward, components), width);
  std::vector<VertexId> order;
  for (Members& members : components) {
    std::erase_if(members, [&](VertexId v) { return !is_source[v]; });
    halver.Halve(members, order.size());
    order.insert(order.end(), members.begin(), members.end());
  }
  return order;
}

}  // namespace edgewise::algorithms
