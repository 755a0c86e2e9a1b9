#include "algorithms/travel/options.h"

#include <algorithm>
#include <numeric>
#include <random>
#include <utility>

#include "common/errors.h"
#include "common/random.h"

namespace edgewise::algorithms::travel {

std::vector<OptionSpec> OptionsOfVertices() {
  return {kRadius, kDecay, kVertexWeights, kNoThrough};
}

std::vector<OptionSpec> OptionsOfPairs() {
  return {kRadius, kDecay, kTargets, kVertexWeights, kTrips, kNoThrough};
}

bool IsUneven(const Settings& settings) {
  return RadiiOf(settings) != std::vector{kEverywhere} || settings[kDecay] > 0 ||
         settings.Has(kTargets) || settings.Has(kVertexWeights) || settings.Has(kTrips) ||
         settings.Has(kNoThrough);
}

std::vector<double> RadiiOf(const Settings& settings) {
  constexpr std::size_t kMostRadii = 100;
  if (!settings.Has(kRadius)) return {kEverywhere};
  std::vector<double> radii = settings[kRadius];
  if (radii.size() > kMostRadii) Reject("--radius takes at most {} numbers", kMostRadii);
  for (double& radius : radii) {
    if (std::ranges::count(radii, radius) > 1) Reject("--radius lists {} twice", radius);
    radius = std::abs(radius);  // For -0.
  }
  return radii;
}

std::vector<ColumnSpec> ByRadius(const std::vector<ColumnSpec>& columns, const Settings& settings) {
  const std::vector<double> radii = RadiiOf(settings);
  if (radii.size() == 1) return columns;
  std::vector<ColumnSpec> all;
  for (const double radius : radii) {
    for (const auto& [name, kind] : columns)
      all.push_back({fmt::format("{}_{}", name, radius), kind});
  }
  return all;
}

std::vector<TableSpec> WithSummary(TableSpec table, const Settings& settings) {
  std::vector<TableSpec> tables = {std::move(table)};
  if (settings.Has(kTrips)) tables.push_back(SummaryOf({{"unrouted_trips"}}));
  return tables;
}

void DropWholeSample(const Occasion& occasion, Settings& settings) {
  if (std::cmp_greater_equal(settings[kSamples], occasion.graph.vertices)) settings.Unset(kSamples);
}

void BarTopOfSample(const Settings& settings, std::string_view remedy, TableSpec& table) {
  if (table.subject() != RowKind::kEdges || !settings.Has(kSamples)) return;
  table.sound_top = 0;
  table.refusal_of_top = fmt::format(
      "the top edges by --samples would mostly be those beside the sampled sources.\n  For a top "
      "that holds, {}.",
      remedy);
}

VertexId SourceCount(VertexId vertex_count, const Settings& settings) {
  if (const auto* listed = settings.Find(kSources)) return static_cast<VertexId>(listed->size());
  if (!settings.Has(kSamples)) return vertex_count;
  return static_cast<VertexId>(std::min<std::int64_t>(settings[kSamples], vertex_count));
}

std::vector<VertexId> ChooseSources(VertexId vertex_count, const Settings& settings) {
  if (const auto* listed = settings.Find(kSources)) return *listed;
  std::vector<VertexId> sources(vertex_count);
  std::iota(sources.begin(), sources.end(), 0);
  const VertexId count = SourceCount(vertex_count, settings);
  if (count == vertex_count) return sources;

  std::mt19937_64 random(settings[kSeed]);
  for (VertexId i = 0; i < count; ++i)
    std::swap(sources[i], sources[i + UniformBelow(vertex_count - i, random)]);
  sources.resize(count);
  std::ranges::sort(sources);
  return sources;
}

}  // namespace edgewise::algorithms::travel
