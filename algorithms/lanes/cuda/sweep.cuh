// Label correction in one order for the whole batch, with a near and a far queue (after Davidson et
// al. 2014).
//
// A vertex is due when the front comes to its distance from the nearest source, and then leaves in
// all its lanes. Sources that lie close see nearly that order too. Where they do not, a lane is
// lowered behind the front, which waits until it has caught up. So most vertices leave just once.
//
// A lane that lies far behind the others would flood all that they have passed, in no order. So it
// has only some leeway, and beyond that waits for the front itself.
//
// In whatever order the atomics come, it ends at the same labels.
#pragma once

#include <cstdint>

#include "algorithms/lanes/cuda/frontier.cuh"

namespace edgewise::algorithms {

// Every thread of the team has one.
class Sweep {
 public:
  // What a step has done to the row at its far end.
  struct Lowered {
    LaneMask lanes = 0;
    Ticks nearest = 0;  // Of those.
  };

  __device__ explicit Sweep(Frontier& frontier)
      : frontier_(frontier),
        memory_(frontier.memory),
        turns_(memory_.turns, memory_.counters->turns),
        far_(memory_.far, memory_.counters->far),
        other_far_(memory_.other_far, memory_.counters->other_far) {}

  // Before the first Wake of each.
  __device__ void Begin() {
    front_ = frontier_.graph.facts.stride;
    ++number_;
  }

  // For a whole warp, whose threads say whether they have lowered their lane, and to what distance.
  __device__ Lowered Tell(bool has_lowered, double distance) const {
    const LaneMask lanes = device::Vote(has_lowered);
    if (lanes == 0) return {};
    const double ticks = distance * frontier_.graph.facts.ticks_per_length;
    const Ticks own = has_lowered && ticks < kLastTick ? static_cast<Ticks>(ticks) : kLastTick;
    return {lanes, __reduce_min_sync(device::kWholeWarp, own)};
  }

  // Any thread.
  __device__ void Wake(VertexId v, Lowered lowered) {
    if (lowered.lanes == 0) return;
    Waking& waking = memory_.waking[v];
    const Ticks leeway = waking.sweep == number_ ? kLeeway : 0;
    const Ticks due = lowered.nearest > leeway ? lowered.nearest - leeway : 0;
    atomicOr(&waking.lanes, lowered.lanes);
    if (~atomicMax(&waking.urgency, ~due) < front_) return;
    if (due < front_) return frontier_.near.Add(v);
    if (atomicOr(&waking.is_far, 1U) == 0) far().Add(v);
  }

  // Until nothing is woken any more. A warp gets to `leave` each piece that is due, with its lanes.
  template <typename Leave>
  __device__ void Run(Leave leave) {
    while (true) {
      frontier_.team.Sync();
      const bool moves = frontier_.near.size() == 0;
      const bool is_done = moves && far().size() == 0;
      moves ? MoveFront() : AdmitNear();
      frontier_.team.Sync();
      if (is_done) return;
      if (turns_.size() == 0) front_ = ~static_cast<Ticks>(memory_.counters->most_urgent);
      TakeTurns([&](const Piece& piece, Turn turn) { leave(piece, turn.lanes); });
    }
  }

  __device__ bool IsReached(VertexId v) const { return memory_.waking[v].sweep != 0; }

  // These two make way for the next batch: for one vertex, and for all, by the whole team.
  __device__ void Reset(VertexId v) const { memory_.waking[v].sweep = 0; }
  __device__ void ResetAll() const { device::Team::Fill(memory_.waking, Waking()); }
  __device__ void EndBatch() { number_ = 0; }

  // The queues, which serve others between sweeps.

  __device__ device::TeamList<VertexId>& far() { return moves_ % 2 == 0 ? far_ : other_far_; }

  // Any thread.
  __device__ void AddTurn(VertexId v, LaneMask lanes, LaneMask needed = 0) {
    frontier_.AddPieces(turns_, v, [&](std::uint32_t piece) { return Turn{piece, lanes, needed}; });
  }

  // After a Sync: has a warp `take` each turn that was added.
  template <typename Take>
  __device__ void TakeTurns(Take take) {
    device::Team::Deal<device::kWarpThreads>({0, turns_.size()}, [&](std::uint32_t i) {
      const Turn turn = turns_[i];
      const Piece piece = frontier_.graph.pieces[turn.piece];
      if (device::Lane() == 0) device::ProbeVisit(turn.lanes);
      take(piece, turn);
    });
    turns_.Clear();
  }

 private:
  static constexpr Ticks kLeeway = 12 * kTicksOfAMeanArc;
  static constexpr Ticks kLastTick = 0xffff0000;  // The front can still pass it.

  __device__ void Admit(VertexId v) {
    Waking& waking = memory_.waking[v];
    if (waking.sweep == 0) frontier_.Reach(v);
    AddTurn(v, waking.lanes);
    waking = {.is_far = waking.is_far, .sweep = number_};
  }

  __device__ void AdmitNear() {
    device::Team::Deal<1>({0, frontier_.near.size()},
                          [&](std::uint32_t i) { Admit(frontier_.near[i]); });
    frontier_.near.Clear();
  }

  // Admits what the front passes, and notes where it should go if that is nothing. The number of
  // the move lies above that note, so a new one beats all that are old.
  __device__ void MoveFront() {
    front_ += frontier_.graph.facts.stride;
    device::TeamList<VertexId>& waiting = far();
    ++moves_;
    Ticks nearest = kLastTick;
    device::Team::Deal<1>({0, waiting.size()}, [&](std::uint32_t i) {
      const VertexId v = waiting[i];
      Waking& waking = memory_.waking[v];
      const Ticks due = ~waking.urgency;
      if (waking.lanes != 0 && due >= front_) {
        nearest = due < nearest ? due : nearest;
        return far().Add(v);
      }
      waking.is_far = 0;
      if (waking.lanes != 0) Admit(v);
    });
    waiting.Clear();
    nearest = __reduce_min_sync(device::kWholeWarp, nearest);
    if (device::Lane() == 0)
      atomicMax(&memory_.counters->most_urgent, Word{moves_} << 32U | static_cast<Ticks>(~nearest));
  }

  Frontier& frontier_;
  const SearchMemory& memory_;
  device::TeamList<Turn> turns_;
  device::TeamList<VertexId> far_;  // A move of the front sifts one of these into the other.
  device::TeamList<VertexId> other_far_;
  Ticks front_ = 0;  // All that is due before it is near.
  std::uint32_t moves_ = 0;
  std::uint32_t number_ = 0;  // Of this sweep, in its batch.
};

}  // namespace edgewise::algorithms
