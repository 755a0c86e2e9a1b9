// The rules that LayOut applies, in their order.
#pragma once

#include "graph/io/table/layout.h"

namespace edgewise::graph {

// shapes.cc: a table that says that it is no list of edges.
TableKind KindOf(const Sample& sample, const ReadOptions& options);

// header.cc: the first row, the names and the width.
Layout SettleHeader(const Sample& sample, const ReadOptions& options, const Layout* before);

// shapes.cc: refuses one that may be something else.
void CheckRowsAreEdges(const Sample& sample, const ReadOptions& options, const Layout& layout);

// columns.cc: the ends, the weights and the directions.
void ChooseColumns(const Sample& sample, const ReadOptions& options, Layout& layout);

}  // namespace edgewise::graph
