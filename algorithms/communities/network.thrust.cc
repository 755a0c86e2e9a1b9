#include "algorithms/communities/network.h"

#include <bit>
#include <cmath>

namespace edgewise::algorithms::inline EDGEWISE_SYSTEM::voting {
namespace {

// As fine as the sum of all allows, which is 2^-28 of the heaviest at worst. None becomes 0.
Array<Weight> WholeWeights(const Peers& peers, DeviceSpan<double> strength) {
  const double scale =
      std::ldexp(1, 61 - static_cast<int>(std::bit_width(peers.Sum(strength.size()))));
  return Tabulate<Weight>(peers.device(), strength.size(), [=] EDGEWISE_DEVICE(Index arc) {
    return static_cast<Weight>(ceil(strength[arc] * scale));
  });
}

EDGEWISE_DEVICE Weight WeightOfEnds(const Arcs& arcs, Index v, Index arc) {
  return WholeWeight(arcs, arc) * arcs.Ends(v, arc);
}

Array<Volume> Volumes(const RowPieces& pieces, Arcs arcs) {
  return FoldRows<Volume>(pieces, [=] EDGEWISE_DEVICE(RowPiece piece) {
    const auto sum = [&](Indexes row) {
      Weight weight = 0;
      for (const Index arc : piece.Within(row)) weight += WeightOfEnds(arcs, piece.row, arc);
      return weight;
    };
    const Weight out = sum(arcs.Out(piece.row));
    return Volume{out, arcs.rows == 1 ? out : sum(arcs.In(piece.row))};
  });
}

Weight TotalOf(Device& device, DeviceSpan<Volume> volume) {
  return Sum(device, Tabulate<Weight>(device, volume.size(),
                                      [=] EDGEWISE_DEVICE(VertexId v) { return volume[v].out; }));
}

// Of the edges within communities, at each of their ends that is own.
Weight WeightInside(const RowPieces& pieces, Arcs arcs, DeviceSpan<Index> label) {
  return Sum(pieces.device, TabulatePieces<Weight>(pieces, [=] EDGEWISE_DEVICE(RowPiece piece) {
               const Index v = piece.row;
               Weight inside = 0;
               for (const Index arc : piece)
                 inside += label[arcs.far[arc]] == label[arcs.first_own + v]
                               ? WeightOfEnds(arcs, v, arc)
                               : 0;
               return inside;
             }));
}

void AddByLabel(DeviceSpan<Index> label, DeviceSpan<Volume> volume, DeviceSpan<Volume> total) {
  ForEach(label.size(), [=] EDGEWISE_DEVICE(VertexId v) {
    AtomicAdd(total[label[v]].out, volume[v].out);
    AtomicAdd(total[label[v]].in, volume[v].in);
  });
}

}  // namespace

Network::Network(const Shard& of_shard, const Strengths& strengths)
    : shard(of_shard),
      device(shard.device()),
      pieces(shard, Way::kBoth),
      far(shard.halo.vertices.size() == shard.owners.vertex_count()
              ? shard.far
              : Gather<VertexId>(device, shard.halo.vertices, shard.far)),
      weight(strengths.is_weighted ? WholeWeights(shard.peers(), strengths.by_arc)
                                   : Array<Weight>()),
      volume(Joined(shard.peers(), Volumes(pieces, arcs()))),
      total(TotalOf(device, volume)) {}

Arcs Network::arcs() const {
  const Arcs own = shard.arcs();
  return {own.own_count, shard.owners.first_own(), own.rows, own.first, far, weight};
}

Array<Volume> Network::TotalsOf(DeviceSpan<Index> label) const {
  Array<Volume> totals = Filled(device, label.size(), Volume());
  AddByLabel(label, volume, totals);
  return totals;
}

double Network::ModularityOf(DeviceSpan<Index> label, double resolution) const {
  using communities::Modularity;
  __uint128_t expected = 0;
  for (const Volume one : TotalsOf(label).Download(device))
    expected += __uint128_t{one.out} * one.in;
  const Weight ends = shard.peers().Sum(WeightInside(pieces, arcs(), label));
  return Objective(resolution).Of(Modularity::Real(ends) / 2, static_cast<double>(expected));
}

}  // namespace edgewise::algorithms::inline EDGEWISE_SYSTEM::voting
