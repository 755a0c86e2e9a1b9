#include "algorithms/betweenness/reach.h"

namespace edgewise::algorithms::betweenness {
namespace {

// A mask is looked at a byte at a time: a table entry for each value of each byte.
constexpr std::uint32_t kByteLanes = 8;
constexpr LaneMask kByteValues = 1U << kByteLanes;
using ByteTables = std::array<std::array<std::uint32_t, kByteValues>, kMaxLanes / kByteLanes>;

}  // namespace

std::array<std::uint32_t, kMaxLanes> CountReach(std::span<const Mass> mass, Batch batch,
                                                const Tape& tape,
                                                std::span<std::uint32_t> sources) {
  ByteTables senders{};  // The mass of the sources in these lanes.
  ByteTables targets{};  // The mass of the targets that just these lanes reach.
  for (std::uint32_t lane = 0; lane < batch.size; ++lane) {
    auto& table = senders[lane / kByteLanes];
    const LaneMask bit = LaneBit(lane % kByteLanes);
    for (LaneMask lower = 0; lower < bit; ++lower)
      table[bit | lower] = table[lower] + mass[batch.first + lane].sources;
  }

  for (const VertexId v : tape.reached) {
    const std::uint32_t own_lane = v - batch.first;
    const LaneMask others = tape.arrived[v] & ~(own_lane < batch.size ? LaneBit(own_lane) : 0);
    std::uint32_t arriving = 0;
    for (std::uint32_t byte = 0; byte < senders.size(); ++byte) {
      const LaneMask lanes = (others >> (byte * kByteLanes)) % kByteValues;
      arriving += senders[byte][lanes];
      targets[byte][lanes] += mass[v].targets;
    }
    sources[v] += arriving;
  }

  std::array<std::uint32_t, kMaxLanes> reached{};
  for (std::uint32_t lane = 0; lane < batch.size; ++lane) {
    const LaneMask bit = LaneBit(lane % kByteLanes);
    for (LaneMask lanes = 0; lanes < kByteValues; ++lanes)
      reached[lane] += (lanes & bit) != 0 ? targets[lane / kByteLanes][lanes] : 0;
  }
  return reached;
}

}  // namespace edgewise::algorithms::betweenness
