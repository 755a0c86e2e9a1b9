// A shard as the community algorithms see it. Each rank knows the labels of all vertices, so arcs
// here name their far ends as the graph does. Only for NAME.thrust.cc.
#pragma once

#include "algorithms/communities/modularity.h"
#include "algorithms/partitioned/strengths.h"

namespace edgewise::algorithms::inline EDGEWISE_SYSTEM::voting {

using communities::Volume;
using communities::Weight;

EDGEWISE_DEVICE inline Weight WholeWeight(const Arcs& arcs, Index arc) {
  return arcs.weight.size() == 0 ? 1 : arcs.weight[arc];
}

// All ranks call all of this together.
struct Network {
  Network(const Shard& of_shard, const Strengths& strengths);

  Arcs arcs() const;
  // The part of the labels, or of any array by vertex, that is this rank's.
  template <typename T>
  Array<T> Own(const Array<T>& all) const {
    return all.Slice(shard.owners.first_own(), shard.owners.own_count());
  }

  communities::Modularity Objective(double resolution) const {
    return {total, shard.directed, resolution};
  }
  // By label: the volume of all that have it.
  Array<Volume> TotalsOf(DeviceSpan<Index> label) const;
  double ModularityOf(DeviceSpan<Index> label, double resolution) const;

  const Shard& shard;
  Device& device;
  RowPieces pieces;  // Of all arcs.
  Array<VertexId> far;
  Array<Weight> weight;  // Empty if each is 1.
  Array<Volume> volume;  // By vertex of the graph.
  Weight total = 0;
};

}  // namespace edgewise::algorithms::inline EDGEWISE_SYSTEM::voting
