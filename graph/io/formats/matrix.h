// An adjacency matrix as a table: the cell in row i and column j is an edge from i to j.
//
//   ,A,B,C       labels may stand above the columns, beside the rows, or both
//   A,0,1,2.5    0, and an empty or missing value, is no edge
//
// It is undirected if it is symmetric. Without labels, the vertices are numbered from 1.
#pragma once

#include "graph/io/line_reader.h"
#include "graph/io/reading.h"

namespace edgewise::graph {

// `sample` has been taken from the file, and has a row. Its header may be beyond doubt.
void ReadMatrix(LineReader& file, const Sample& sample, Reading& reading, bool has_header = false);

}  // namespace edgewise::graph
