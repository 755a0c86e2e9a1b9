// Betweenness on a CUDA device: one launch runs many batches, each from search to sums.
#pragma once

#include <cstddef>
#include <cstdint>

#include "algorithms/betweenness/terms.h"
#include "algorithms/betweenness/wide_float.h"
#include "algorithms/lanes/cuda/launches.h"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms::betweenness {

// What paths are counted in. A batch that outgrows the first is run again in the second.
enum class Counts : std::uint8_t { kDouble, kWide };

// Rows of double or of WideFloat.
template <typename Number>
struct Rows {
  Rows() = default;
  Rows(device::TeamMemory& memory, const DeviceGraph& graph, std::uint32_t width)
      : paths(memory.Take<Number>(graph.vertex_count() * width)),
        shares(memory.Take<Number>(graph.vertex_count() * width)),
        hub_sums(memory.Take<Number>(std::size_t{graph.facts.hub_pieces} * width)),
        hub_arrivals(memory.Take<std::uint32_t>(graph.facts.hub_pieces, std::byte{0})) {}

  device::PerTeam<Number> paths;     // By vertex.
  device::PerTeam<Number> shares;    // By vertex.
  device::PerTeam<Number> hub_sums;  // By piece of a hub.
  // At a hub's first piece: how many of its pieces have left their sum, in this level.
  device::PerTeam<std::uint32_t> hub_arrivals;
};

struct KernelArguments {
  DeviceGraph graph;
  DeviceSpan<const Mass> mass;
  DeviceSpan<const VertexId> original;
  DeviceSpan<const VertexId> searched_as;
  Credit credit = Credit::kEdges;
  bool counts_reach = false;
  std::uint32_t row_count = 0;

  Dispatch dispatch;
  SearchMemory search;
  Rows<double> double_rows;  // Just one of these two is there.
  Rows<WideFloat> wide_rows;
  DeviceSpan<Word> limbs;  // Of the FixedSums to add to.
};

device::Occupancy KernelOccupancy(const Gpu& gpu, LengthType lengths, Counts counts);

void RunKernel(const Gpu& gpu, Counts counts, device::Teams teams,
               const KernelArguments& arguments);

}  // namespace edgewise::algorithms::betweenness
