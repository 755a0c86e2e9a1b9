// The weights of a shard, for the programs that take them as strengths. Only for NAME.thrust.cc.
#pragma once

#include "algorithms/algorithm.h"
#include "algorithms/partitioned/row_pieces.h"

namespace edgewise::algorithms::inline EDGEWISE_SYSTEM {

// In the shard's unit.
EDGEWISE_DEVICE inline double WeightOf(const Arcs& arcs, Index arc, bool is_exact) {
  return is_exact ? static_cast<double>(arcs.weight[arc]) : BitCast<double>(arcs.weight[arc]);
}

// The sum of the values at the far ends of some arcs, each times its arc's weight if there are any.
EDGEWISE_DEVICE inline double SumAlong(const Arcs& arcs, Indexes row, DeviceSpan<double> weight,
                                       DeviceSpan<double> of_halo) {
  double sum = 0;
  if (weight.size() == 0) {
    for (const Index arc : row) sum += of_halo[arcs.far[arc]];
  } else {
    for (const Index arc : row) sum += of_halo[arcs.far[arc]] * weight[arc];
  }
  return sum;
}

inline bool CountsWeights(WeightKind kind, const Settings& settings) {
  return kind != WeightKind::kNone && !settings[kUnweighted];
}

// No user sets it. This `fit` does, for an algorithm whose columns or method depend on it.
inline constexpr Option<OptionType::kFlag> kWeighted({.name = "weighted"});

inline void NoteWeights(const Occasion& occasion, Settings& settings) {
  if (CountsWeights(occasion.graph.weights, settings)) settings.Set(kWeighted, true);
}

// Scaled so that no sum of them can overflow.
struct Strengths {
  bool is_weighted = false;
  Array<double> by_arc;  // From 0 to 1, if it is.
  double heaviest = 1;   // The weight that 1 stands for.
};

// All ranks call it together.
Strengths StrengthsOf(const Shard& shard, const Settings& settings);

}  // namespace edgewise::algorithms::inline EDGEWISE_SYSTEM
