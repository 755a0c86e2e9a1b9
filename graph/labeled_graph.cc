#include "graph/labeled_graph.h"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "common/text.h"

namespace edgewise::graph {

std::string Origins::File::PlaceOf(std::uint64_t line) const {
  return has_rows ? fmt::format("row {}", line - lines_before - 1)
                  : fmt::format("line {}", line - lines_before);
}

std::string Origins::Locate(EdgeId edge) const {
  const File* const file = edge < lines.size() ? FileOf(lines[edge]) : nullptr;
  if (file == nullptr) return {};
  return fmt::format("{}: {}: ", Printable(file->name), file->PlaceOf(lines[edge]));
}

const Origins::File* Origins::FileOf(std::uint64_t line) const {
  const auto later = std::ranges::lower_bound(files, line, {}, &File::lines_before);
  return later == files.begin() ? nullptr : &*std::prev(later);
}

GraphInfo LabeledGraph::Info() const {
  return Describe(kept, {.vertices = topology.vertex_count,
                         .edges = topology.edge_count(),
                         .directed = topology.directed,
                         .weights = KindOf(topology.weights)});
}

}  // namespace edgewise::graph
