// Betweenness on a CUDA device: one launch runs many batches, each from search to sums.
#pragma once

#include <cstdint>
#include <memory>

#include "algorithms/betweenness/terms.h"
#include "algorithms/travel/cuda/question.h"

namespace edgewise::algorithms::betweenness {

// How the flows go into the sums, which have all rows for one radius after another.
struct Crediting {
  Credit credit = Credit::kEdges;
  std::uint32_t row_count = 0;
  bool is_one_way = false;    // See one_way.h.
  bool counts_reach = false;  // See terms.h.
  bool credits_ends = false;  // Else that is left to the folding, if they count at all.
};

std::unique_ptr<TaskRunner> NewRunnerOnGpu(const travel::GpuQuestion& question,
                                           Crediting crediting);

}  // namespace edgewise::algorithms::betweenness
