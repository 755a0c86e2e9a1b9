// Closing an arc matters only to the lanes in which it is the one tight arc into its head. For each
// such arc, a flood finds the vertices behind it, all of whose shortest paths take it. A sweep over
// those alone then finds their detours, with each arc as long as its slack.
//
// So a closure costs what lies behind it, and a batch at most its vertices times their depth.
#include "algorithms/lanes/cuda/row_search.cuh"
#include "algorithms/travel/cuda/lane_demand.cuh"
#include "algorithms/vitality/cuda/kernel.h"
#include "algorithms/vitality/slack.h"

namespace edgewise::algorithms::vitality {
namespace {

struct alignas(8) Closure {
  ArcId arc = 0;
  LaneMask lanes = 0;
};

struct ClosureArguments {
  void Equip(device::TeamMemory& memory) {
    demand.Equip(memory, work.search.width);
    detours = {memory, work.graph, work.search.width, 32};
    behind = memory.Take<LaneMask>(work.graph.vertex_count(), std::byte{0});
    closures = memory.Take<Closure>(work.graph.head.size());
  }

  BatchWork work;
  travel::DeviceDemand demand;
  Closing closing;
  AnyDistances detours;
  device::PerTeam<LaneMask> behind;  // By vertex: the lanes in which it is behind the closed arc.
  device::PerTeam<Closure> closures;
};

// Of one batch, whose tight arcs are marked. Leaves its memory as it found it.
template <typename Length>
class TeamClosures {
 public:
  __device__ TeamClosures(const ClosureArguments& arguments, Frontier& frontier,
                          RowSearch<Length>& search, const travel::LaneDemand& demand)
      : arguments_(arguments),
        graph_(frontier.graph),
        frontier_(frontier),
        search_(search),
        demand_(demand),
        ways_in_(frontier.memory.arc_counts),
        detours_(arguments.detours) {}

  __device__ void Run(device::TeamList<Closure>& closures) {
    ForEachTightArc([&](VertexId head) { ways_in_.Add(head, 1); });
    frontier_.ForEachReached([&](const Piece& piece) { ListClosures(piece, closures); });
    frontier_.team.Sync();
    for (std::uint32_t i = 0; i < closures.size(); ++i) Close(closures[i]);
    closures.Clear();
    ForEachTightArc([&](VertexId head) { ways_in_.CountDown(head); });
  }

 private:
  template <typename Action>
  __device__ void ForEachTightArc(Action action) {
    frontier_.ForEachReached([&](const Piece& piece) { ForEachHead(piece, kAllLanes, action); });
    frontier_.team.Sync();
  }

  // In the thread's own lane.
  template <typename Action>
  __device__ void ForEachHead(const Piece& piece, LaneMask lanes, Action action) const {
    frontier_.ForEachStepOut(piece, lanes, [&](ArcId, Step step) {
      if (HasOwnLane(step.lanes)) action(step.vertex);
    });
  }

  __device__ void ListClosures(const Piece& piece, device::TeamList<Closure>& closures) const {
    const auto is_only_way = [&](ArcId, Step step) {
      return device::Vote(HasOwnLane(step.lanes) && ways_in_.Get(step.vertex) == 1 &&
                          search_.Distance(step.vertex) < arguments_.closing.widest.As<Length>());
    };
    const auto list = [&](ArcId arc, Step, LaneMask lanes) {
      if (lanes != 0 && arguments_.closing.is_asked[graph_.edge[arc]] != 0)
        closures.Add({arc, lanes});
    };
    frontier_.ForEachStepOut(piece, kAllLanes, is_only_way, list);
  }

  __device__ void Close(Closure closure) {
    FindBehind(closure);
    search_.sweep.Begin();
    ForEachBehind([&](const Piece& piece, LaneMask lanes) {
      ForEachHead(piece, lanes, [&](VertexId head) { ways_in_.Add(head, 1); });
      Enter(piece, lanes, closure.arc);
    });
    search_.sweep.Run([&](const Piece& piece, LaneMask lanes) { Leave(piece, lanes); });
    for (std::uint32_t i = 0; i < arguments_.demand.radii.size(); ++i)
      AddLosses(graph_.edge[closure.arc], i);
    frontier_.team.Sync();
    ForEachBehind([&](const Piece& piece, LaneMask lanes) { Reopen(piece, lanes); });
    frontier_.ForgetLevels();
    frontier_.team.Sync();
  }

  template <typename Action>
  __device__ void ForEachBehind(Action action) const {
    frontier_.ForEachVisit(frontier_.all_levels(), action);
  }

  // Counts down the ways into the heads of all that it finds.
  __device__ void FindBehind(Closure closure) {
    if (device::Team::is_leader()) frontier_.Touch(graph_.head[closure.arc], closure.lanes);
    const auto count_down = [&](ArcId, Step step) {
      return device::Vote(HasOwnLane(step.lanes) && ways_in_.CountDown(step.vertex));
    };
    const auto touch = [&](ArcId, Step step, LaneMask lanes) {
      if (lanes != 0) frontier_.Touch(step.vertex, lanes);
    };
    frontier_.Flood<device::kWarpThreads>(
        [&](VertexId v, LaneMask lanes) { arguments_.behind[v] |= lanes; },
        [&](const Piece& piece, LaneMask lanes) {
          frontier_.ForEachStepOut(piece, lanes, count_down, touch);
        });
  }

  __device__ Length SlackOf(Length near, ArcId arc, Length far) const {
    return Slack(near + search_.ArcLength(arc), far, graph_.facts.tie_tolerance);
  }

