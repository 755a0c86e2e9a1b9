#include "algorithms/lanes/rough_order.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "common/errors.h"
#include "common/match.h"

namespace edgewise::algorithms {
namespace {

// For the mean length. The finer serves where a few long arcs stand for whole paths.
constexpr std::array<double, 3> kMeanTicks = {16, 48, 144};
constexpr std::uint32_t kBuckets = 4096;
constexpr double kRoundingOfSums = 1e-6;  // More than 2^31 additions of doubles can lose.

// Empty if one is too long for the ring, or most are too short to tell apart. Where there is a
// horizon they are rounded down, so that nothing within it can seem to lie beyond.
std::vector<std::uint16_t> TicksOf(const auto& lengths, double tick, bool is_bounded) {
  std::vector<std::uint16_t> ticks;
  ticks.reserve(lengths.size());
  std::size_t shortest = 0;
  for (const auto length : lengths) {
    const double exact = static_cast<double>(length) / tick;
    const double rounded =
        is_bounded ? std::min(exact, kBuckets - 1.0) : std::max(exact + 0.5, 1.0);
    if (!(rounded < kBuckets)) return {};
    ticks.push_back(static_cast<std::uint16_t>(rounded));
    shortest += ticks.back() <= 1;
  }
  if (2 * shortest > ticks.size()) return {};
  return ticks;
}

}  // namespace

std::optional<RoughOrder> RoughOrder::For(const LaneGraph& graph, Radius horizon) {
  const bool is_bounded = horizon < kNoRadius;
  const auto with = [&](const auto& lengths) -> std::optional<RoughOrder> {
    const double total = std::accumulate(lengths.begin(), lengths.end(), 0.0);
    for (const double mean_ticks : std::span(kMeanTicks).subspan(is_bounded ? 1 : 0)) {
      const double tick = total / (mean_ticks * static_cast<double>(lengths.size()));
      std::vector<std::uint16_t> ticks = TicksOf(lengths, tick, is_bounded);
      if (ticks.empty()) continue;
      const Radius last = std::min<Radius>(horizon / tick * (1 + kRoundingOfSums), kFar<Time>);
      return RoughOrder(graph.csr, std::move(ticks), static_cast<Time>(last) + 2);
    }
    return std::nullopt;
  };
  return Match(graph.lengths, [](std::monostate) { return std::optional<RoughOrder>(); }, with);
}

RoughOrder::RoughOrder(const Csr& csr, std::vector<std::uint16_t> ticks, Time never)
    : csr_(csr),
      ticks_(std::move(ticks)),
      never_(never),
      due_(csr.vertex_count(), never),
      ring_(kBuckets) {}

std::span<const VertexId> RoughOrder::Run(Batch sources, const std::stop_token& stop) {
  for (const VertexId v : order_) due_[v] = never_;
  order_.clear();
  entry_count_ = 1;
  std::fill_n(due_.begin() + sources.first, sources.size, 0);
  for (std::uint32_t lane = 0; lane < sources.size; ++lane) Leave(sources.first + lane, 0);

  std::uint32_t taken = 1;
  for (Time now = 0; taken < entry_count_; now += ring_[now % kBuckets] == 0 ? 1 : 0) {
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
