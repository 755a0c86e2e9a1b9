#include "graph/assembler.h"

#include <algorithm>
#include <utility>

#include "common/errors.h"
#include "common/text.h"

namespace edgewise {

void GraphAssembler::BeginFile(std::string_view name) {
  if (options_.weighted) result_.graph.origins.files.push_back({Printable(name), last_line_});
}

VertexId GraphAssembler::AddVertex(std::string_view id) {
  if (const std::optional<VertexId> known = index_.Find(id)) return *known;
  const VertexId vertex = result_.graph.ids.Append(id);
  index_.Add(vertex);
  return vertex;
}

void GraphAssembler::AddEdge(std::string_view source, std::string_view target,
                             const std::optional<Decimal>& weight, std::uint64_t line) {
  EdgeList& topology = result_.graph.topology;
  if (weight.has_value() != options_.weighted) {
    Reject("the graph is {}weighted, but this edge has {} weight", options_.weighted ? "" : "not ",
           weight ? "a" : "no");
  }
  const EdgeId id = topology.edge_count();
  if (id == kMaxEdges) Reject("a graph can have at most {}", Counted(kMaxEdges, "edge"));
  CheckId(target);  // Before the source is added, so that a refused edge leaves no trace.

  const Edge edge{AddVertex(source), AddVertex(target)};
  const auto [first, is_new] = first_row_.try_emplace(KeyOf(edge), id);
  if (!is_new) ++result_.repeated_edges;
  if (is_new || options_.multigraph) {
    topology.edges.push_back(edge);
    if (edge.is_loop()) ++result_.self_loops;
    if (weight) KeepWeight(id, *weight, line);
  } else if (weight && *weight < weights_[first->second]) {
    KeepWeight(first->second, *weight, line);
  }
}

AssembledGraph GraphAssembler::Finish() && {
  first_row_ = {};
  EdgeList& topology = result_.graph.topology;
  topology.vertex_count = result_.graph.ids.size();
  topology.directed = options_.directed;
  if (options_.weighted) topology.weights = ChooseWeights(weights_);
  const auto rounded = std::ranges::find(weights_, Decimal::Form::kRoundedFloat, &Decimal::form);
  if (rounded != weights_.end()) {
    result_.first_rounded_float = static_cast<EdgeId>(rounded - weights_.begin());
  }
  return std::move(result_);
}

std::uint64_t GraphAssembler::KeyOf(Edge edge) const {
  if (!options_.directed && edge.source > edge.target) std::swap(edge.source, edge.target);
  return std::uint64_t{edge.source} << 32U | edge.target;
}

void GraphAssembler::KeepWeight(EdgeId edge, const Decimal& weight, std::uint64_t line) {
  if (edge == weights_.size()) weights_.emplace_back();
  weights_[edge] = weight;

  Origins& origins = result_.graph.origins;
  if (origins.files.empty()) return;
  origins.lines.resize(weights_.size());
  origins.lines[edge] = last_line_ = origins.files.back().lines_before + line;
}

}  // namespace edgewise
