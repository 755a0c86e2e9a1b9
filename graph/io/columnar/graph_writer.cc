// The edges of a graph, as a table with typed columns.
#include <algorithm>
#include <limits>

#include "graph/io/columnar/batch_writer.h"
#include "graph/io/columnar/formats.h"

namespace edgewise::graph {
namespace {

// What turns units into whole weights, if all are whole and fit 64 bits. A double might round
// those.
std::optional<std::int64_t> ScaleToIntegers(const Weights& weights) {
  const auto* const exact = std::get_if<ExactWeights>(&weights);
  if (exact == nullptr || exact->exponent < 0 || exact->values.empty()) return std::nullopt;
  const std::int64_t most = std::ranges::max(exact->values);
  std::int64_t scale = 1;
  for (std::int32_t e = 0; e < exact->exponent; ++e, scale *= 10) {
    if (most > std::numeric_limits<std::int64_t>::max() / 10 / scale) return std::nullopt;
  }
  return scale;
}

TypedColumn WeightsOf(const EdgeList& graph, std::optional<std::int64_t> scale, EdgeId first,
                      EdgeId last) {
  if (scale) {
    const std::vector<std::int64_t>& units = std::get<ExactWeights>(graph.weights).values;
    TypedColumn::Integers whole(units.begin() + first, units.begin() + last);
    for (std::int64_t& weight : whole) weight *= *scale;
    return {std::move(whole)};
  }
  TypedColumn::Doubles weights;
  weights.reserve(last - first);
  for (EdgeId e = first; e < last; ++e)
    weights.push_back(ParseWeight(WeightText(graph, e)).nearest);
  return {std::move(weights)};
}

RecordBatch EndsOf(const LabeledGraph& graph, EdgeId first, EdgeId last) {
  RecordBatch rows{.directed = graph.topology.directed};
  for (const auto end : {&Edge::source, &Edge::target}) {
    Strings ids;
    for (EdgeId e = first; e < last; ++e) ids.push_back(graph.ids[graph.topology.edges[e].*end]);
    rows.columns.push_back({.values = std::move(ids),
                            .name = end == &Edge::source ? "source" : "target",
                            .arrow_type = graph.kept.id_type});
  }
  return rows;
}

template <Container kContainer>
void WriteColumnar(const LabeledGraph& graph, Output& out) {
  constexpr EdgeId kEdgesInABatch = 1 << 16;
  WarnOfLoneVertices(graph.topology, out);
  BatchWriter writer(kContainer, out);
  const EdgeId count = graph.topology.edge_count();
  const std::optional<std::int64_t> scale = ScaleToIntegers(graph.topology.weights);
  for (EdgeId first = 0; first == 0 || first < count; first += kEdgesInABatch) {
    const EdgeId last = std::min(count, first + kEdgesInABatch);
    RecordBatch rows = EndsOf(graph, first, last);
    if (IsWeighted(graph.topology))
      rows.columns.emplace_back(WeightsOf(graph.topology, scale, first, last)).name = "weight";
    writer.Add(rows);
  }
  writer.Finish();
}

constexpr unsigned kOfColumns = Format::kEnds | Format::kWeightColumn | Format::kIds;

}  // namespace

constexpr Format kParquet = {.name = "parquet",
                             .endings = {".parquet", ".pq", ".parq"},
                             .takes = kOfColumns,
                             .is_columnar = true,
                             .write = WriteColumnar<Container::kParquet>};

constexpr Format kArrow = {.name = "arrow",
                           .endings = {".arrow", ".feather", ".ipc"},
                           .takes = kOfColumns,
                           .is_columnar = true,
                           .write = WriteColumnar<Container::kArrowFile>};

}  // namespace edgewise::graph
