// What the kernels are told about a graph, and so how they search it.
#include <algorithm>
#include <limits>

#include "algorithms/lanes/cuda/device_graph.h"
#include "algorithms/lanes/search.h"
#include "common/match.h"

namespace edgewise::algorithms {
namespace {

// A longer stride takes fewer rounds, and corrects more labels. Hops come in order by themselves.
constexpr Ticks kStrideOfLengths = kTicksOfAMeanArc / 2;
constexpr Ticks kStrideOfHops = 3 * kTicksOfAMeanArc;

// A label that is too long for its cell cannot be a distance, and is never written.
void PackHops(std::int64_t most_hops, DeviceGraph::Facts& facts) {
  for (const std::uint32_t bits : {8U, 16U}) {
    const std::int64_t ones = (std::int64_t{1} << bits) - 1;
    if (most_hops >= ones && facts.horizon.whole > ones) continue;
    facts.distance_bits = bits;
    facts.horizon.whole = std::min(facts.horizon.whole, ones);
    return;
  }
}

}  // namespace

DeviceGraph::Facts FactsOf(const LaneEdges& graph, const SearchNeeds& needs) {
  const bool is_local = needs.closes_edges || needs.horizon < kNoRadius;
  // It sizes the teams of a search that is not local, and the cells of hops.
  const Depth depth =
      is_local && !std::holds_alternative<std::monostate>(graph.lengths)
          ? Depth()
          : DepthOf(graph::BuildCsr(graph.vertex_count, graph.edges, graph.directed),
                    graph.directed);
  DeviceGraph::Facts facts{
      .is_local = is_local,
      .finds_paths = needs.finds_paths,
      .counts_zeros = needs.finds_paths && graph.counts_zeros,
      .depth = static_cast<std::uint32_t>(depth.furthest + 1),
      .stride = kStrideOfLengths,
      .ticks_per_length = kTicksOfAMeanArc /
                          std::max(MeanLength(graph), 0x1p10 * std::numeric_limits<double>::min()),
      .tie_tolerance = graph.tie_tolerance,
      .horizon = Bound(needs.horizon)};
  Match(
      graph.lengths,
      [&](std::monostate) {
        const bool rows_pay = depth.is_deep && needs.width > 1;
        if (!rows_pay && !needs.measures) return;
        facts.search = SearchKind::kInt32;
        facts.counts_hops = true;
        facts.stride = kStrideOfHops;
        PackHops(depth.most_hops, facts);
      },
      [&](const std::vector<std::int32_t>&) { facts.search = SearchKind::kInt32; },
      [&](const std::vector<std::int64_t>&) { facts.search = SearchKind::kInt64; },
      [&](const std::vector<double>& lengths) {
        facts.search = SearchKind::kDouble;
        facts.has_negligible_length = HasNegligibleLength(lengths);
      });
  return facts;
}

}  // namespace edgewise::algorithms
