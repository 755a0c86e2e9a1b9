// Writes a graph as a row for each edge.
#pragma once

#include "graph/io/table/row_writer.h"

namespace edgewise::graph {

// It reads back with its direction. With blanks for a delimiter, there is a header only if it must.
void WriteEdgeList(const LabeledGraph& graph, char delimiter, Output& out,
                   Formulas formulas = Formulas::kGuard);

}  // namespace edgewise::graph
