#include "algorithms/clustering/clustering.h"

#include <cmath>

#include "algorithms/neighbours/meeting.h"
#include "algorithms/partitioned/strengths.h"
#include "algorithms/triangles/listing.h"

namespace edgewise::algorithms::clustering {
namespace {

using neighbours::Listed;
using neighbours::Lists;
using neighbours::OwnLists;

class Plain final : public triangle_listing::Listing {
 public:
  Plain(const Shard& shard, const ProgramInput& /*input*/)
      : Listing(shard, /*counts_direction=*/true),
        degrees_(neighbours::CountOthers(shard).Download(shard.device())) {}

  Columns Values() const override {
    const std::vector<std::uint64_t> arcs = Dues();
    std::vector<double> values;
    for (const std::uint64_t degree : degrees_) {
      const auto pairs = static_cast<double>(degree * (degree - 1));
      values.push_back(degree < 2 ? 0 : static_cast<double>(arcs[values.size()]) / pairs);
    }
    return OneColumn({std::move(values)});
  }

 private:
  const std::vector<Index> degrees_;
};

// The library's may be off in the last place, even for 1/8.
EDGEWISE_DEVICE double CubeRoot(double x) {
  const double root = cbrt(x);
  return root > 0 ? root - (root - x / (root * root)) / 3 : 0;
}

// By item: the cube root of the weight out, and that of the weight in. Of parallel arcs the
// heaviest counts.
Array<double> Sides(Device& device, Arcs arcs, DeviceSpan<double> weight, const OwnLists& lists) {
  const DeviceSpan<Index> place = lists.place;
  Array<double> sides(device, place.size());
  ForEachPiece({device, lists.first}, [=, side = sides.view()] EDGEWISE_DEVICE(RowPiece piece) {
    const auto take = [&](Indexes& row, Index far) {
      constexpr Index kShortWalk = 64;
      if (row.size() > kShortWalk && arcs.far[row.first + kShortWalk] < far)
        row.first = PartitionPoint(row, [&](Index arc) { return arcs.far[arc] < far; });
      double most = 0;
      for (; row.size() > 0 && arcs.far[row.first] <= far; ++row.first)
        most = arcs.far[row.first] == far ? fmax(most, weight[row.first]) : most;
      return CubeRoot(most);
    };
    Indexes out = arcs.Out(piece.row);
    Indexes in = arcs.In(piece.row);
    for (const Index item : piece) side[item] = take(out, place[item]) + take(in, place[item]);
  });
  return sides;
}

// A vertex of degree d has fewer than d^2 triangles, of 8 at most. So their sum fits, scaled by
// this.
EDGEWISE_DEVICE double ScaleFor(Indexes list) { return 0x1p60 / list.size() / list.size(); }

// The list of `v` has all its neighbours, and theirs the later ones, so it meets each triangle
// once.
void AddTriangles(const RowPieces& pieces, neighbours::Meeting meeting, DeviceSpan<double> own_side,
                  DeviceSpan<double> borrowed_side, DeviceSpan<fixed_point::Value> sum) {
  const auto sum_of = [=] EDGEWISE_DEVICE(RowPiece piece) {
    fixed_point::Value part = 0;
    if (meeting.own.Of(piece.row).size() < 2) return part;
    const double scale = ScaleFor(meeting.own.Of(piece.row));
    meeting.ForEachCommon(piece.row, piece, [&](Index second, Index third, Index opposite) {
      part += fixed_point::Of(own_side[second] * own_side[third] * borrowed_side[opposite] * scale);
    });
    return part;
  };
  const Array<fixed_point::Value> found = FoldRows<fixed_point::Value>(pieces, sum_of);
  ForEach(sum.size(), [=, more = found.view()] EDGEWISE_DEVICE(Index v) { sum[v] += more[v]; });
}

// Over the pairs of arcs to two different neighbours.
Array<double> Coefficients(const RowPieces& pieces, Lists lists,
                           DeviceSpan<fixed_point::Value> sum) {
  return FoldRows<double>(
      pieces,
      [=] EDGEWISE_DEVICE(RowPiece piece) {
        Index arcs = 0;
        for (const Index item : piece) arcs += lists.items[item].ways();
        return static_cast<double>(arcs);
      },
      Plus(),
      [=] EDGEWISE_DEVICE(Index v, double arcs) {
        if (sum[v] == 0) return 0.0;
        const double both_ways = arcs - lists.Of(v).size();
        return fixed_point::Roughly(sum[v]) / ScaleFor(lists.Of(v)) /
               (arcs * (arcs - 1) - 2 * both_ways);
      });
}

class Weighted final : public Program {
 public:
  Weighted(const Shard& shard, const ProgramInput& input)
      : Weighted(shard, StrengthsOf(shard, input.settings).by_arc,
                 neighbours::ListNeighbours(shard, Listed::kLater)) {}

  Progress Round() override {
    const neighbours::Loan loan = lender_.Lend(all_.items, turn_);
    AddTriangles(pieces_, {all_.view(), all_.view(), loan}, side_, loan.values, sum_);
    ++turn_.index;
    return {turn_.index == turn_.count, turn_.progress()};
  }

  Snapshot Save() override { return Snapshot::Of(turn_, sum_.Download(device_)); }
  void Restore(const Snapshot& snapshot) override {
    turn_ = Unpack<neighbours::Turn>(snapshot.shared);
    sum_ = {device_, snapshot.ByVertex<fixed_point::Value>()};
  }

  Columns Values() const override {
    return OneColumn({Coefficients(pieces_, all_.view(), sum_).Download(device_)});
  }

 private:
  Weighted(const Shard& shard, const Array<double>& weight, const OwnLists& later)
      : device_(shard.device()),
        all_(neighbours::ListNeighbours(shard, Listed::kOthers)),
        pieces_(device_, all_.first),
        side_(Sides(device_, shard.arcs(), weight, all_)),
        lender_(shard.owners, later, Sides(device_, shard.arcs(), weight, later)),
        sum_(Filled<fixed_point::Value>(device_, shard.owners.own_count(), 0)),
        turn_(lender_.FirstTurn(all_.items)) {}

  Device& device_;
  const OwnLists all_;
  const RowPieces pieces_;  // Of those.
  const Array<double> side_;
  const neighbours::Lender lender_;
  Array<fixed_point::Value> sum_;
  neighbours::Turn turn_;
};

std::unique_ptr<Program> StartEither(const Shard& shard, const ProgramInput& input) {
  return input.settings[kWeighted] ? Start<Weighted>(shard, input) : Start<Plain>(shard, input);
}

PlanEstimate EstimateOf(const GraphInfo& graph, const Settings& settings) {
  return PartitionedEstimate(graph, /*version=*/2, 64, settings[kWeighted] ? 44 : 10);
}

}  // namespace

Algorithm Clustering(ThisSystem) {
  return {.name = "clustering",
          .summary = "For each vertex, the share of the possible arcs among its neighbours",
          .tables = {{RowKind::kVertices, {{"clustering"}}}},
          .weights = WeightUse::kStrengths,
          .options = {kUnweighted},
          .fit = NoteWeights,
          .estimate = EstimateOf,
          .plan = PartitionedPlan{StartEither}};
}

}  // namespace edgewise::algorithms::clustering
