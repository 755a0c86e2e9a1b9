// The product's kernel sources as they are, for the warp executor.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "algorithms/betweenness/cuda/kernel.cu"
#include "algorithms/closeness/cuda/kernel.cu"
#include "algorithms/vitality/cuda/kernel.cu"
// NOLINTEND(bugprone-suspicious-include)
