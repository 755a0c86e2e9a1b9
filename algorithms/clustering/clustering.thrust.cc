#include "algorithms/clustering/clustering.h"

#include <algorithm>

#include "algorithms/partitioned/halo.h"
#include "algorithms/partitioned/program.h"

namespace edgewise::algorithms::clustering {
namespace {

// A vertex in a list, and whether arcs join it to the list's own vertex one way or both.
struct Neighbour {
  constexpr VertexId vertex() const { return bits / 2; }
  constexpr Index ways() const { return 1 + bits % 2; }

  std::uint32_t bits = 0;
};

// Ascending lists of neighbours, end to end.
struct Lists {
  EDGEWISE_DEVICE Indexes Of(Index list) const { return {first[list], first[list + 1]}; }

  DeviceSpan<Index> first;
  DeviceSpan<Neighbour> items;
};

// Calls `visit` once with each other vertex that has an arc to or from `v`, and 1 or 2 ways.
template <typename Visit>
EDGEWISE_DEVICE void ForEachNeighbour(const Arcs& arcs, Index v, Visit visit) {
  Indexes out = arcs.Out(v);
  Indexes in = arcs.In(v);
  const auto next = [&](Indexes row) { return row.size() > 0 ? arcs.far[row.first] : ~Index{0}; };
  while (out.size() + in.size() > 0) {
    const Index far = std::min(next(out), next(in));
    const Index ways = (next(out) == far ? 1 : 0) + (next(in) == far ? 1 : 0);
    while (next(out) == far) ++out.first;
    while (next(in) == far) ++in.first;
    if (far != arcs.first_own + v) visit(far, ways);
  }
}

template <typename Visit>
EDGEWISE_DEVICE void ForEachLater(const Arcs& arcs, DeviceSpan<Index> degree, Index v,
                                  Visit visit) {
  const Index self = arcs.first_own + v;
  ForEachNeighbour(arcs, v, [&](Index far, Index ways) {
    if (degree[far] != degree[self] ? degree[far] > degree[self] : far > self) visit(far, ways);
  });
}

Array<Index> Degrees(Device& device, Arcs arcs) {
  return Tabulate<Index>(device, arcs.own_count, [=] EDGEWISE_DEVICE(Index v) {
    Index count = 0;
    ForEachNeighbour(arcs, v, [&](Index, Index) { ++count; });
    return count;
  });
}

Array<Index> ListSizes(Device& device, Arcs arcs, DeviceSpan<Index> degree) {
  return Tabulate<Index>(device, arcs.own_count, [=] EDGEWISE_DEVICE(Index v) {
    Index count = 0;
    ForEachLater(arcs, degree, v, [&](Index, Index) { ++count; });
    return count;
  });
}

// `place` gets the number in the halo of each item.
void FillLists(Arcs arcs, DeviceSpan<Index> degree, DeviceSpan<VertexId> halo, Lists lists,
               DeviceSpan<Index> place) {
  ForEach(arcs.own_count, [=] EDGEWISE_DEVICE(Index v) {
    Index item = lists.first[v];
    ForEachLater(arcs, degree, v, [&](Index far, Index ways) {
      place[item] = far;
      lists.items[item++] = {2 * halo[far] + ways - 1};
    });
  });
}

// The items that all intersections of this rank will pass.
std::uint64_t Work(Device& device, Lists own, DeviceSpan<Index> place, DeviceSpan<Index> size) {
  return Sum(Tabulate<std::uint64_t>(device, own.first.size() - 1, [=] EDGEWISE_DEVICE(Index v) {
    std::uint64_t work = 0;
    for (const Index item : own.Of(v)) work += own.Of(v).size() + size[place[item]];
    return work;
  }));
}

// The vertices whose lists are borrowed in one round.
struct Turn {
  constexpr bool Has(Neighbour neighbour) const { return neighbour.vertex() % count == index; }

