// What the closure of each edge costs those who travel.
//
// Closing an edge changes only the sources whose tree of shortest paths has it, and only the
// vertices behind it in that tree. So each source is searched once, and then mended for each of its
// tree's edges:
//
//   tree.h     lays the tree out so that each subtree is a run, with the arcs that lead across it
//   detours.h  finds the new ways into one subtree after another
//
// A source costs one search, and O(arcs x depth) of the tree for the rest: mostly plain scans.
#pragma once

#include "algorithms/algorithm.h"

namespace edgewise::algorithms::vitality {

Algorithm EdgeVitality();

}  // namespace edgewise::algorithms::vitality
