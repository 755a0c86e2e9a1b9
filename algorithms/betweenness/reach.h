// Adds what a batch has reached to the sums that terms.h lays out, on a CPU.
#pragma once

#include "algorithms/betweenness/prepared.h"
#include "algorithms/fixed_sums.h"
#include "algorithms/lanes/tape.h"

namespace edgewise::algorithms::betweenness {

void CountReach(const Prepared& prepared, Batch batch, const Tape& tape, FixedSums& sums);

}  // namespace edgewise::algorithms::betweenness
