// Groups sparse sources into balls, and finds how large those have to be.
#pragma once

#include <cstdint>
#include <vector>

#include "algorithms/lanes/lane_graph.h"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms {

struct Balls {
  std::vector<VertexId>
      order;  // Each source once. Every run of `width` is a ball, where the graph allows it.
  std::uint32_t width = 1;
  std::uint32_t radius = 0;  // In hops: the median over the sources, each from its ball's centre.
};

// `neighbours` has an arc each way for every edge.
Balls GrowBalls(const Csr& neighbours, const std::vector<bool>& is_source, std::uint32_t width);

// Sources that lie far apart share next to no step of their searches, and then wide rows cost time
// and memory for nothing. So these balls are of `width`, of 8 or of 1, whichever pays.
Balls GrowBallsThatPay(const Csr& neighbours, const std::vector<bool>& is_source,
                       std::uint32_t width);

}  // namespace edgewise::algorithms
