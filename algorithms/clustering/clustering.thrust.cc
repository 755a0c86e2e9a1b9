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
  if (arcs.rows == 1) {
    Index last = ~Index{0};
    for (const Index arc : arcs.Out(v)) {
      const Index far = arcs.far[arc];
      if (far != last && far != arcs.first_own + v) visit(far, 2);
      last = far;
    }
    return;
  }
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
  constexpr bool Has(Neighbour neighbour) const {
    return count == 1 || neighbour.vertex() % count == index;
  }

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

// Finds vertices in a stretch of a list. It is nearly empty, so most misses take one look.
class Lookup {
 public:
  static constexpr Index kMostItems = 255;
  static constexpr Index kAbsent = ~Index{0};

  EDGEWISE_DEVICE Lookup(DeviceSpan<Neighbour> items, Indexes stretch)
      : items_(items), first_(stretch.first) {
    for (const Index item : stretch) {
      Index slot = SlotOf(items[item].vertex());
      while (slots_[slot] != 0) slot = (slot + 1) % kSlots;
      slots_[slot] = static_cast<std::uint8_t>(item - first_ + 1);
    }
  }

  EDGEWISE_DEVICE Index Find(VertexId v) const {
    for (Index slot = SlotOf(v); slots_[slot] != 0; slot = (slot + 1) % kSlots) {
      const Index item = first_ + slots_[slot] - 1;
      if (items_[item].vertex() == v) return item;
    }
    return kAbsent;
  }

 private:
  static constexpr Index kSlotBits = 11;
  static constexpr Index kSlots = 1U << kSlotBits;
  static constexpr Index SlotOf(VertexId v) { return v * 0x9E3779B1U >> (32 - kSlotBits); }

  DeviceSpan<Neighbour> items_;
  Index first_;
  std::uint8_t slots_[kSlots] = {};  // NOLINT(modernize-avoid-c-arrays): for device code
};

// Each corner of a triangle is due the arcs between the other two. A thread notes what the two
// later ones are due on the items of its own list.
struct Meeting {
  EDGEWISE_DEVICE void operator()(Index v) const {
    if (own.Of(v).size() < 2) return;
    for (Indexes rest = own.Of(v); rest.size() > 0;) {
      const Indexes stretch{rest.first,
                            rest.first + std::min(rest.size(), Index{Lookup::kMostItems})};
      const Lookup ours(own.items, stretch);
      for (const Index second : own.Of(v)) {
        if (turn.Has(own.items[second])) Meet(v, second, ours);
      }
      rest.first = stretch.last;
    }
  }

  EDGEWISE_DEVICE void Meet(Index v, Index second, const Lookup& ours) const {
    for (const Index theirs : borrowed.Of(list_of[place[second]])) {
      const Neighbour b = borrowed.items[theirs];
      const Index third = ours.Find(b.vertex());
      if (third == Lookup::kAbsent) continue;
      due_to_own[v] += b.ways();
      due_to_item[second] += own.items[third].ways();
      due_to_item[third] += own.items[second].ways();
    }
  }

  Turn turn;
  Lists own;
  DeviceSpan<Index> place;
  Lists borrowed;
  DeviceSpan<Index> list_of;
  DeviceSpan<std::uint64_t> due_to_own;
  DeviceSpan<Index> due_to_item;
};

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
    ForEach(degree_.size(),
            Meeting{turn_, own(), place_, {first, items}, list_of_, due_to_own_, due_to_item_});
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
