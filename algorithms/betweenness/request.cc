#include "algorithms/betweenness/request.h"

#include <algorithm>

#include "algorithms/travel/options.h"

namespace edgewise::algorithms::betweenness {
namespace {

using travel::kSources;

constexpr Option<OptionType::kFlag> kNormalize({.name = "normalized",
                                                .help = "Divide by the number of pairs of vertices",
                                                .excludes = {kSources.name, travel::kTargets.name,
                                                             travel::kVertexWeights.name,
                                                             travel::kTrips.name}});
constexpr Option<OptionType::kFlag> kEndpoints({.name = "endpoints",
                                                .help = "Count a path for its two ends as well"});

constexpr std::uint32_t kTasksOfASample = 64;

}  // namespace

std::vector<OptionSpec> Request::Options(RowKind rows) {
  std::vector<OptionSpec> options = {kNormalize, travel::kSamples,      travel::kSeedOfSample,
                                     kSources,   travel::kTieTolerance, kBatchWidth};
  if (rows == RowKind::kVertices) options.push_back(kEndpoints);
  std::ranges::copy(travel::OptionsOfPairs(), std::back_inserter(options));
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

double Request::tie_tolerance() const { return settings_[travel::kTieTolerance]; }

VertexId Request::source_count() const { return travel::SourceCount(vertex_count_, settings_); }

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
  return travel::ChooseSources(vertex_count_, settings_);
}

}  // namespace edgewise::algorithms::betweenness
