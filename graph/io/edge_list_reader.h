// Reads an edge list: a row for each edge, with cells between blanks, tabs, commas or the like.
#pragma once

#include <string>
#include <vector>

#include "edgewise/graph.h"
#include "graph/assembler.h"
#include "graph/io/line_reader.h"

namespace edgewise {

// What the user should hear about a file; see ReadResult.
struct Remarks {
  std::vector<std::string> notes;
  std::vector<std::string> warnings;
};

void ReadEdgeList(LineReader& file, const ReadOptions& options, GraphAssembler& graph,
                  Remarks& remarks);

}  // namespace edgewise
