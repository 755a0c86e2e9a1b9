#include "algorithms/lanes/levels.h"

#include <utility>

namespace edgewise::algorithms {
namespace {

// Past one vertex in so many, a look at all vertices costs less than a list of those touched.
constexpr std::size_t kWideLevel = 16;

}  // namespace

Levels::Levels(const Csr& csr)
    : csr_(csr), seen_(csr.vertex_count()), arriving_(seen_.size()), touched_(seen_.size() + 1) {}

std::span<const Levels::Arrival> Levels::Start(std::span<const Arrival> sources) {
  for (const Arrival arrival : arrivals_) seen_[arrival.vertex] = 0;
  arrivals_.clear();
  level_begin_ = 0;
  for (const auto [v, lanes] : sources) Admit(v, lanes);
  return arrivals_;
}

std::span<const Levels::Arrival> Levels::Next() {
  const auto level = std::span(arrivals_).subspan(std::exchange(level_begin_, arrivals_.size()));
  if (level.size() > csr_.vertex_count() / kWideLevel) {
    for (const auto [v, lanes] : level) {
      for (const ArcId arc : csr_.arcs(v)) arriving_[csr_.head[arc]] |= lanes;
    }
    for (const VertexId v : csr_.vertices()) Admit(v, std::exchange(arriving_[v], 0));
  } else {
    std::size_t count = 0;
    for (const auto [v, lanes] : level) {
      for (const ArcId arc : csr_.arcs(v)) {
        const VertexId head = touched_[count] = csr_.head[arc];
        count += arriving_[head] == 0;
        arriving_[head] |= lanes;
      }
    }
    for (const VertexId v : std::span(touched_).first(count))
      Admit(v, std::exchange(arriving_[v], 0));
  }
  return std::span(arrivals_).subspan(level_begin_);
}

void Levels::Admit(VertexId v, LaneMask lanes) {
  lanes &= ~seen_[v];
  if (lanes == 0) return;
  seen_[v] |= lanes;
  arrivals_.push_back({v, lanes});
}

}  // namespace edgewise::algorithms
