#include "algorithms/partitioned/strengths.h"

#include "algorithms/decimal_unit.h"

namespace edgewise::algorithms::inline EDGEWISE_SYSTEM {

Strengths StrengthsOf(const Shard& shard, const Settings& settings) {
  if (!CountsWeights(shard.weighting.kind, settings)) return {};
  const bool is_exact = shard.weighting.kind == WeightKind::kExact;
  const std::uint64_t bits = Greatest(shard.peers(), shard.weight);
  const double most = is_exact ? static_cast<double>(bits) : BitCast<double>(bits);
  const Arcs arcs = shard.arcs();
  const Array<double> by_arc =
      Tabulate<double>(shard.device(), arcs.far.size(), [=] EDGEWISE_DEVICE(Index arc) {
        return most > 0 ? WeightOf(arcs, arc, is_exact) / most : 0;
      });
  return {true, by_arc, DecimalUnit(shard.weighting.exponent).Times(most)};
}

}  // namespace edgewise::algorithms::inline EDGEWISE_SYSTEM