  Index index = 0;
  Index count = 1;
};

void Want(Turn turn, Lists own, DeviceSpan<Index> place, Worklist::Inlet wanted) {
  ForEach(place.size(), [=] EDGEWISE_DEVICE(Index item) {
    if (turn.Has(own.items[item])) wanted.Add(place[item]);
  });
}

void CopyLists(Lists own, DeviceSpan<VertexId> asked, VertexId first_own, Lists copies) {
  ForEach(asked.size(), [=] EDGEWISE_DEVICE(Index i) {
    Index to = copies.first[i];
    for (const Index from : own.Of(asked[i] - first_own)) copies.items[to++] = own.items[from];
  });
}

void Invert(DeviceSpan<Index> places, DeviceSpan<Index> inverse) {
  ForEach(places.size(), [=] EDGEWISE_DEVICE(Index i) { inverse[places[i]] = i; });
}

// Each corner of a triangle is due the arcs between the other two. A thread notes what the two
// later ones are due on the items of its own list.
void MeetLists(Turn turn, Lists own, DeviceSpan<Index> place, Lists borrowed,
               DeviceSpan<Index> list_of, DeviceSpan<std::uint64_t> due_to_own,
               DeviceSpan<Index> due_to_item) {
  ForEach(due_to_own.size(), [=] EDGEWISE_DEVICE(Index v) {
    for (const Index second : own.Of(v)) {
      if (!turn.Has(own.items[second])) continue;
      Indexes ours = own.Of(v);
      Indexes theirs = borrowed.Of(list_of[place[second]]);
      while (ours.size() > 0 && theirs.size() > 0) {
        const Neighbour a = own.items[ours.first];
        const Neighbour b = borrowed.items[theirs.first];
        if (a.vertex() == b.vertex()) {
          due_to_own[v] += b.ways();
          due_to_item[second] += a.ways();
          due_to_item[ours.first] += own.items[second].ways();
        }
        ours.first += a.vertex() <= b.vertex() ? 1 : 0;
        theirs.first += b.vertex() <= a.vertex() ? 1 : 0;
      }
    }
  });
}

Array<std::uint64_t> DueToHalo(Device& device, DeviceSpan<Index> place,
                               DeviceSpan<Index> due_to_item, std::size_t halo_size) {
  Array<std::uint64_t> dues = Filled<std::uint64_t>(device, halo_size, 0);
  ForEach(place.size(), [=, due = dues.view()] EDGEWISE_DEVICE(Index item) {
    AtomicAdd<std::uint64_t>(due[place[item]], due_to_item[item]);
  });
  return dues;
}

class Triangles final : public Program {
 public:
  Triangles(const Shard& shard, const ProgramInput& /*input*/)
      : shard_(shard),
        device_(shard.device()),
        degree_(Degrees(device_, shard.arcs())),
        due_to_own_(Filled<std::uint64_t>(device_, degree_.size(), 0)),
        wanted_(device_, shard.halo.vertices.size()),
        list_of_(device_, shard.halo.vertices.size()) {
    const Array<Index> halo_degree = Read(device_, shard.halo, degree_);
    size_ = ListSizes(device_, shard.arcs(), halo_degree);
    halo_size_ = Read(device_, shard.halo, size_);
    first_ = Starts(device_, size_);
    items_ = {device_, first_.Last(device_)};
    place_ = {device_, items_.size()};
    due_to_item_ = Filled<Index>(device_, items_.size(), 0);
    FillLists(shard.arcs(), halo_degree, shard.halo.vertices, own(), place_);
    turn_.count = CountTurns();
  }

