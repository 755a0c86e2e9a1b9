// Who travels where, by the definitions: a search for each source, and for each closure.
// It shares no code with the algorithms, and takes whole weights only.
#pragma once

#include <string>
#include <vector>

#include "algorithms/settings.h"
#include "graph/edge_list.h"

namespace edgewise::test {

struct Journeys {
  // The columns that the algorithm has for one radius, before a sample is scaled up.
  std::vector<std::vector<double>> Columns(const std::string& algorithm, double radius) const;

  double UnroutedTrips() const;

  graph::EdgeList graph;
  algorithms::Settings settings;  // Its sources are listed, if they are not all.
};

}  // namespace edgewise::test
