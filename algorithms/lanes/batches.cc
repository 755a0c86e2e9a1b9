#include "algorithms/lanes/batches.h"

#include <algorithm>

#include "graph/partition.h"

namespace edgewise::algorithms {
namespace {

// Few sources make narrow batches, so that there are enough batches to share out.
constexpr VertexId kLeastBatches = 8;

// Each task costs two messages, so a big job puts a few batches in each. The cap keeps what is
// known about each task small beside the graph.
constexpr std::uint32_t kAmpleTasks = 64;
constexpr std::uint32_t kMostBatchesPerTask = 4;
constexpr std::uint32_t kMostTasks = 1U << 14U;

}  // namespace

std::uint32_t BatchWidth(VertexId source_count, const Settings& settings) {
  if (const auto* chosen = settings.Find(kBatchWidth)) return static_cast<std::uint32_t>(*chosen);
  for (const std::uint32_t width : {kMaxLanes, 8U}) {
    if (source_count >= kLeastBatches * width) return width;
  }
  return 1;
}

std::uint32_t TaskCount(VertexId source_count, std::uint32_t width) {
  const std::uint32_t batches = (source_count + width - 1) / width;
  if (batches <= kAmpleTasks) return std::max(batches, 1U);
  return std::clamp(batches / kMostBatchesPerTask, kAmpleTasks, kMostTasks);
}

std::vector<Batch> BatchesOf(std::span<const TaskShare> tasks, VertexId source_count,
                             std::uint32_t width) {
  const std::uint32_t count = (source_count + width - 1) / width;
  std::vector<Batch> batches;
  for (const TaskShare task : tasks) {
    const std::uint32_t end = graph::ShareBegin(count, task.index + 1, task.count);
    for (std::uint32_t i = graph::ShareBegin(count, task.index, task.count); i < end; ++i)
      batches.push_back({i * width, std::min(width, source_count - i * width)});
  }
  return batches;
}

}  // namespace edgewise::algorithms
