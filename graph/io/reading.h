// A graph that is being read: what the readers of all its files share.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "edgewise/graph.h"
#include "graph/assembler.h"
#include "graph/io/findings.h"
#include "graph/io/keeper.h"
#include "graph/io/limits.h"
#include "graph/io/table/layout.h"

namespace edgewise::graph {

struct Format;

struct Reading {
  explicit Reading(const ReadOptions& given);

  bool weighted() const { return graph.options().weighted; }
  bool directed() const { return graph.options().directed; }
  // Whether weights must be parsed: the graph has them, or may come to.
  bool wants_weights() const { return weighted() || options.weighted_if_stated; }

  // Both come before the first edge of each file. Unless the options settle the matter, the first
  // file does, and all others must agree.
  void SettleWeights(const std::string& file, bool file_has_weights);
  void BeginEdges(const std::string& file, bool file_is_directed);
  // Only for a file whose edges wait until all have stated their direction. A frame has no name.
  void BeginFile(const std::string& file);
  // Tells the user, and the keeper, what the columns of a table of edges are.
  void NoteLayout(const std::string& file, const Layout& layout, const std::string& manner = "");

  // For when all files have been read.
  void RunLastChecks();
  AssembledGraph Finish() &&;

  const ReadOptions& options;
  GraphAssembler graph;
  Keeper keeper{options, graph};
  std::vector<VertexId> zones;
  Findings findings;
  std::uint64_t max_unlisted_vertices = kMaxUnlistedVertices;
  const Format* format = nullptr;     // What the current file has turned out to be.
  std::optional<Layout> last_layout;  // Of the edge list before, which the next may continue.
  bool is_called_directed = false;    // By a comment in this edge list, or in one before it.
  std::vector<std::uint64_t> edge_list_rows;  // How many each edge list has had.
  // Rows that may be no edges, each with the refusal for if it touches no other.
  std::vector<std::pair<Edge, std::string>> lone_edges;
  std::vector<std::function<void()>> last_checks;
  std::string first_file;          // That has begun its edges.
  std::string first_weighed_file;  // That has settled the weights.
};

}  // namespace edgewise::graph
