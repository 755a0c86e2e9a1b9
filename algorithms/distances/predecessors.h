// A tree of shortest paths, from the distances. Only for distances.thrust.cc.
//
// The predecessor of a vertex is the first of the nearer ones whose arc it is reached by. Where
// such arcs all have length 0, that could close a cycle. So those vertices wait, and take the first
// of the neighbours that are the fewest such arcs from the tree.
#pragma once

#include "algorithms/partitioned/halo.h"
#include "algorithms/partitioned/row_pieces.h"

namespace edgewise::algorithms::inline EDGEWISE_SYSTEM {

inline constexpr VertexId kNoPredecessor = ~VertexId{0};

template <typename Metric, typename Bits = typename Metric::Bits>
struct TightArcsOf {
  // Whether the arc leads from the first distance to the second.
  EDGEWISE_DEVICE bool Leads(Index arc, Bits from, Bits to) const {
    return Metric::Along(from, Metric::kHasWeights ? arcs.weight[arc] : 1) == to;
  }

  Arcs arcs;
  DeviceSpan<Bits> distance;  // By vertex of the halo; the greatest there is, if it has none.
  DeviceSpan<VertexId> halo;
};

template <typename Metric>
Array<VertexId> NearerPredecessors(const RowPieces& inward, TightArcsOf<Metric> tight) {
  const auto first_of = [=] EDGEWISE_DEVICE(RowPiece piece) {
    const auto own = tight.distance[tight.arcs.first_own + piece.row];
    if (~own == 0) return VertexId{kNoPredecessor};
    for (const Index arc : piece) {
      const Index far = tight.arcs.far[arc];
      if (tight.distance[far] < own && tight.Leads(arc, tight.distance[far], own))
        return tight.halo[far];
    }
    return VertexId{kNoPredecessor};
  };
  return FoldRows<VertexId>(inward, first_of, Lesser());
}

inline Array<Index> InTheTree(Device& device, DeviceSpan<VertexId> predecessor) {
  return Where(device, predecessor.size(),
               [=] EDGEWISE_DEVICE(Index v) { return predecessor[v] != kNoPredecessor; });
}

template <typename Metric>
void OfferAlongZeros(TightArcsOf<Metric> tight, const RowPieces& frontier,
                     DeviceSpan<VertexId> offer, Worklist::Inlet offered) {
  ForEachPiece(frontier, [=] EDGEWISE_DEVICE(RowPiece piece) {
    const Index self = tight.arcs.first_own + piece.row;
    const auto own = tight.distance[self];
    for (const Index arc : piece) {
      const Index far = tight.arcs.far[arc];
      if (tight.Leads(arc, own, own) && tight.distance[far] == own &&
          AtomicLower(offer[far], tight.halo[self]))
        offered.Add(far);
    }
  });
}

// All offers are weighed before any is taken, since a vertex may have several.
inline Array<Index> TakeOffers(DeviceSpan<VertexId> vertices, DeviceSpan<VertexId> offers,
                               VertexId first_own, DeviceSpan<VertexId> predecessor,
                               Worklist& joined) {
  const Worklist::Inlet inlet = joined.inlet();
  ForEach(vertices.size(), [=] EDGEWISE_DEVICE(Index i) {
    if (predecessor[vertices[i] - first_own] == kNoPredecessor) inlet.Add(vertices[i] - first_own);
  });
  ForEach(vertices.size(), [=] EDGEWISE_DEVICE(Index i) {
    const Index v = vertices[i] - first_own;
    if (inlet.is_in[v] != 0) AtomicLower(predecessor[v], offers[i]);
  });
  return joined.Take();
}

template <typename Metric>
class Predecessors {
 public:
  // The distances are by own vertex. All ranks call it together.
  Predecessors(const Shard& shard, const Array<typename Metric::Bits>& distance, VertexId source)
      : shard_(shard),
        device_(shard.device()),
        of_halo_(Read(device_, shard.halo, distance)),
        source_(source),
        predecessor_(NearerPredecessors({shard, Way::kIn}, tight())),
        offer_(Filled(device_, Metric::kHasWeights ? of_halo_.size() : 0, kNoPredecessor)),
        offered_(device_, offer_.size()),
        joined_(device_, Metric::kHasWeights ? distance.size() : 0) {
    if constexpr (!Metric::kHasWeights) return;
    if (const Index own = source - shard.owners.first_own(); own < distance.size()) {
      device_.Copy(Array(device_, std::vector{source}).buffer().bytes(),
                   predecessor_.Slice(own, 1).buffer().bytes());
    }
    frontier_ = InTheTree(device_, predecessor_);
  }

  // Goes one arc of length 0 further. Returns whether the tree is whole.
  bool Grow() {
    if (shard_.peers().Sum(frontier_.size()) == 0) return true;
    OfferAlongZeros(tight(), {shard_, Way::kOut, frontier_}, offer_, offered_.inlet());
    const Array<Index> offered = offered_.Take();
    const Told<VertexId> told = Tell(shard_, offered, Gather<VertexId>(device_, offer_, offered));
    frontier_ =
        TakeOffers(told.vertices, told.values, shard_.owners.first_own(), predecessor_, joined_);
    return false;
  }

  TypedColumn Column() const {
    const std::vector<VertexId> vertices = predecessor_.Download(device_);
    const auto has_one = [&](std::size_t v) {
      return vertices[v] != kNoPredecessor && shard_.owners.first_own() + v != source_;
    };
    TypedColumn::Integers numbers(vertices.size());
    for (std::size_t v = 0; v < numbers.size(); ++v) numbers[v] = has_one(v) ? vertices[v] : 0;
    TypedColumn column{std::move(numbers)};
    MarkRows(column, has_one);
    return column;
  }

 private:
  TightArcsOf<Metric> tight() const { return {shard_.arcs(), of_halo_, shard_.halo.vertices}; }

  const Shard& shard_;
  Device& device_;
  const Array<typename Metric::Bits> of_halo_;
  const VertexId source_;  // Meanwhile it is its own predecessor.
  const Array<VertexId> predecessor_;
  const Array<VertexId> offer_;  // By vertex of the halo: the least that its owner has been told.
  Worklist offered_;
  Worklist joined_;
  Array<Index> frontier_;  // The own vertices that have joined the tree last.
};

}  // namespace edgewise::algorithms::inline EDGEWISE_SYSTEM
