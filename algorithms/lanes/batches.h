// How sources are cut into batches, and those are dealt among tasks.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "algorithms/algorithm.h"
#include "algorithms/lanes/lane_graph.h"

namespace edgewise::algorithms {

inline constexpr Option<OptionType::kInteger> kBatchWidth(
    {.name = "batch-width",
     .help = "Sources searched at once; 8 or 1 need less memory than 32",
     .least = 1,
     .most = kMaxLanes});

// What that option says, or else what suits so many sources.
std::uint32_t BatchWidth(VertexId source_count, const Settings& settings);

std::uint32_t TaskCount(VertexId source_count, std::uint32_t width);

// The batches are dealt evenly among the tasks.
std::vector<Batch> BatchesOf(std::span<const TaskShare> tasks, VertexId source_count,
                             std::uint32_t width);

}  // namespace edgewise::algorithms
