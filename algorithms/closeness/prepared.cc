#include "algorithms/closeness/prepared.h"

#include <utility>

#include "algorithms/decimal_unit.h"
#include "algorithms/lanes/batches.h"
#include "algorithms/lanes/source_order.h"

namespace edgewise::algorithms::closeness {

void Prepared::Note(Batch batch, std::span<const Farness> by_lane, FixedSums& sums) {
  for (std::size_t lane = 0; lane < batch.size; ++lane) {
    const std::size_t v = batch.first + lane;
    sums.AddWhole(2 * v, by_lane[lane].reached);
    sums.Put(2 * v + 1, by_lane[lane].sum);
  }
}

Tables Prepared::Finish(Question question, const FixedSums& sums) const {
  const auto [summand, normalized] = question;
  const DecimalUnit reciprocal_unit(-std::int64_t{exponent});
  const double others = static_cast<double>(original.size()) - 1;
  std::vector<double> scores(original.size());
  for (std::size_t v = 0; v < source_count; ++v) {
    const auto reached = static_cast<double>(sums.Whole(2 * v) - 1);
    const double sum = sums.Get(2 * v + 1);
    if (sum == 0) continue;
    const double in_lengths = summand == Summand::kDistance ? reached / sum * (reached / others)
                                                            : sum / (normalized ? others : 1);
    scores[original[v]] = reciprocal_unit.Times(in_lengths) * scale;
  }
  return OneTable(OneColumn({std::move(scores)}));
}

Preparation Prepare(const EdgeList& graph, const Settings& settings) {
  const VertexId n = graph.vertex_count;
  LaneEdges turned{.vertex_count = n, .directed = graph.directed, .edges = graph.edges};
  for (Edge& edge : turned.edges) std::swap(edge.source, edge.target);

  Prepared prepared{.width = BatchWidth(n, settings),
                    .exponent = graph::ExponentOf(graph.weights),
                    .scale = ScaleOf(graph.weights)};
  SourceOrder order = OrderSources(turned.edges, graph.directed,
                                   graph::BuildCsr(n, turned.edges, /*directed=*/false),
                                   std::vector(n, true), prepared.width);
  prepared.original = std::move(order.vertices);
  prepared.source_count = order.source_count;
  std::vector<bool> is_placed(n);
  for (const VertexId v : prepared.original) is_placed[v] = true;
  for (VertexId v = 0; v < n; ++v) {
    if (!is_placed[v]) prepared.original.push_back(v);
  }
  Renumber(turned.edges, prepared.original, n);
  turned.lengths = LengthsOf(turned, graph.weights);
  return {std::move(prepared), std::move(turned)};
}

}  // namespace edgewise::algorithms::closeness
