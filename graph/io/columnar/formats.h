// Graphs, side tables and lists of vertices in Parquet and Arrow files. A table is laid out as one
// of text is, but its first row is surely a header, and only the columns that are needed are read.
#pragma once

#include <optional>
#include <span>

#include "edgewise/algorithm.h"
#include "graph/io/columnar/table.h"
#include "graph/io/format.h"
#include "graph/io/vertex_list.h"

namespace edgewise::graph {

// By the file's signature, else by the format that the user has given, else by its name.
std::optional<Container> FindContainer(Input& bytes, const Format* given = nullptr);
const Format& FormatOf(Container container);

void ReadColumnarGraph(const ColumnarTable& table, Reading& reading);
// Adds its rows to those of the parts before it.
void ReadColumnarSideTable(const ColumnarTable& table, std::span<const SideColumn> wanted,
                           SideTable& all);
void ForEachListedVertex(const ColumnarTable& table, bool wants_cells, const VertexVisitor& visit);

}  // namespace edgewise::graph
