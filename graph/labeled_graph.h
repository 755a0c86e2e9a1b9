// A graph together with what its user knows it by: the ids, and the lines that it was read from.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "edgewise/graph.h"
#include "graph/edge_list.h"
#include "graph/id_table.h"
#include "graph/kept_input.h"

namespace edgewise::graph {

// Where each weight was written, so that an algorithm can refuse one by its line long after the
// file was read. Lines are counted through all files, as if they were one.
struct Origins {
  struct File {
    std::string name;
    std::uint64_t lines_before = 0;
    bool has_rows = false;  // Of typed columns, and so no lines. Users count those from 0.

    // "line 3" or "row 2", for a line that is counted through all files.
    std::string PlaceOf(std::uint64_t line) const;
    static auto Fields(auto& self) { return std::tie(self.name, self.lines_before, self.has_rows); }
  };

  std::vector<File> files;
  std::vector<std::uint64_t> lines;  // One for each edge, or none.

  // "roads.csv: line 3: ", or nothing if that is not known.
  std::string Locate(EdgeId edge) const;
  // The file that holds this line, or null.
  const File* FileOf(std::uint64_t line) const;
};

struct LabeledGraph {
  EdgeList topology;
  IdTable ids;
  Origins origins;
  // The first row whose weight was merged away by default, which is right for lengths alone:
  // "pay.csv: line 7: the edge from 'a' to 'b'". Empty if there is none.
  std::string merged_repeat;
  std::vector<VertexId> zones;  // Its file says that no path passes through these. They ascend.
  KeptInput kept;

  GraphInfo Info() const;
};

// The way into the public Graph, for code of this project.
struct GraphAccess {
  static Graph Wrap(LabeledGraph graph) {
    return Graph(std::make_shared<const LabeledGraph>(std::move(graph)));
  }
  static std::shared_ptr<const LabeledGraph> Share(const Graph& graph) { return graph.data_; }
  static const LabeledGraph& Unwrap(const Graph& graph) { return *graph.data_; }
};

}  // namespace edgewise::graph
