#include "algorithms/registry.h"

#include <algorithm>

#include "algorithms/betweenness/betweenness.h"
#include "common/errors.h"
#include "common/text.h"

namespace edgewise {

std::span<const Algorithm> Algorithms() {
  static const std::vector<Algorithm> algorithms = {
      EdgeBetweenness(),
      VertexBetweenness(),
  };
  return algorithms;
}

const Algorithm& FindAlgorithm(std::string_view name) {
  const std::span<const Algorithm> all = Algorithms();
  const auto found = std::ranges::find(all, name, &Algorithm::name);
  if (found != all.end()) return *found;
  std::string known;
  for (const Algorithm& algorithm : all) known += (known.empty() ? "" : ", ") + algorithm.name;
  Reject("there is no algorithm {}; choose from {}", Quoted(name), known);
}

}  // namespace edgewise
