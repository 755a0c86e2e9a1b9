#include "graph/labeled_graph.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "common/errors.h"
#include "common/match.h"
#include "common/text.h"

namespace edgewise::graph {
namespace {

template <typename Number>
void ValidateWeights(const std::vector<Number>& values, std::size_t edges) {
  if (values.size() != edges) {
    Reject("the graph has {} but {}", Counted(edges, "edge"), Counted(values.size(), "weight"));
  }
  for (std::size_t edge = 0; edge < edges; ++edge) {
    if (values[edge] < 0 || !std::isfinite(values[edge])) {
      Reject("edge {} weighs {}, but weights are finite and not negative", edge, values[edge]);
    }
  }
}

}  // namespace

std::string Origins::Locate(EdgeId edge) const {
  const File* const file = edge < lines.size() ? FileOf(lines[edge]) : nullptr;
  if (file == nullptr) return {};
  return fmt::format("{}: line {}: ", Printable(file->name), lines[edge] - file->lines_before);
}

const Origins::File* Origins::FileOf(std::uint64_t line) const {
  const auto later = std::ranges::lower_bound(files, line, {}, &File::lines_before);
  return later == files.begin() ? nullptr : &*std::prev(later);
}

GraphInfo LabeledGraph::Info() const {
  return {.vertices = topology.vertex_count,
          .edges = topology.edge_count(),
          .directed = topology.directed,
          .weights = KindOf(topology.weights)};
}

Error LabeledGraph::Explain(const EdgeError& error) const {
  if (error.edge() >= topology.edge_count()) return {error.code(), error.what()};
  const Edge edge = topology.edges[error.edge()];
  return {error.code(),
          fmt::format("{}the edge from {} to {} {}", origins.Locate(error.edge()),
                      Quoted(ids[edge.source]), Quoted(ids[edge.target]), error.what())};
}

void Validate(const LabeledGraph& graph) {
  const EdgeList& topology = graph.topology;
  const std::size_t edges = topology.edges.size();
  if (graph.ids.size() != topology.vertex_count) {
    Reject("the graph has {} but {}", Counted(topology.vertex_count, "vertex", "vertices"),
           Counted(graph.ids.size(), "id"));
  }
  const IdIndex distinct_ids(graph.ids);

  for (std::size_t edge = 0; edge < edges; ++edge) {
    const VertexId end = std::max(topology.edges[edge].source, topology.edges[edge].target);
    if (end >= topology.vertex_count) {
      Reject("edge {} names vertex {}, but the graph has {}", edge, end,
             Counted(topology.vertex_count, "vertex", "vertices"));
    }
  }

  Match(
      topology.weights, [](std::monostate) {},
      [&](const RoundedWeights& rounded) { ValidateWeights(rounded.values, edges); },
      [&](const ExactWeights& exact) {
        ValidateWeights(exact.values, edges);
        if (!TotalUnits(exact.values)) {
          Reject("twice the total of the exact weights outgrows 63 bits; send them as doubles");
        }
      });

  const Origins& origins = graph.origins;
  if (!origins.lines.empty() && origins.lines.size() != edges) {
    Reject("the graph has {} but {}", Counted(edges, "edge"),
           Counted(origins.lines.size(), "line number"));
  }
  if (!std::ranges::is_sorted(origins.files, {}, &Origins::File::lines_before)) {
    Reject("the graph's files are not in the order of their lines");
  }
}

}  // namespace edgewise::graph
