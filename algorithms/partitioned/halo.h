// Exchanging values between a halo and the owners of its vertices. Only for NAME.thrust.cc.
// All ranks call each of these together.
#pragma once

#include "algorithms/partitioned/parallel.h"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms::inline EDGEWISE_SYSTEM {

// For items that each belong to one of these ascending vertices.
inline Routing ToOwners(const Owners& owners, const Array<VertexId>& vertices) {
  return {*owners.peers, CountBelow(owners.peers->device(), vertices, owners.first)};
}

template <typename T>
struct Told {
  Array<VertexId> vertices;  // Own ones, by their numbers in the graph. They may repeat.
  Array<T> values;
};

// Sends a value for each of these ascending vertices of the halo to its owner.
template <typename T>
Told<T> Tell(const Shard& shard, DeviceSpan<Index> places, const Array<T>& values) {
  const Array<VertexId> vertices = Gather<VertexId>(shard.device(), shard.halo.vertices, places);
  const Routing routing = ToOwners(shard.owners, vertices);
  return {routing.Forward(vertices), routing.Forward(values)};
}

// Of the own vertices, and those that `named` has. Gives the latter their numbers in the halo.
Halo MakeHalo(const Owners& owners, DeviceSpan<VertexId> named);

// From a value for each own vertex, to one for each vertex of the halo.
template <typename T>
Array<T> Read(Device& device, const Halo& halo, const Array<T>& own) {
  return halo.routing.Back(Gather<T>(device, own, halo.asked));
}

// These two take a value for each vertex of the halo, and apply it to the owner's.
void LowerAtOwners(const Halo& halo, const Array<Index>& offers, DeviceSpan<Index> own);
void AddAtOwners(const Halo& halo, const Array<std::uint64_t>& amounts,
                 DeviceSpan<std::uint64_t> own);

// The value that the owner has for each of `vertices`, which may be any in the graph.
Array<Index> LookUp(const Owners& owners, const Array<Index>& own, DeviceSpan<VertexId> vertices);

// Over all ranks.
std::uint64_t CountChanges(const Peers& peers, DeviceSpan<Index> before, DeviceSpan<Index> after);

}  // namespace edgewise::algorithms::inline EDGEWISE_SYSTEM
