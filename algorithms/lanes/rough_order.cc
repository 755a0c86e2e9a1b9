#include "algorithms/lanes/rough_order.h"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <utility>

#include "common/errors.h"
#include "common/match.h"

namespace edgewise::algorithms {
namespace {

// For the mean length. The finer serves where a few long arcs stand for whole paths.
constexpr std::array<double, 3> kMeanTicks = {16, 48, 144};
constexpr std::uint32_t kBuckets = 4096;
constexpr std::uint64_t kNever = std::numeric_limits<std::uint64_t>::max();

// Empty if one is too long for the ring, or most are too short to tell apart.
std::vector<std::uint16_t> TicksOf(const auto& lengths, double mean_ticks) {
  const double total = std::accumulate(lengths.begin(), lengths.end(), 0.0);
  const double tick = total / (mean_ticks * static_cast<double>(lengths.size()));
  std::vector<std::uint16_t> ticks;
  ticks.reserve(lengths.size());
  std::size_t shortest = 0;
  for (const auto length : lengths) {
    const double rounded = static_cast<double>(length) / tick + 0.5;
    if (!(rounded < kBuckets)) return {};
    ticks.push_back(static_cast<std::uint16_t>(std::max(rounded, 1.0)));
    shortest += ticks.back() == 1;
  }
  if (2 * shortest > ticks.size()) return {};
  return ticks;
}

}  // namespace

std::optional<RoughOrder> RoughOrder::For(const LaneGraph& graph) {
  for (const double mean_ticks : kMeanTicks) {
    std::vector<std::uint16_t> ticks = Match(
        graph.lengths, [](std::monostate) { return std::vector<std::uint16_t>(); },
        [&](const auto& lengths) { return TicksOf(lengths, mean_ticks); });
    if (!ticks.empty()) return RoughOrder(graph.csr, std::move(ticks));
  }
  return std::nullopt;
}

RoughOrder::RoughOrder(const Csr& csr, std::vector<std::uint16_t> ticks)
    : csr_(csr), ticks_(std::move(ticks)), due_(csr.vertex_count(), kNever), ring_(kBuckets) {}

std::span<const VertexId> RoughOrder::Run(Batch sources, const std::stop_token& stop) {
  for (const VertexId v : order_) due_[v] = kNever;
  order_.clear();
  entry_count_ = 1;
  std::fill_n(due_.begin() + sources.first, sources.size, 0);
  for (std::uint32_t lane = 0; lane < sources.size; ++lane) Leave(sources.first + lane, 0);

  std::uint32_t taken = 1;
  for (Time now = 1; taken < entry_count_; ++now) {
    for (auto i = std::exchange(ring_[now % kBuckets], 0); i != 0; i = entries_[i].next, ++taken) {
      CheckNotStopped(stop);
      if (due_[entries_[i].vertex] == now) Leave(entries_[i].vertex, now);
    }
  }
  return order_;
}

// Without a branch: each arc writes an entry, and only one that is sooner links it in.
void RoughOrder::Leave(VertexId v, Time now) {
  order_.push_back(v);
  std::uint32_t count = entry_count_;
  if (entries_.size() < std::size_t{count} + csr_.degree(v))
    entries_.resize(2 * (std::size_t{count} + csr_.degree(v)));
  for (const ArcId arc : csr_.arcs(v)) {
    const VertexId head = csr_.head[arc];
    const Time offered = now + ticks_[arc];
    const auto is_sooner = static_cast<std::uint32_t>(offered < due_[head]);
    due_[head] = std::min(due_[head], offered);
    std::uint32_t& first = ring_[offered % kBuckets];
    entries_[count] = {head, first};
    first += (count - first) * is_sooner;
    count += is_sooner;
  }
  entry_count_ = count;
}

}  // namespace edgewise::algorithms
