#include "algorithms/degree/degree.h"

#include <cmath>

#include "algorithms/decimal_unit.h"
#include "algorithms/partitioned/program.h"
#include "algorithms/partitioned/strengths.h"

namespace edgewise::algorithms::degree {
namespace {

// No user sets these two. They follow from the graph.
constexpr Option<OptionType::kFlag> kUndirected({.name = "undirected"});
constexpr Option<OptionType::kFlag> kWeighted({.name = "weighted"});

// An undirected loop is one arc, but has two ends.
EDGEWISE_DEVICE Indexes CountedTwice(const Arcs& arcs, Index v) {
  if (arcs.rows == 2) return {};
  const Indexes row = arcs.Out(v);
  const Index self = arcs.first_own + v;
  Indexes loops{row.first, row.first};
  if (row.size() == 0 || arcs.far[row.last - 1] < self) return loops;
  loops.first = loops.last = PartitionPoint(row, [&](Index arc) { return arcs.far[arc] < self; });
  while (loops.last < row.last && arcs.far[loops.last] == self) ++loops.last;
  return loops;
}

Array<std::int64_t> Counts(Device& device, Arcs arcs, Way way) {
  return Tabulate<std::int64_t>(device, arcs.own_count, [=] EDGEWISE_DEVICE(Index v) {
    return std::int64_t{arcs.Of(v, way).size()} + CountedTwice(arcs, v).size();
  });
}

template <typename Weight>
Array<Weight> Sums(Device& device, Arcs arcs, Way way) {
  return Tabulate<Weight>(device, arcs.own_count, [=] EDGEWISE_DEVICE(Index v) {
    Weight sum = 0;
    for (const Index arc : arcs.Of(v, way)) sum += BitCast<Weight>(arcs.weight[arc]);
    for (const Index arc : CountedTwice(arcs, v)) sum += BitCast<Weight>(arcs.weight[arc]);
    return sum;
  });
}

class Counting final : public Program {
 public:
  Counting(const Shard& shard, const ProgramInput& input)
      : shard_(shard), device_(shard.device()), is_weighted_(input.settings[kWeighted]) {}

  Progress Round() override {
    columns_.push_back(ColumnOf(Way::kBoth));
    if (!shard_.directed) return {.is_done = true};
    columns_.push_back(ColumnOf(Way::kIn));
    columns_.push_back(ColumnOf(Way::kOut));
    return {.is_done = true};
  }

  // There is no moment between two rounds.
  Snapshot Save() override { return {}; }
  void Restore(const Snapshot& /*snapshot*/) override {}

  Columns Values() const override {
    if (is_weighted_ && std::ranges::count(columns_.front().doubles(), HUGE_VAL) > 0)
      Reject("a sum of weights passes 1e308; scale the weights down");
    return columns_;
  }

 private:
  TypedColumn ColumnOf(Way way) const {
    if (!is_weighted_) return {Counts(device_, shard_.arcs(), way).Download(device_)};
    if (shard_.weighting.kind == WeightKind::kRounded)
      return {Sums<double>(device_, shard_.arcs(), way).Download(device_)};
    const DecimalUnit unit(shard_.weighting.exponent);
    TypedColumn::Doubles sums;
    for (const auto units : Sums<std::uint64_t>(device_, shard_.arcs(), way).Download(device_))
      sums.push_back(unit.Times(units));
    return {std::move(sums)};
  }

  const Shard& shard_;
  Device& device_;
  const bool is_weighted_;
  Columns columns_;
};

void Fit(const Occasion& occasion, Settings& settings) {
  if (!occasion.graph.directed) settings.Set(kUndirected, true);
  if (CountsWeights(occasion.graph.weights, settings)) settings.Set(kWeighted, true);
}

std::vector<TableSpec> TablesFor(const Settings& settings) {
  const ColumnKind kind = settings[kWeighted] ? ColumnKind::kNumber : ColumnKind::kInteger;
  if (settings[kUndirected]) return {{RowKind::kVertices, {{"degree", kind}}}};
  return {{RowKind::kVertices, {{"degree", kind}, {"in_degree", kind}, {"out_degree", kind}}}};
}

PlanEstimate EstimateOf(const GraphInfo& graph, const Settings&) {
  return PartitionedEstimate(graph, /*version=*/1, 80);
}

}  // namespace

Algorithm Degree(ThisSystem) {
  return {.name = "degree",
          .summary = "For each vertex, its edges or their weight; if directed, also in and out",
          .tables = TablesFor({}),
          .tables_for = TablesFor,
          .weights = WeightUse::kStrengths,
          .options = {kUnweighted},
          .fit = Fit,
          .estimate = EstimateOf,
          .plan = PartitionedPlan{Start<Counting>}};
}

}  // namespace edgewise::algorithms::degree
