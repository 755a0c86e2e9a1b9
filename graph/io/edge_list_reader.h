// Reads an edge list: a row for each edge, with cells between blanks, tabs, commas or the like.
#pragma once

#include <string>
#include <vector>

#include "edgewise/graph.h"
#include "graph/assembler.h"
#include "graph/io/columns.h"
#include "graph/io/line_reader.h"

namespace edgewise {

// What the files of one graph have brought so far, apart from their edges.
struct Findings {
  std::vector<std::string> notes;  // These two as in ReadResult.
  std::vector<std::string> warnings;
  Row last_header;  // A part with no edges has nothing else to tell its header by.
};

void ReadEdgeList(LineReader& file, const ReadOptions& options, GraphAssembler& graph,
                  Findings& findings);

}  // namespace edgewise
