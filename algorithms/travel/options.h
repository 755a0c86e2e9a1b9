// Who travels where: the options that say how much each pair of vertices counts.
//
//   options.h      those options, and what follows from them alone
//   demand.h       how much sets out from each origin for each destination
//   network.h      the graph as the lanes search it for that demand
//   demand_rows.h  the demand of one batch of that search
//   decay.h        how a pair counts less with its distance
//   cuda/          the network and its demand on a GPU
//   plan.h         what the algorithms that take a demand have in common
#pragma once

#include <vector>

#include "algorithms/algorithm.h"
#include "algorithms/lanes/lane_graph.h"

namespace edgewise::algorithms::travel {

inline constexpr double kEverywhere = std::numeric_limits<double>::infinity();

inline constexpr std::array<OptionSpec::Field, 3> kWeightColumns = {
    {{"vertex", true}, {"weight"}, {.name = "destination_weight", .required = false}}};
inline constexpr std::array<OptionSpec::Field, 3> kTripColumns = {
    {{"origin", true}, {"destination", true}, {"trips"}}};

inline constexpr Option<OptionType::kInteger> kSamples(
    {.name = "samples", .help = "Estimate from this many random sources", .least = 1});
inline constexpr Option<OptionType::kInteger> kSeedOfSample(
    {.name = kSeed.name, .help = kSeed.help, .fallback = kSeed.fallback, .needs = {kSamples.name}});
inline constexpr Option<OptionType::kVertices> kSources(
    {.name = "sources",
     .help = "Sum over these sources only, without scaling",
     .excludes = {kSamples.name}});
inline constexpr Option<OptionType::kVertices> kTargets(
    {.name = "targets", .help = "Count only the paths that end at these vertices"});
inline constexpr Option<OptionType::kNumbers> kRadius(
    {.name = "radius",
     .help = "Count a pair only within this distance; several give a column each",
     .most = kEverywhere});
inline constexpr Option<OptionType::kNumber> kDecay(
    {.name = "decay", .help = "Count a pair times exp(-X * distance)"});
inline constexpr Option<OptionType::kTable> kVertexWeights(
    {.name = "vertex-weights",
     .help = "Weigh vertices: by one weight, or by one as origins and one as destinations",
     .columns = kWeightColumns});
inline constexpr Option<OptionType::kTable> kTrips(
    {.name = "trips",
     .help = "Route these trips: rows of origin, destination and trips, or a TNTP file",
     .columns = kTripColumns});
inline constexpr Option<OptionType::kVertices> kNoThrough(
    {.name = "no-through",
     .help = "Paths may start or end at these vertices, but not pass through",
     .may_lie_outside = true});
inline constexpr Option<OptionType::kNumber> kTieTolerance(
    {.name = "tie-tolerance",
     .help = "Relative gap within which rounded lengths tie",
     .fallback = kUsualTieTolerance,
     .most = 1,
     .needs_rounded_weights = true});

// Those of the algorithms that measure from each vertex, and those of the ones that route pairs.
std::vector<OptionSpec> OptionsOfVertices();
std::vector<OptionSpec> OptionsOfPairs();

// Whether some pairs count otherwise than others of their source, or not all ways are open.
bool IsUneven(const Settings& settings);

// As the user ordered them, or else just kEverywhere. Refuses one that is listed twice.
std::vector<double> RadiiOf(const Settings& settings);

// All these columns for each radius in turn. Of several radii, each ends the names of its own.
std::vector<ColumnSpec> ByRadius(const std::vector<ColumnSpec>& columns, const Settings& settings);

// With the summary that a run with trips has.
std::vector<TableSpec> WithSummary(TableSpec table, const Settings& settings);

// A sample of all vertices is none. This is an algorithm's `fit`, or a part of it.
void DropWholeSample(const Occasion& occasion, Settings& settings);

// An edge at a sampled source gets all of that source's paths, scaled up, and so outranks the rest.
// This refuses the top of such a table, and says what to do instead.
void BarTopOfSample(const Settings& settings, std::string_view remedy, TableSpec& table);

// Those that are listed or sampled, or else all. They ascend, and a sample depends on the number of
// vertices, its size and the seed alone.
VertexId SourceCount(VertexId vertex_count, const Settings& settings);
std::vector<VertexId> ChooseSources(VertexId vertex_count, const Settings& settings);

}  // namespace edgewise::algorithms::travel
