// Betweenness of edges and of vertices, by Brandes (2001), many sources at once.
//
//   request.h    the options, and the sources that they choose
//   fold.h       removes the trees that hang off the graph, and scores them by counting
//   blocks.h     cuts what is left at its articulation points
//   twins.h      has one vertex searched from for all that are alike
//   prepared.h   applies those, numbers the rest in batches of sources, and finishes the sums
//   query.h      runs the batches of a task on a CPU, by the next four
//   one_way.h    counts a pair of an undirected graph from one end only
//   ../lanes/    records the shortest paths of a batch on a tape
//   replay.h     counts the paths forward, and sums the dependencies backward
//   reach.h      counts what those trees lead to and are reached from
//   cuda/        the same on a CUDA device
//   cells.h      runs the lanes on the ever smaller graphs of ../dissection/, where that pays
//   uneven.h     runs just the lanes and the replay, for a demand of ../travel/
//   scale.h      turns sums into scores
//   reference.h  the textbook algorithm, to check all that against
//
// A batch costs O(arcs x lanes) time and memory at worst, and a few times O(arcs) when its sources
// lie close together, plus 10 or 16 x lanes bytes for each vertex.
#pragma once

#include "algorithms/algorithm.h"

namespace edgewise::algorithms::betweenness {

Algorithm EdgeBetweenness();
Algorithm VertexBetweenness();

}  // namespace edgewise::algorithms::betweenness
