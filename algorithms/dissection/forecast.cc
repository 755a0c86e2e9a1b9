#include "algorithms/dissection/forecast.h"

#include <algorithm>
#include <vector>

#include "algorithms/lanes/tight_arcs.h"

namespace edgewise::algorithms::dissection {

bool MayPay(const LaneEdges& graph, VertexId source_count, std::uint32_t width) {
  constexpr VertexId kLeastSources = 3000;
  constexpr std::size_t kMostEdgesPerVertex = 6;  // Twice what a planar graph can have.
  return width == kMaxLanes && source_count >= std::max(kLeastSources, graph.vertex_count / 2) &&
         static_cast<std::size_t>(std::ranges::count(graph.edges, false, &Edge::is_loop)) <=
             kMostEdgesPerVertex * graph.vertex_count;
}

// The weights were fitted to the times of streets, power grids, lattices, meshes and graphs of
// nearest neighbours, of 2,000 to 20,000 vertices. Where the two ways tie, the cost is about 1.
double Forecast::Cost() const {
  constexpr double kLeaves = 1.5;
  constexpr double kSeparators = 12;
  constexpr double kVisitsForEachVertex = 1200;  // What cutting, shrinking and spreading come to.
  return kLeaves * contested + kSeparators * separator + kVisitsForEachVertex / reached;
}

bool Forecast::Pays() const {
  constexpr double kSafeShare = 0.85;
  return Cost() < kSafeShare * lanes;
}

Forecast Probe(const LaneGraph& graph, VertexId source_count, double margin,
               const std::stop_token& stop) {
  constexpr std::uint32_t kBatches = 3;
  constexpr double kCostOfHops = 0.6;  // Their rows are narrower, and they need no heap.
  const auto finder = NewTightArcFinder(graph, kMaxLanes);
  std::size_t reached = 0;
  std::size_t contested = 0;
  for (std::uint32_t i = 0; i < kBatches; ++i) {
    const VertexId first = source_count / kMaxLanes * (2 * i + 1) / (2 * kBatches) * kMaxLanes;
    const TightArcs& tight = finder->FindWithin({first, kMaxLanes}, margin, stop);
    std::vector<ArcId> arcs_in(graph.csr.vertex_count());
    for (const VertexId v : tight.reached) {
      for (const ArcId arc : graph.csr.arcs(v))
        arcs_in[graph.csr.head[arc]] += tight.lanes[arc] != 0;
    }
    reached += tight.reached.size();
    contested += std::ranges::count_if(arcs_in, [](ArcId count) { return count > 1; });
  }
  const bool has_lengths = !std::holds_alternative<std::monostate>(graph.lengths);
  return {.reached = static_cast<double>(reached) / kBatches,
          .contested = static_cast<double>(contested) / static_cast<double>(reached),
          .lanes = (has_lengths ? 1 : kCostOfHops) * source_count / graph.csr.vertex_count()};
}

}  // namespace edgewise::algorithms::dissection
