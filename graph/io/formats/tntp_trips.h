// The trips that go with a TNTP network.
//
//   <NUMBER OF ZONES> 24
//   <TOTAL OD FLOW> 360600.0
//   <END OF METADATA>
//   Origin 1
//       2 : 100.0;    3 : 100.0;
#pragma once

#include "edgewise/algorithm.h"
#include "graph/io/line_reader.h"

namespace edgewise::graph {

// Leaves the file at its start.
bool HoldsTntpTrips(LineReader& file);

// As origins, destinations and trips, without the pairs that have none.
SideTable ReadTntpTrips(LineReader& file);

}  // namespace edgewise::graph
