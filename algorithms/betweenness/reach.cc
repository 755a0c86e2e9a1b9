#include "algorithms/betweenness/reach.h"

#include <array>

#include "algorithms/betweenness/terms.h"

namespace edgewise::algorithms::betweenness {
namespace {

// A mask is looked at a byte at a time: a table entry for each value of each byte.
constexpr std::uint32_t kByteLanes = 8;
constexpr LaneMask kByteValues = 1U << kByteLanes;
using ByteTables = std::array<std::array<std::uint32_t, kByteValues>, kMaxLanes / kByteLanes>;

}  // namespace

void CountReach(const Prepared& prepared, Batch batch, const Tape& tape, FixedSums& sums) {
  if (!prepared.folding.directed) return;
  const std::vector<Mass>& mass = prepared.core.mass;
  ByteTables sources{};  // The mass of the sources in these lanes.
  ByteTables targets{};  // The mass of the targets that just these lanes reach.
  for (std::uint32_t lane = 0; lane < batch.size; ++lane) {
    auto& table = sources[lane / kByteLanes];
    const LaneMask bit = LaneBit(lane % kByteLanes);
    for (LaneMask lower = 0; lower < bit; ++lower)
      table[bit | lower] = table[lower] + mass[batch.first + lane].sources;
  }

  for (const VertexId v : tape.reached) {
    const std::uint32_t own_lane = v - batch.first;
    const LaneMask others = tape.arrived[v] & ~(own_lane < batch.size ? LaneBit(own_lane) : 0);
    std::uint32_t arriving = 0;
    for (std::uint32_t byte = 0; byte < sources.size(); ++byte) {
      const LaneMask lanes = (others >> (byte * kByteLanes)) % kByteValues;
      arriving += sources[byte][lanes];
      targets[byte][lanes] += mass[v].targets;
    }
    sums.AddWhole(SourcesSum(prepared.row_count, v), arriving);
  }

  for (std::uint32_t lane = 0; lane < batch.size; ++lane) {
    const LaneMask bit = LaneBit(lane % kByteLanes);
    std::uint32_t reached = 0;
    for (LaneMask lanes = 0; lanes < kByteValues; ++lanes)
      reached += (lanes & bit) != 0 ? targets[lane / kByteLanes][lanes] : 0;
    sums.AddWhole(TargetsSum(prepared.row_count, batch.first + lane), reached);
  }
}

}  // namespace edgewise::algorithms::betweenness
