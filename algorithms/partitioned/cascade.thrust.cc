#include "algorithms/partitioned/cascade.h"

#include <utility>

#include "algorithms/partitioned/halo.h"
#include "algorithms/partitioned/row_pieces.h"

namespace edgewise::algorithms::inline EDGEWISE_SYSTEM {
namespace {

struct Dominoes {
  // Returns whether that has made it fall.
  EDGEWISE_DEVICE bool Lower(Index v, Index amount) const {
    for (Index old = AtomicLoad(count[v]); old > floor; old = AtomicLoad(count[v])) {
      const Index lower = old - floor > amount ? old - amount : floor;
      if (AtomicReplace(count[v], old, lower)) return lower == floor;
    }
    return false;
  }

  EDGEWISE_DEVICE void Enqueue(Index v) const { queue[AtomicAdd(queue_end[0], 1U)] = v; }

  DeviceSpan<Index> count;
  Index floor;
  DeviceSpan<Index> queue;
  DeviceSpan<Index> queue_end;
};

constexpr Index kNoneFell = ~Index{0};

// Returns one of the own vertices that fall by these arcs, and queues the others.
EDGEWISE_DEVICE Index PushAlong(const Arcs& arcs, Indexes some, const Dominoes& dominoes,
                                DeviceSpan<Index> owed, const Worklist::Inlet& creditors) {
  Index fallen = kNoneFell;
  for (const Index arc : some) {
    const Index own = arcs.far[arc] - arcs.first_own;
    if (own >= arcs.own_count) {
      if (AtomicAdd(owed[arcs.far[arc]], 1U) == 0) creditors.Add(arcs.far[arc]);
    } else if (dominoes.Lower(own, 1)) {
      if (fallen != kNoneFell) dominoes.Enqueue(fallen);
      fallen = own;
    }
  }
  return fallen;
}

// A thread goes on with one vertex that it brings down, so a chain takes one step. A hub waits for
// the next, which cuts it.
void BringDown(Arcs arcs, Way way, const RowPieces& falling, Dominoes dominoes,
               DeviceSpan<Index> owed, Worklist::Inlet creditors) {
  ForEachPiece(falling, [=] EDGEWISE_DEVICE(Indexes row) {
    while (true) {
      const Index next = PushAlong(arcs, row, dominoes, owed, creditors);
      if (next == kNoneFell) return;
      row = arcs.Of(next, way);
      if (row.size() > kLongestPiece) return dominoes.Enqueue(next);
    }
  });
}

Array<Index> TakeOwed(Device& device, DeviceSpan<Index> creditors, DeviceSpan<Index> owed) {
  return Tabulate<Index>(device, creditors.size(), [=] EDGEWISE_DEVICE(Index i) {
    const Index amount = owed[creditors[i]];
    owed[creditors[i]] = 0;
    return amount;
  });
}

void LowerEach(DeviceSpan<VertexId> vertices, DeviceSpan<Index> amounts, VertexId first_own,
               Dominoes dominoes) {
  ForEach(vertices.size(), [=] EDGEWISE_DEVICE(Index i) {
    const Index own = vertices[i] - first_own;
    if (dominoes.Lower(own, amounts[i])) dominoes.Enqueue(own);
  });
}

void EnqueueEach(DeviceSpan<Index> vertices, Dominoes dominoes) {
  ForEach(vertices.size(), [=] EDGEWISE_DEVICE(Index i) { dominoes.Enqueue(vertices[i]); });
}

}  // namespace

Cascade::Cascade(const Shard& shard, Way way, Array<Index> counts)
    : shard_(shard),
      device_(shard.device()),
      way_(way),
      counts_(std::move(counts)),
      queue_(device_, counts_.size()),
      queue_end_(Filled<Index>(device_, 1, 0)),
      owed_(Filled<Index>(device_, shard.peers().size() > 1 ? shard.halo.vertices.size() : 0, 0)),
      creditors_(device_, owed_.size()) {}

Array<Index> Cascade::Falling() const {
  return queue_.Slice(queue_begin_, queue_end_.Last(device_) - queue_begin_);
}

void Cascade::Topple(const Array<Index>& vertices) {
  EnqueueEach(vertices, {counts_, 0, queue_, queue_end_});
}

bool Cascade::Run(Index floor, int most_steps) {
  for (int step = 0; step < most_steps; ++step) {
    const Array<Index> falling = Falling();
    if (shard_.peers().Sum(falling.size()) == 0) return true;
    queue_begin_ += static_cast<Index>(falling.size());
    BringDown(shard_.arcs(), way_, {shard_, way_, falling}, {counts_, floor, queue_, queue_end_},
              owed_, creditors_.inlet());
    if (shard_.peers().size() > 1) TellOwners(floor);
  }
  return false;
}

void Cascade::TellOwners(Index floor) {
  const Array<Index> creditors = creditors_.Take();
  const Told<Index> told = Tell(shard_, creditors, TakeOwed(device_, creditors, owed_));
  LowerEach(told.vertices, told.values, shard_.owners.first_own(),
            {counts_, floor, queue_, queue_end_});
}

}  // namespace edgewise::algorithms::inline EDGEWISE_SYSTEM
