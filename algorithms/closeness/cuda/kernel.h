// Closeness on a CUDA device: one launch measures many batches.
#pragma once

#include <cstdint>

#include "algorithms/lanes/cuda/launches.h"
#include "algorithms/lanes/farness.h"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms::closeness {

// A warp adds up the distances to a run of so many vertices, and then the runs are added in their
// order. So no sum depends on the order of the search.
inline constexpr std::uint32_t kRunVertices = 256;

struct KernelArguments {
  constexpr std::uint32_t run_count() const {
    return static_cast<std::uint32_t>(graph.vertex_count() / kRunVertices + 1);
  }

  void Equip(device::TeamMemory& memory, std::uint32_t width) {
    const bool counts_hops = graph.facts.length_type == LengthType::kHops;
    hops = memory.Take<std::uint32_t>(counts_hops ? graph.vertex_count() * width : 0);
    runs = memory.Take<Farness>(std::size_t{run_count()} * width);
  }

  DeviceGraph graph;
  Summand summand = Summand::kDistance;
  DeviceSpan<Farness> farness;  // By source.

  Dispatch dispatch;
  SearchMemory search;
  device::PerTeam<std::uint32_t> hops;  // Without lengths, a row by vertex.
  device::PerTeam<Farness> runs;        // A row by run.
};

device::Occupancy KernelOccupancy(const Gpu& gpu, LengthType lengths);

void RunKernel(const Gpu& gpu, device::Teams teams, const KernelArguments& arguments);

}  // namespace edgewise::algorithms::closeness
