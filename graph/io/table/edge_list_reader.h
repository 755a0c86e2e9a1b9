// Reads text that has a row for each edge.
#pragma once

#include <functional>
#include <string_view>

#include "graph/io/line_reader.h"
#include "graph/io/reading.h"

namespace edgewise::graph {

// Hands a table that turns out to be a matrix, or of vertices, to the reader of those.
void ReadEdgeList(LineReader& file, Reading& reading,
                  const std::function<void(std::string_view)>& on_comment = {});

}  // namespace edgewise::graph
