#include "algorithms/algorithm.h"

namespace edgewise {

AlgorithmInfo Algorithm::Info() const {
  AlgorithmInfo info{.name = name, .summary = summary, .uses_weights = weights != WeightUse::kNone};
  if (rows == RowKind::kEdges) {
    info.columns = {"source", "target", column};
  } else {
    info.columns = {"vertex", column};
  }
  for (const OptionSpec& option : options) info.options.push_back(option.info);
  return info;
}

}  // namespace edgewise
