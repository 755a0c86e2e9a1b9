#include "algorithms/betweenness/request.h"

#include <algorithm>
#include <numeric>
#include <random>

#include "algorithms/lanes/lane_graph.h"

namespace edgewise::betweenness {
namespace {

constexpr double kDefaultTieTolerance = 1e-10;

// Few sources make narrow batches, so that there are enough batches to share out.
constexpr VertexId kLeastBatches = 8;

// Each task costs two messages, so a big job puts a few batches in each. The cap keeps what is
// known about each task small beside the graph.
constexpr std::uint32_t kAmpleTasks = 64;
constexpr std::uint32_t kMostBatchesPerTask = 4;
constexpr std::uint32_t kMostTasks = 1U << 14U;

// The standard fixes what mt19937_64 yields, but not what its distributions make of that.
std::uint64_t UniformBelow(std::uint64_t bound, std::mt19937_64& random) {
  const std::uint64_t biased = -bound % bound;
  std::uint64_t value = random();
  while (value < biased) value = random();
  return value % bound;
}

}  // namespace

std::vector<OptionSpec> Request::Options(RowKind rows) {
  using enum OptionType;
  std::vector<OptionSpec> options = {
      {.info = {"normalized", kFlag, "Divide by the number of pairs of vertices"}},
      {.info = {"samples", kInteger, "Estimate from this many random sources"}, .least = 1},
      {.info = {"seed", kInteger, "Seed of the sample (default 0)"}, .needs = "samples"},
      {.info = {"sources", kVertices, "Sum over these sources only, without scaling"},
       .excludes = {"samples", "normalized"}},
      {.info = {"tie-tolerance", kNumber,
                "Relative gap within which rounded lengths tie (default 1e-10)"},
       .most = 1},
      {.info = {"batch-width", kInteger,
                "Sources searched at once; 8 or 1 need less memory than 32"},
       .least = 1,
       .most = kMaxLanes},
  };
  if (rows == RowKind::kVertices) {
    options.push_back({.info = {"endpoints", kFlag, "Count a path for its two ends as well"}});
  }
  return options;
}

Credit Request::credit() const {
  if (rows_ == RowKind::kEdges) return Credit::kEdges;
  return settings_.Get<bool>("endpoints") ? Credit::kAllVertices : Credit::kInnerVertices;
}

Scaling Request::scaling() const {
  if (settings_.Find<Settings::VertexSet>("sources") != nullptr) return Scaling::kPartialSum;
  return settings_.Get<bool>("normalized") ? Scaling::kNormalized : Scaling::kPlain;
}

double Request::tie_tolerance() const {
  return settings_.Get<double>("tie-tolerance", kDefaultTieTolerance);
}

VertexId Request::source_count() const {
  if (const auto* listed = settings_.Find<Settings::VertexSet>("sources")) {
    return static_cast<VertexId>(listed->size());
  }
  const std::int64_t all = vertex_count_;
  return static_cast<VertexId>(std::min(settings_.Get("samples", all), all));
}

std::uint32_t Request::batch_width() const {
  if (const auto* chosen = settings_.Find<std::int64_t>("batch-width")) {
    return static_cast<std::uint32_t>(*chosen);
  }
  for (const std::uint32_t width : {kMaxLanes, 8U}) {
    if (source_count() >= kLeastBatches * width) return width;
  }
  return 1;
}

std::uint32_t Request::task_count() const {
  const std::uint32_t batches = (source_count() + batch_width() - 1) / batch_width();
  const std::uint32_t per_task = std::clamp(batches / kAmpleTasks, 1U, kMostBatchesPerTask);
  return std::clamp(batches / per_task, 1U, kMostTasks);
}

std::vector<VertexId> Request::ChooseSources() const {
  if (const auto* listed = settings_.Find<Settings::VertexSet>("sources")) return *listed;
  std::vector<VertexId> sources(vertex_count_);
  std::iota(sources.begin(), sources.end(), 0);
  const VertexId count = source_count();
  if (count == vertex_count_) return sources;

  std::mt19937_64 random(settings_.Get<std::int64_t>("seed"));
  for (VertexId i = 0; i < count; ++i) {
    std::swap(sources[i], sources[i + UniformBelow(vertex_count_ - i, random)]);
  }
  sources.resize(count);
  std::ranges::sort(sources);
  return sources;
}

}  // namespace edgewise::betweenness
