// Levels that take most vertices just once, in all their lanes, from the far ends of the shortest
// paths back to the sources.
//
// A lane is ready at a vertex when it has been at the heads of all its tight arcs. A vertex whose
// lanes are all ready goes next. One that still lacks some waits in the far queue, which is let go
// only every few rounds, since lanes may be waiting for each other in a circle. What went ahead then
// moves so slowly that the rest soon catch up.
//
// Going backward, it also learns which lanes lead to anything that is wanted, and leaves out the
// others.
#pragma once

#include <cstdint>

#include "algorithms/lanes/cuda/frontier.cuh"
#include "algorithms/lanes/cuda/rows.cuh"
#include "algorithms/lanes/cuda/sweep.cuh"

namespace edgewise::algorithms {

// Leaves its memory as it found it.
class BackwardOrder {
 public:
  __device__ BackwardOrder(Frontier& frontier, Sweep& queues)
      : frontier_(frontier), memory_(frontier.memory), queues_(queues), arcs_(memory_.arc_counts) {}

  // For a whole warp, with each piece that was reached. The last two are of the thread's own lane.
  __device__ void Enlist(const Piece& piece, LaneMask arrived, bool is_wanted,
                         std::uint32_t tight_arcs) const {
    arcs_.Add(piece.vertex, tight_arcs);
    const LaneMask wanted = device::Vote(is_wanted);
    const LaneMask leading_on = device::Vote(tight_arcs != 0);
    if (device::Lane() != 0) return;
    Readiness& own = memory_.readiness[piece.vertex];
    atomicOr(&own.leading_on, leading_on);
    if (piece.index == 0) own.left = arrived, own.needed = wanted;
  }

  // Records the levels. Takes lanes off the tight arcs into where they are not needed.
  __device__ void Run() {
    frontier_.team.Sync();
    frontier_.ForEachReached<1>([&](const Piece& piece) {
      if (piece.index != 0) return;
      Readiness& own = memory_.readiness[piece.vertex];
      Ready(piece.vertex, own.left & ~own.leading_on);
      own.leading_on = 0;
    });
    for (std::uint32_t round = 1;; ++round) {
      frontier_.team.Sync();
      const bool is_stuck = frontier_.near.size() == 0;
      const bool is_done = is_stuck && queues_.far().size() == 0;
      AdmitAll(frontier_.near);
      if (is_stuck || round == kPatience) {
        AdmitAll(queues_.far());
        round = 0;
      }
      frontier_.team.Sync();
      if (is_done) return;
      frontier_.CloseLevel();
      queues_.TakeTurns([&](const Piece& piece, Turn turn) { Leave(piece, turn); });
    }
  }

 private:
  // Any thread.
  __device__ void Ready(VertexId v, LaneMask lanes) {
    if (lanes == 0) return;
    Readiness& own = memory_.readiness[v];
    const LaneMask before = atomicOr(&own.ready, lanes);
    if ((before | lanes) == own.left) return frontier_.near.Add(v);
    if (before == 0) queues_.far().Add(v);
  }

  // A vertex may be in both queues. Whoever takes its lanes admits it.
  __device__ void AdmitAll(device::TeamList<VertexId>& queue) {
    device::Team::Deal<1>({0, queue.size()}, [&](std::uint32_t i) {
      const VertexId v = queue[i];
      Readiness& own = memory_.readiness[v];
      const LaneMask lanes = atomicExch(&own.ready, 0U);
      if (lanes == 0) return;
      const LaneMask needed = own.needed & lanes;
      own.left &= ~lanes;
      own.needed &= ~lanes;
      queues_.AddTurn(v, lanes, needed);
      if (needed != 0) frontier_.AddVisit(v, needed);
    });
    queue.Clear();
  }

  __device__ void Leave(const Piece& piece, Turn turn) {
    const auto count_down = [&](std::uint32_t, Step step) {
      return device::Vote(HasOwnLane(step.lanes) && arcs_.CountDown(step.vertex));
    };
    const auto tell_tail = [&](std::uint32_t i, Step step, LaneMask ready) {
      if (const LaneMask needed = step.lanes & turn.needed; needed != 0)
        atomicOr(&memory_.readiness[step.vertex].needed, needed);
      if (const LaneMask idle = step.lanes & ~turn.needed; idle != 0)
        memory_.tight[frontier_.graph.in[i].arc] &= ~idle;
      Ready(step.vertex, ready);
    };
    frontier_.ForEachStepIn(piece, turn.lanes, count_down, tell_tail);
  }

  Frontier& frontier_;
  const SearchMemory& memory_;
  Sweep& queues_;
  const CounterRows arcs_;  // The tight ones out of a vertex, at whose heads a lane has yet to be.
};

}  // namespace edgewise::algorithms
