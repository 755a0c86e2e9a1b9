#include "algorithms/betweenness/request.h"

#include <algorithm>
#include <numeric>
#include <random>

#include "algorithms/lanes/batches.h"
#include "common/random.h"

namespace edgewise::betweenness {
namespace {

constexpr double kDefaultTieTolerance = 1e-10;
constexpr std::uint32_t kTasksOfASample = 64;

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
       .most = 1,
       .needs_rounded_weights = true},
      BatchWidthOption(),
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

std::uint32_t Request::batch_width() const { return BatchWidth(source_count(), settings_); }

// Preparation may find that few sources want narrower batches. Then there are tasks for those.
std::uint32_t Request::task_count() const {
  const std::uint32_t count = TaskCount(source_count(), batch_width());
  if (fixes_batch_width() || source_count() == vertex_count_) return count;
  return std::max(count, std::min(source_count(), kTasksOfASample));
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
