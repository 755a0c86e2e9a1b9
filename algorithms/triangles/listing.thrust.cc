#include "algorithms/triangles/listing.h"

#include "algorithms/neighbours/meeting.h"
#include "algorithms/partitioned/halo.h"

namespace edgewise::algorithms::inline EDGEWISE_SYSTEM::triangle_listing {
namespace {

// A hub has few later neighbours: no list is longer than the root of the number of arcs.
void CountDues(neighbours::Meeting meeting, bool counts_direction,
               DeviceSpan<std::uint64_t> due_to_own, DeviceSpan<Index> due_to_item) {
  ForEach(due_to_own.size(), [=] EDGEWISE_DEVICE(Index v) {
    if (meeting.own.Of(v).size() < 2) return;
    const auto arcs = [=](neighbours::Neighbour side) {
      return counts_direction ? side.ways() : 2;
    };
    meeting.ForEachCommon(v, meeting.partners.Of(v),
                          [&](Index second, Index third, Index opposite) {
                            due_to_own[v] += arcs(meeting.borrowed.items[opposite]);
                            due_to_item[second] += arcs(meeting.own.items[third]);
                            due_to_item[third] += arcs(meeting.own.items[second]);
                          });
  });
}

Array<std::uint64_t> DueToHalo(Device& device, DeviceSpan<Index> place,
                               DeviceSpan<Index> due_to_item, std::size_t halo_size) {
  Array<std::uint64_t> dues = Filled<std::uint64_t>(device, halo_size, 0);
  ForEach(place.size(), [=, due = dues.view()] EDGEWISE_DEVICE(Index item) {
    if (due_to_item[item] > 0) AtomicAdd<std::uint64_t>(due[place[item]], due_to_item[item]);
    due_to_item[item] = 0;
  });
  return dues;
}

}  // namespace

Listing::Listing(const Shard& shard, bool counts_direction)
    : shard_(shard),
      device_(shard.device()),
      counts_direction_(counts_direction),
      lender_(shard.owners, neighbours::ListNeighbours(shard, neighbours::Listed::kLater)),
      due_to_own_(Filled<std::uint64_t>(device_, shard.owners.own_count(), 0)),
      due_to_item_(Filled<Index>(device_, lender_.lists().items.size(), 0)),
      turn_(lender_.FirstTurn(lender_.lists().items)) {}

Progress Listing::Round() {
  const neighbours::Lists later = lender_.lists().view();
  const neighbours::Loan loan = lender_.Lend(later.items, turn_);
  CountDues({later, later, loan}, counts_direction_, due_to_own_, due_to_item_);
  if (++turn_.index < turn_.count) return {.estimate = turn_.progress()};
  PayDues();
  return {.is_done = true};
}

Snapshot Listing::Save() {
  PayDues();
  return Snapshot::Of(turn_, Dues());
}

void Listing::Restore(const Snapshot& snapshot) {
  turn_ = Unpack<neighbours::Turn>(snapshot.shared);
  due_to_own_ = {device_, snapshot.ByVertex<std::uint64_t>()};
}

void Listing::PayDues() {
  AddAtOwners(shard_.halo,
              DueToHalo(device_, lender_.lists().place, due_to_item_, shard_.halo.vertices.size()),
              due_to_own_);
}

}  // namespace edgewise::algorithms::inline EDGEWISE_SYSTEM::triangle_listing
