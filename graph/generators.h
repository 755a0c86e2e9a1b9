// Synthetic graphs, an edge at a time and in constant memory. The same arguments give the same
// edges on every machine and in every release.
#pragma once

#include <cstdint>
#include <functional>

#include "graph/edge_list.h"

namespace edgewise::graph {

using EdgeSink = std::function<void(Edge)>;

// R-MAT (Chakrabarti, Zhan and Faloutsos 2004) on 2^scale vertices, with the quadrants' chances of
// Graph500. Edges are drawn independently, so some are loops or repeats.
void GenerateRmat(int scale, std::uint64_t edge_count, std::uint64_t seed, const EdgeSink& sink);

// Vertices are numbered row by row. Each has an edge to its right, then one downwards.
void GenerateGrid(VertexId rows, VertexId columns, const EdgeSink& sink);

}  // namespace edgewise::graph
