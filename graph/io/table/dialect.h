// Where the table in a text file begins, and what separates its cells.
#pragma once

#include <string>

#include "edgewise/graph.h"
#include "graph/io/findings.h"
#include "graph/io/line_reader.h"
#include "graph/io/table/sample.h"

namespace edgewise::graph {

// Reads past any title, and no further. Refuses a file that two delimiters fit.
Sample TakeSample(LineReader& file, const ReadOptions& options, Remarks& notes);

// Of a list of vertices or a side table, which no flag describes. Of two delimiters that fit, it
// takes one that leaves a number after the id.
Sample TakeSideSample(LineReader& file);

}  // namespace edgewise::graph
