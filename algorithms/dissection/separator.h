// Cuts a graph in two, at few vertices.
//
// The vertices are lined up by their hops to two that lie far apart. The least set that parts the
// head of that line from its tail is then a maximum flow away (after Schild and Sommer 2015, who
// line them up by coordinates). It is all in integers, so every machine makes the same cut.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include "algorithms/vocabulary.h"

namespace edgewise::algorithms::dissection {

struct Bisection {
  // By vertex: 0 or 1. Neither has under a third of them, and those of the separator have one too.
  std::vector<std::uint8_t> side;
  std::vector<VertexId> separator;
};

// Only paths of vertices that are `open` need cutting. Gives nothing if that takes more than `most`
// of them. `neighbours` has each edge both ways, and at least three vertices.
std::optional<Bisection> Bisect(const Csr& neighbours, std::span<const std::uint8_t> open,
                                std::size_t most, const std::stop_token& stop);

}  // namespace edgewise::algorithms::dissection
