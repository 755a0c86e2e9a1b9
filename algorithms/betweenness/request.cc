#include "algorithms/betweenness/request.h"

#include <algorithm>
#include <numeric>
#include <random>

#include "common/random.h"

namespace edgewise::algorithms::betweenness {
namespace {

constexpr Option<OptionType::kFlag> kNormalize(
    {.name = "normalized", .help = "Divide by the number of pairs of vertices"});
constexpr Option<OptionType::kInteger> kSamples({.name = "samples",
                                                 .help = "Estimate from this many random sources",
                                                 .least = 1});
constexpr Option<OptionType::kInteger> kSeed(
    {.name = "seed", .help = "Seed of the sample", .fallback = 0, .needs = kSamples.name});
constexpr Option<OptionType::kVertices> kSources(
    {.name = "sources",
     .help = "Sum over these sources only, without scaling",
     .excludes = {kSamples.name, kNormalize.name}});
constexpr Option<OptionType::kNumber> kTieTolerance(
    {.name = "tie-tolerance",
     .help = "Relative gap within which rounded lengths tie",
     .fallback = 1e-10,
     .most = 1,
     .needs_rounded_weights = true});
constexpr Option<OptionType::kFlag> kEndpoints({.name = "endpoints",
                                                .help = "Count a path for its two ends as well"});

constexpr std::uint32_t kTasksOfASample = 64;

}  // namespace

std::vector<OptionSpec> Request::Options(RowKind rows) {
  std::vector<OptionSpec> options = {kNormalize, kSamples,      kSeed,
                                     kSources,   kTieTolerance, kBatchWidth};
  if (rows == RowKind::kVertices) options.push_back(kEndpoints);
  return options;
}

Credit Request::credit() const {
  if (rows_ == RowKind::kEdges) return Credit::kEdges;
  return settings_[kEndpoints] ? Credit::kAllVertices : Credit::kInnerVertices;
}

Scaling Request::scaling() const {
  if (settings_.Find(kSources) != nullptr) return Scaling::kPartialSum;
  return settings_[kNormalize] ? Scaling::kNormalized : Scaling::kPlain;
}

double Request::tie_tolerance() const { return settings_[kTieTolerance]; }

VertexId Request::source_count() const {
  if (const auto* listed = settings_.Find(kSources)) {
    return static_cast<VertexId>(listed->size());
  }
  if (settings_.Find(kSamples) == nullptr) return vertex_count_;
  return static_cast<VertexId>(std::min<std::int64_t>(settings_[kSamples], vertex_count_));
}

std::uint32_t Request::batch_width() const { return BatchWidth(source_count(), settings_); }

// A task ends with a pass over all rows, so an exact run, which has many, makes them larger.
// Preparation may find that few sources want narrower batches. Then there are tasks for those.
std::uint32_t Request::task_count() const {
  const std::uint32_t count = TaskCount(source_count(), batch_width());
  if (has_all_sources() && !is_first_plan() && count >= kTasksOfASample) return count / 2;
  if (fixes_batch_width() || has_all_sources()) return count;
  return std::max(count, std::min(source_count(), kTasksOfASample));
}

std::vector<VertexId> Request::ChooseSources() const {
  if (const auto* listed = settings_.Find(kSources)) return *listed;
  std::vector<VertexId> sources(vertex_count_);
  std::iota(sources.begin(), sources.end(), 0);
  const VertexId count = source_count();
  if (count == vertex_count_) return sources;

  std::mt19937_64 random(settings_[kSeed]);
  for (VertexId i = 0; i < count; ++i) {
    std::swap(sources[i], sources[i + UniformBelow(vertex_count_ - i, random)]);
  }
  sources.resize(count);
  std::ranges::sort(sources);
  return sources;
}

}  // namespace edgewise::algorithms::betweenness
