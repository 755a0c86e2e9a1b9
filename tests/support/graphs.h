// Graphs for tests.
#pragma once

#include <cstdint>
#include <random>
#include <string>

#include "graph/frozen_graph.h"
#include "graph/labeled_graph.h"

namespace edgewise::test {

enum class Lengths : std::uint8_t {
  kNone,
  kSmall,         // Many ties, in 32 bits.
  kHuge,          // Many ties and gaps of 1, in 64 bits.
  kRounded,       // Multiples of a third or a seventh, which tie only within the tolerance.
  kVaried,        // From 1 to 1000, with few ties.
  kZeros,         // A quarter are 0, and the rest as kSmall.
  kRoundedZeros,  // Likewise, as kRounded.
};

// Of up to a few hundred vertices, with trees, chains, hubs, several components, isolated vertices,
// self loops and parallel edges, each now and then.
graph::EdgeList RandomGraph(std::mt19937& random, bool directed, Lengths lengths);

// Of 40 vertices, of which the first three have hundreds of edges in and out, many of them
// parallel.
graph::EdgeList RandomHubs(std::mt19937& random, bool directed, Lengths lengths);

// Of 2,400 vertices, of which two have thousands of neighbours, in and out, with parallel edges and
// loops. The others have a few, mostly near their own number.
graph::EdgeList RandomGreatHubs(std::mt19937& random, bool directed, Lengths lengths);

// A lattice with gaps, diagonals, dead ends and parallel edges. If directed, one street in five
// leads one way.
graph::EdgeList RandomTown(std::mt19937& random, VertexId side, bool directed, Lengths lengths);

graph::EdgeList Grid(VertexId side);

// With these weights on the edges from 0 to 1, 1 to 2, and 0 to 2.
graph::EdgeList Triangle(std::vector<double> weights);

// A chain of `links`, each made of `copies` parallel edges.
graph::EdgeList ChainOfBundles(VertexId links, int copies, bool directed);

// With the ids "v0", "v1" and so on.
graph::LabeledGraph WithIds(graph::EdgeList graph);

// As an edge list with those ids. Isolated vertices are lost.
std::string AsText(const graph::EdgeList& graph);

inline graph::FrozenGraph Frozen(const graph::EdgeList& graph) {
  return graph::FrozenGraph::Of(std::make_shared<const graph::LabeledGraph>(WithIds(graph)));
}

}  // namespace edgewise::test