  // For a whole warp.
  __device__ Sweep::Lowered Offer(VertexId v, Length detour) const {
    const bool is_better = detour < kFar<Length> && detour < detours_.Get(v);
    return search_.Lower(detours_, v, is_better, detour, detour);
  }

  // By the open arcs from where the closure changes nothing.
  __device__ void Enter(const Piece& piece, LaneMask lanes, ArcId closed) {
    const Length far = search_.Distance(piece.vertex);
    const auto read = [&](std::uint32_t i) {
      const InArc in = graph_.in[i];
      return Step{in.tail, in.arc == closed ? 0 : lanes & ~arguments_.behind[in.tail]};
    };
    Length least = kFar<Length>;
    ForEachStep({piece.in_begin, piece.in_end}, read, [&](std::uint32_t i, Step step) {
      const Length near = HasOwnLane(step.lanes) ? search_.Distance(step.vertex) : kFar<Length>;
      const Length slack =
          near < kFar<Length> ? SlackOf(near, graph_.in[i].arc, far) : kFar<Length>;
      least = slack < least ? slack : least;
    });
    const Sweep::Lowered lowered = Offer(piece.vertex, least);
    if (device::Lane() == 0) search_.sweep.Wake(piece.vertex, lowered);
  }

  __device__ void Leave(const Piece& piece, LaneMask lanes) {
    const Length near = search_.Distance(piece.vertex);
    const Length detour = HasOwnLane(lanes) ? detours_.Get(piece.vertex) : kFar<Length>;
    const auto read = [&](ArcId arc) {
      const VertexId head = graph_.head[arc];
      return Step{head, lanes & arguments_.behind[head]};
    };
    const auto offer = [&](ArcId arc, Step step) {
      return Offer(step.vertex, HasOwnLane(step.lanes)
                                    ? detour + SlackOf(near, arc, search_.Distance(step.vertex))
                                    : kFar<Length>);
    };
    ForEachStep({piece.out_begin, piece.out_end}, read, offer, search_.Waker());
  }

  __device__ void AddLosses(EdgeId edge, std::uint32_t radius) const {
    const auto beyond = arguments_.demand.radii[radius].As<Length>();
    fixed_point::Value added = 0;
    fixed_point::Value cut_off = 0;
    ForEachBehind([&](const Piece& piece, LaneMask lanes) {
      if (piece.index != 0 || !HasOwnLane(lanes)) return;
      const Length distance = search_.Distance(piece.vertex);
      if (distance >= beyond) return;
      const double amount = demand_.To(piece.vertex, static_cast<double>(distance));
      if (const Length detour = detours_.Get(piece.vertex); detour < kFar<Length>) {
        added +=
            fixed_point::Of(amount * (static_cast<double>(detour) * arguments_.closing.per_length));
      } else {
        cut_off += fixed_point::Of(amount);
      }
    });
    const std::size_t edges = arguments_.closing.is_asked.size();
    AddAcrossWarp(2 * edges * radius + edge, added);
    AddAcrossWarp(2 * edges * radius + edges + edge, cut_off);
  }

  __device__ void AddAcrossWarp(std::size_t sum, fixed_point::Value own) const {
    if (device::Vote(own != 0) == 0) return;
    fixed_point::Value total = 0;
    for (std::uint32_t limb = 0; limb < fixed_point::kLimbs; ++limb) {
      total += fixed_point::Value{device::WarpSum(Word{fixed_point::Limb(own, limb)})}
               << (limb * fixed_point::kLimbBits);
    }
    if (device::Lane() == 0) AddToSum(arguments_.work, sum, total);
  }

  __device__ void Reopen(const Piece& piece, LaneMask lanes) const {
    if (piece.index != 0) return;
    if (HasOwnLane(lanes)) detours_.ResetOwn(piece.vertex);
    if (device::Lane() == 0) atomicExch(&arguments_.behind[piece.vertex], 0U);
  }

  const ClosureArguments& arguments_;
  const DeviceGraph& graph_;
  Frontier& frontier_;
  RowSearch<Length>& search_;
  const travel::LaneDemand& demand_;
  const CounterRows ways_in_;  // The tight arcs into a vertex.
  const DistanceRows<Length> detours_;
};

template <typename Length>
__global__ void __launch_bounds__(device::kBlockThreads, device::kBlocksPerMultiprocessor)
    CloseEdges(const __grid_constant__ ClosureArguments arguments) {
  Frontier frontier(arguments.work.graph, arguments.work.search);
  RowSearch<Length> search(frontier);
  device::TeamList<Closure> closures(arguments.closures, frontier.memory.counters->of_kernel);
  ForEachOrder(arguments.work.dispatch, frontier.team, [&](const BatchOrder& order) {
    const travel::LaneDemand demand(arguments.demand, arguments.work, order.batch);
    search.Settle(order.batch);
    search.MarkTightArcs(order.batch);
    TeamClosures<Length>(arguments, frontier, search, demand).Run(closures);
    demand.AddUnrouted(search);
    search.Clear();
    demand.Clear();
  });
}

}  // namespace

std::unique_ptr<TaskRunner> NewRunnerOnGpu(const travel::GpuQuestion& question, Closing closing) {
  const SearchKind search = question.graph().facts.search;
  return question.NewRunner({std::make_unique<KernelWith<ClosureArguments>>(
      search == SearchKind::kInt32   ? CloseEdges<std::int32_t>
      : search == SearchKind::kInt64 ? CloseEdges<std::int64_t>
                                     : CloseEdges<double>,
      ClosureArguments{.demand = question.demand(), .closing = closing})});
}

}  // namespace edgewise::algorithms::vitality
