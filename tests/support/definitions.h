// The algorithms other than betweenness, written straight from their definitions.
#pragma once

#include <cstdint>
#include <vector>

#include "graph/edge_list.h"

namespace edgewise::test::defined {

// Row by row, where there are several columns. NaN stands for none.
using Values = std::vector<double>;

struct Arc {
  VertexId from;
  VertexId to;
  double weight;
};

// An undirected edge is an arc each way, and a loop is one.
struct Network {
  explicit Network(const graph::EdgeList& graph, bool with_weights = true);

  VertexId n;
  bool directed;
  std::vector<Arc> arcs;
};

Values Distances(const Network& network, VertexId source);
// Each distance within the radius, and the predecessor. A vertex beyond it is `unreached`.
Values Tree(const Network& network, VertexId source, double radius, double unreached);
Values Centrality(Network network, bool is_harmonic, bool normalized);

Values Components(Network network);
Values StrongComponents(const Network& network);
Values Communities(const Network& network, std::int64_t iterations);
double Modularity(const Network& network, const Values& community, double resolution = 1);

Values Degrees(const Network& network);
Values CoreNumbers(const Network& network);
Values Triangles(const Network& network);
Values Clustering(const Network& network);
Values WeightedClustering(const Network& network);
Values Jaccard(const Network& network, const std::vector<graph::Edge>& pairs);

Values PageRank(const Network& network, double damping, std::int64_t iterations);
// These three take a fixed number of steps, so the graph must be one that settles soon.
Values Eigenvector(const Network& network);
Values Katz(const Network& network, double alpha, double beta);  // Not normalised.
Values Hits(const Network& network);

}  // namespace edgewise::test::defined
