// Ids that differ only in case, in blanks, in their Unicode form, or as 2 and 2.0 do.
#pragma once

#include <vector>

#include "graph/id_table.h"

namespace edgewise::graph {

// Of ids that look alike, one is the `model` of all the others. It need not be the first.
struct Lookalike {
  VertexId vertex = 0;
  VertexId model = 0;
};

// Takes no memory if all ids are whole numbers, or words in lower case.
std::vector<Lookalike> FindLookalikes(const IdTable& ids);

}  // namespace edgewise::graph
