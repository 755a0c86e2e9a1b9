#include "graph/io/reading.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <set>

#include "common/errors.h"
#include "graph/io/format.h"
#include "graph/io/table/names.h"

namespace edgewise::graph {

Reading::Reading(const ReadOptions& given)
    : options(given),
      graph({.directed = given.directed.value_or(false),
             .weighted = given.weighted || !given.weight_column.empty(),
             .multigraph = given.multigraph,
             .ids = given.ids,
             .repeats = given.repeats},
            given.threads) {}

void Reading::SettleWeights(const std::string& file, bool file_has_weights) {
  if (!options.weighted_if_stated || options.weighted || !options.weight_column.empty()) return;
  if (first_weighed_file.empty()) {
    first_weighed_file = file;
    graph.set_weighted(file_has_weights);
  } else if (file_has_weights != weighted()) {
    Reject("{} has weights, but {} has none", weighted() ? first_weighed_file : file,
           weighted() ? file : first_weighed_file);
  }
}

void Reading::BeginEdges(const std::string& file, bool file_is_directed) {
  if (first_file.empty()) {
    first_file = file;
    keeper.Begin();
    graph.set_directed(options.directed.value_or(file_is_directed));
  } else if (!options.directed.has_value() && file_is_directed != directed()) {
    Reject("{} is directed, but {} is not; pass --directed or --undirected for both",
           directed() ? first_file : file, directed() ? file : first_file);
  }
  BeginFile(file);
}

void Reading::BeginFile(const std::string& file) {
  if (!file.empty()) graph.BeginFile(file, format != nullptr && format->is_columnar);
}

void Reading::NoteLayout(const std::string& file, const Layout& layout, const std::string& manner) {
  if (layout.NamesMore(weighted())) keeper.NoteMore();
  if (std::ranges::any_of(layout.names, NamesKeys)) keeper.NoteKeys();
  std::string text = fmt::format("{}the ids are in columns {} and {}", manner,
                                 layout.NameOf(layout.source), layout.NameOf(layout.target));
  if (weighted()) text += ", the weights in " + layout.NameOf(*layout.weight);
  findings.notes.Add(file, text);
  if (weighted() || !layout.weight) return;
  findings.notes.Add(file,
                     fmt::format("column {} is left out; pass --weighted to use it as weights",
                                 layout.NameOf(*layout.weight)));
  findings.weights_left_out = true;
}

AssembledGraph Reading::Finish() && {
  AssembledGraph assembled = std::move(graph).Finish();
  assembled.graph.kept = std::move(keeper).Finish(assembled);
  std::set<VertexId> distinct;
  for (const VertexId v : zones)
    distinct.insert(assembled.renumbered.empty() ? v : assembled.renumbered[v]);
  assembled.graph.zones.assign(distinct.begin(), distinct.end());
  return assembled;
}

void Reading::RunLastChecks() {
  for (const auto& check : last_checks) check();
  if (lone_edges.empty()) return;
  absl::flat_hash_map<VertexId, Edge> first_edge;  // By end.
  absl::flat_hash_set<VertexId> joined;
  std::vector<bool> is_end(graph.vertex_count());
  for (const auto& [edge, refusal] : lone_edges) is_end[edge.source] = is_end[edge.target] = true;
  for (const Edge edge : graph.Edges()) {
    for (const VertexId end : {edge.source, edge.target}) {
      if (is_end[end] && first_edge.try_emplace(end, edge).first->second != edge)
        joined.insert(end);
    }
  }
  for (const auto& [edge, refusal] : lone_edges) {
    if (!joined.contains(edge.source) && !joined.contains(edge.target)) Reject("{}", refusal);
  }
}

}  // namespace edgewise::graph
