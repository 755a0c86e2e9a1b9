// The edges of a graph, with its direction in the file's metadata.
#include "graph/io/columnar/formats.h"
#include "graph/io/output.h"

namespace edgewise::graph {
namespace {

// As integers if they are, which a double might round.
TypedColumn WeightsOf(const EdgeList& graph, EdgeId first, EdgeId last) {
  const auto* const exact = std::get_if<ExactWeights>(&graph.weights);
  if (exact != nullptr && exact->exponent == 0)
    return {TypedColumn::Integers(exact->values.begin() + first, exact->values.begin() + last)};
  TypedColumn::Doubles weights;
  weights.reserve(last - first);
  for (EdgeId e = first; e < last; ++e)
    weights.push_back(ParseWeight(WeightText(graph, e)).nearest);
  return {std::move(weights)};
}

RecordBatch RowsOf(const LabeledGraph& graph, EdgeId first, EdgeId last) {
  RecordBatch rows{.directed = graph.topology.directed};
  for (const auto end : {&Edge::source, &Edge::target}) {
    Strings ids;
    for (EdgeId e = first; e < last; ++e) ids.push_back(graph.ids[graph.topology.edges[e].*end]);
    rows.columns.push_back({.values = std::move(ids),
                            .name = end == &Edge::source ? "source" : "target",
                            .arrow_type = graph.kept.id_type});
  }
  if (IsWeighted(graph.topology))
    rows.columns.emplace_back(WeightsOf(graph.topology, first, last)).name = "weight";
  return rows;
}

template <Container kContainer>
void WriteColumnar(const LabeledGraph& graph, Output& out) {
  constexpr EdgeId kEdgesInABatch = 1 << 16;
  WarnOfLoneVertices(graph.topology, out);
  const auto writer = LoadArrow().Write(kContainer, std::bind_front(&Output::Write, &out));
  const EdgeId count = graph.topology.edge_count();
  for (EdgeId first = 0; first == 0 || first < count; first += kEdgesInABatch)
    writer->Add(RowsOf(graph, first, std::min(count, first + kEdgesInABatch)));
  writer->Finish();
}

constexpr unsigned kOfColumns = Format::kEnds | Format::kWeightColumn | Format::kIds;

}  // namespace

constexpr Format kParquet = {.name = "parquet",
                             .endings = {".parquet", ".pq", ".parq"},
                             .takes = kOfColumns,
                             .write = WriteColumnar<Container::kParquet>};

constexpr Format kArrow = {.name = "arrow",
                           .endings = {".arrow", ".feather", ".ipc"},
                           .takes = kOfColumns,
                           .write = WriteColumnar<Container::kArrowFile>};

}  // namespace edgewise::graph
