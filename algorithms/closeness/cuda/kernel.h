// Closeness on a CUDA device: one launch measures many batches.
#pragma once

#include <memory>

#include "algorithms/lanes/farness.h"
#include "algorithms/travel/cuda/question.h"

namespace edgewise::algorithms::closeness {

// Each source has two sums for each radius: what the others count, and that times their summand.
// They are put as doubles, but for the first if it is `as_prepared`: see Prepared::Note.
struct Summing {
  Summand summand = Summand::kDistance;
  bool as_prepared = false;
};

std::unique_ptr<TaskRunner> NewRunnerOnGpu(const travel::GpuQuestion& question, Summing summing);

}  // namespace edgewise::algorithms::closeness
