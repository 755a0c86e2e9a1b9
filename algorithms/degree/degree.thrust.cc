#include "algorithms/degree/degree.h"

#include <cmath>

#include "algorithms/decimal_unit.h"
#include "algorithms/partitioned/program.h"
#include "algorithms/partitioned/strengths.h"

namespace edgewise::algorithms::degree {
namespace {

// No user sets it. It follows from the graph.
constexpr Option<OptionType::kFlag> kUndirected({.name = "undirected"});

// An undirected loop is one arc, but has two ends.
Array<Index> Counts(Device& device, Arcs arcs, Way way, DeviceSpan<Index> loops) {
  return Tabulate<Index>(device, arcs.own_count, [=] EDGEWISE_DEVICE(Index v) {
    return arcs.Of(v, way).size() + (arcs.rows == 1 ? loops[v] : 0);
  });
}

// Of the bits of such weights.
template <typename Weight>
Array<std::uint64_t> Sums(const Shard& shard, Way way) {
  const Arcs arcs = shard.arcs();
  const Array<Weight> sums = FoldRows<Weight>({shard, way}, [=] EDGEWISE_DEVICE(RowPiece piece) {
    Weight sum = 0;
    for (const Index arc : piece)
      sum += BitCast<Weight>(arcs.weight[arc]) * arcs.Ends(piece.row, arc);
    return sum;
  });
  return Array<std::uint64_t>(sums.buffer());
}

class Counting final : public Program {
 public:
  Counting(const Shard& shard, const ProgramInput& input)
      : shard_(shard),
        device_(shard.device()),
        kind_(input.settings[kWeighted] ? shard.weighting.kind : WeightKind::kNone) {}

  Progress Round() override {
    const Arcs arcs = shard_.arcs();
    for (const Way way : {Way::kBoth, Way::kIn, Way::kOut}) {
      if (kind_ == WeightKind::kNone) counts_.push_back(Counts(device_, arcs, way, shard_.loops));
      if (kind_ == WeightKind::kExact) sums_.push_back(Sums<std::uint64_t>(shard_, way));
      if (kind_ == WeightKind::kRounded) sums_.push_back(Sums<double>(shard_, way));
      if (!shard_.directed) break;
    }
    return {.is_done = true};
  }

  // There is no moment between two rounds.
  Snapshot Save() override { return {}; }
  void Restore(const Snapshot& /*snapshot*/) override {}

  Columns Values() const override {
    Columns columns;
    for (const Array<Index>& counts : counts_)
      columns.push_back(IntegersOf(counts.Download(device_)));
    for (const Array<std::uint64_t>& sums : sums_) columns.push_back({InWeights(sums)});
    return columns;
  }

 private:
  TypedColumn::Doubles InWeights(const Array<std::uint64_t>& sums) const {
    const DecimalUnit unit(shard_.weighting.exponent);
    TypedColumn::Doubles weights;
    for (const std::uint64_t bits : sums.Download(device_)) {
      weights.push_back(kind_ == WeightKind::kExact ? unit.Times(bits) : BitCast<double>(bits));
      if (std::isinf(weights.back()))
        Reject("a sum of weights passes 1e308; scale the weights down");
    }
    return weights;
  }

  const Shard& shard_;
  Device& device_;
  const WeightKind kind_;
  // By column. One of the two stays empty.
  std::vector<Array<Index>> counts_;
  std::vector<Array<std::uint64_t>> sums_;
};

void Fit(const Occasion& occasion, Settings& settings) {
  if (!occasion.graph.directed) settings.Set(kUndirected, true);
  NoteWeights(occasion, settings);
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
