#include "algorithms/lanes/lane_graph.h"

#include <algorithm>

#include "common/match.h"

namespace edgewise {
namespace {

template <typename Length>
ArcLengths ByArc(const Csr& csr, const auto& length_of_edge) {
  std::vector<Length> lengths;
  lengths.reserve(csr.arc_count());
  for (const EdgeId edge : csr.edge) lengths.push_back(static_cast<Length>(length_of_edge(edge)));
  return lengths;
}

ArcLengths ExactLengths(const Csr& csr, const std::vector<std::int64_t>& units) {
  const auto length = [&](EdgeId edge) { return units[edge]; };
  // A path leaves each vertex once at most, and takes each edge once at most.
  std::int64_t by_vertices = 0;
  for (const VertexId v : csr.vertices()) {
    std::int64_t longest = 0;
    for (const ArcId arc : csr.arcs(v)) longest = std::max(longest, length(csr.edge[arc]));
    by_vertices += longest;
  }
  const std::int64_t longest_path = std::min(by_vertices, TotalUnits(units).value());
  return longest_path < kFar<std::int32_t> ? ByArc<std::int32_t>(csr, length)
                                           : ByArc<std::int64_t>(csr, length);
}

// Scaling by a power of two changes no rounding, and keeps sums of huge weights finite.
ArcLengths RoundedLengths(const Csr& csr, const std::vector<double>& weights) {
  constexpr double kHeadroom = 0x1p-40;
  const bool huge =
      std::ranges::any_of(weights, [](double w) { return w > kFar<double> * kHeadroom; });
  return ByArc<double>(csr, [&](EdgeId edge) { return weights[edge] * (huge ? kHeadroom : 1); });
}

}  // namespace

ArcLengths LengthsOf(const Csr& csr, const Weights& weights) {
  return Match(
      weights, [](std::monostate) { return ArcLengths(); },
      [&](const ExactWeights& exact) { return ExactLengths(csr, exact.values); },
      [&](const RoundedWeights& rounded) { return RoundedLengths(csr, rounded.values); });
}

}  // namespace edgewise
