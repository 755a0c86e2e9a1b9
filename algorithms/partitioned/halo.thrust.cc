#include "algorithms/partitioned/halo.h"

#include <utility>

namespace edgewise::algorithms::inline EDGEWISE_SYSTEM {
namespace {

// By vertex of the graph: 1 if it is own or named.
Array<Index> Mark(const Owners& owners, DeviceSpan<VertexId> named) {
  const VertexId first = owners.first_own();
  const VertexId count = owners.own_count();
  Array<Index> marks =
      Tabulate<Index>(owners.peers->device(), owners.vertex_count(),
                      [=] EDGEWISE_DEVICE(VertexId v) { return v - first < count ? 1U : 0U; });
  ForEach(named.size(), [=, mark = marks.view()] EDGEWISE_DEVICE(Index i) {
    Atomic<Index>(mark[named[i]]).store(1, kRelaxed);
  });
  return marks;
}

Array<Index> Shifted(Device& device, DeviceSpan<Index> numbers, Index by) {
  return Tabulate<Index>(device, numbers.size(),
                         [=] EDGEWISE_DEVICE(Index i) { return numbers[i] - by; });
}

}  // namespace

Halo MakeHalo(const Owners& owners, DeviceSpan<VertexId> named) {
  Device& device = owners.peers->device();
  const Array<Index> places = Starts(device, Mark(owners, named));
  const Array<VertexId> vertices(device, places.Last(device));
  const DeviceSpan<Index> place = places;
  ForEach(owners.vertex_count(), [=, vertex = vertices.view()] EDGEWISE_DEVICE(VertexId v) {
    if (place[v + 1] > place[v]) vertex[place[v]] = v;
  });
  ForEach(named.size(), [=] EDGEWISE_DEVICE(Index i) { named[i] = place[named[i]]; });

  const Routing routing = ToOwners(owners, vertices);
  return {vertices, places.Slice(owners.first_own(), 1).Last(device), routing,
          Shifted(device, routing.Forward(vertices), owners.first_own())};
}

void LowerAtOwners(const Halo& halo, const Array<Index>& offers, DeviceSpan<Index> own) {
  const Array<Index> arrived = halo.routing.Forward(offers);
  ForEach(arrived.size(), [=, offer = arrived.view(), asked = halo.asked.view()] EDGEWISE_DEVICE(
                              Index i) { AtomicLower(own[asked[i]], offer[i]); });
}

void AddAtOwners(const Halo& halo, const Array<std::uint64_t>& amounts,
                 DeviceSpan<std::uint64_t> own) {
  const Array<std::uint64_t> arrived = halo.routing.Forward(amounts);
  ForEach(arrived.size(), [=, amount = arrived.view(), asked = halo.asked.view()] EDGEWISE_DEVICE(
                              Index i) { AtomicAdd(own[asked[i]], amount[i]); });
}

Array<Index> LookUp(const Owners& owners, const Array<Index>& own, DeviceSpan<VertexId> vertices) {
  Device& device = owners.peers->device();
  if (owners.peers->size() == 1) return Gather<Index>(device, own, vertices);
  const Array<Index> places = Shifted(device, vertices, 0);
  const Halo halo = MakeHalo(owners, places);
  return Gather<Index>(device, Read(device, halo, own), places);
}

std::uint64_t CountChanges(const Peers& peers, DeviceSpan<Index> before, DeviceSpan<Index> after) {
  return peers.Sum(Sum(peers.device(), Tabulate<std::uint64_t>(peers.device(), before.size(),
                                                               [=] EDGEWISE_DEVICE(Index i) {
                                                                 return before[i] != after[i] ? 1U
                                                                                              : 0U;
                                                               })));
}

}  // namespace edgewise::algorithms::inline EDGEWISE_SYSTEM