  Progress Round() override {
    Want(turn_, own(), place_, wanted_.inlet());
    const Array<Index> wanted = wanted_.Take();
    Invert(wanted, list_of_);
    const Array<Index> first = Starts(device_, Gather<Index>(device_, halo_size_, wanted));
    const Array<Neighbour> items = Borrow(Gather<VertexId>(device_, shard_.halo.vertices, wanted));
    MeetLists(turn_, own(), place_, {first, items}, list_of_, due_to_own_, due_to_item_);
    if (++turn_.index < turn_.count)
      return {.estimate = static_cast<double>(turn_.index) / turn_.count};

    PayDues();
    return {.is_done = true};
  }

  Snapshot Save() override {
    PayDues();
    return Snapshot::Of(turn_, due_to_own_.Download(device_));
  }

  void Restore(const Snapshot& snapshot) override {
    turn_ = Unpack<Turn>(snapshot.shared);
    due_to_own_ = {device_, snapshot.ByVertex<std::uint64_t>()};
  }

  Columns Values() const override {
    const std::vector<std::uint64_t> arcs = due_to_own_.Download(device_);
    std::vector<double> values;
    for (const std::uint64_t degree : degree_.Download(device_)) {
      const auto pairs = static_cast<double>(degree * (degree - 1));
      values.push_back(degree < 2 ? 0 : static_cast<double>(arcs[values.size()]) / pairs);
    }
    return OneColumn({std::move(values)});
  }

 private:
  Lists own() const { return {first_, items_}; }

  void PayDues() {
    AddAtOwners(shard_.halo, DueToHalo(device_, place_, due_to_item_, list_of_.size()),
                due_to_own_);
    due_to_item_ = Filled<Index>(device_, items_.size(), 0);
  }

  // Enough that a rank borrows about as much at a time as it owns, and that a round is short. Each
  // also passes over all lists, so they must not be too many.
  Index CountTurns() const {
    const std::uint64_t work_per_turn = std::max<std::uint64_t>(1U << 27U, 8 * items_.size());
    const std::uint64_t own_turns = Work(device_, own(), place_, halo_size_) / work_per_turn + 1;
    return std::max(shard_.peers().size(),
                    std::ranges::max(shard_.peers().AllGather(static_cast<Index>(own_turns))));
  }

  // The lists of these ascending vertices, end to end.
  Array<Neighbour> Borrow(const Array<VertexId>& vertices) const {
    const VertexId first_own = shard_.owners.first_own();
    const Routing requests = ToOwners(shard_.owners, vertices);
    const Array<VertexId> asked = requests.Forward(vertices);
    const Array<Index> first = Starts(device_, Gather<Index>(device_, size_, asked, first_own));
    const Array<Neighbour> copies(device_, first.Last(device_));
    CopyLists(own(), asked, first_own, {first, copies});

    Offsets outgoing;
    for (const std::size_t request : requests.incoming())
      outgoing.push_back(first.Slice(request, 1).Last(device_));
    return Routing(shard_.peers(), outgoing).Forward(copies);
  }

  const Shard& shard_;
  Device& device_;
  const Array<Index> degree_;  // By own vertex: its distinct neighbours.
  Array<std::uint64_t> due_to_own_;
  Worklist wanted_;
  const Array<Index> list_of_;  // By vertex of the halo: which of the borrowed lists is its.
  Array<Index> size_;           // Of the list of each own vertex.
  Array<Index> halo_size_;      // The same, for the halo.
  Array<Index> first_;
  Array<Neighbour> items_;
  Array<Index> place_;
  Array<Index> due_to_item_;
  Turn turn_;
};

PlanEstimate EstimateOf(const GraphInfo& graph, const Settings&) {
  return PartitionedEstimate(graph, /*version=*/1, 64, 10);
}

}  // namespace

Algorithm Clustering(ThisSystem) {
  return {.name = "clustering",
          .summary = "For each vertex, the share of the possible arcs among its neighbours",
          .tables = {{RowKind::kVertices, {{"clustering"}}}},
          .weights = WeightUse::kNone,
          .estimate = EstimateOf,
          .plan = PartitionedPlan{Start<Triangles>}};
}

}  // namespace edgewise::algorithms::clustering
