#include "algorithms/components/components.h"

#include <algorithm>
#include <numeric>

#include "algorithms/partitioned/halo.h"
#include "algorithms/partitioned/program.h"
#include "algorithms/partitioned/row_pieces.h"

namespace edgewise::algorithms::components {
namespace {

// Links only ever lead to lower numbers, so threads can follow and shorten them without locks.
EDGEWISE_DEVICE Index FindRoot(DeviceSpan<Index> link, Index v) {
  for (Index up = AtomicLoad(link[v]); up != v;) {
    const Index further = AtomicLoad(link[up]);
    if (further != up) Atomic<Index>(link[v]).store(further, kRelaxed);
    v = up;
    up = further;
  }
  return v;
}

// Returns a member of the joint set that is its root, or was just now.
EDGEWISE_DEVICE Index Unite(DeviceSpan<Index> link, Index a, Index b) {
  while (true) {
    a = FindRoot(link, a);
    b = FindRoot(link, b);
    const Index low = std::min(a, b);
    const Index high = std::max(a, b);
    if (low == high || AtomicReplace(link[high], high, low)) return low;
  }
}

Array<Index> RootsOf(Device& device, DeviceSpan<Index> link, std::size_t count, Index stride = 1) {
  return Tabulate<Index>(device, count,
                         [=] EDGEWISE_DEVICE(Index i) { return FindRoot(link, i * stride); });
}

void LinkFirstArcs(Arcs arcs, DeviceSpan<Index> link) {
  ForEach(arcs.own_count, [=] EDGEWISE_DEVICE(Index v) {
    const Indexes all = arcs.All(v);
    if (all.size() > 0) Unite(link, arcs.first_own + v, arcs.far[all.first]);
  });
}

// The root of the set that seems to be the largest.
Index LargestSet(Device& device, DeviceSpan<Index> link) {
  constexpr std::size_t kSample = 63;
  const auto stride = static_cast<Index>(link.size() / kSample);
  std::vector<Index> roots = RootsOf(device, link, kSample, stride).Download(device);
  return std::ranges::max(roots, {}, [&](Index root) { return std::ranges::count(roots, root); });
}

// Arcs between two vertices of one set can be passed over, and one that leaves the largest set is
// seen from its other end. Only where that is another rank's does an edge count at its later end.
void LinkTheRest(const Shard& shard, DeviceSpan<Index> link, Index largest) {
  const Arcs arcs = shard.arcs();
  ForEachPiece({shard, Way::kBoth}, [=] EDGEWISE_DEVICE(RowPiece piece) {
    Index root = FindRoot(link, arcs.first_own + piece.row);
    const Index end = arcs.first_own + (root == FindRoot(link, largest) ? 0 : arcs.own_count);
    if (end == 0) return;
    for (const Index arc : piece) {
      const Index far = arcs.far[arc];
      if (far < end && AtomicLoad(link[far]) != root) root = Unite(link, root, far);
    }
  });
}

// By vertex of the halo: the root of its set, which is its first. One arc of each vertex mostly
// makes one giant set, whose other arcs then need no look (Sutton et al. 2018).
Array<Index> LocalSets(const Shard& shard) {
  Device& device = shard.device();
  const std::size_t halo_size = shard.halo.vertices.size();
  if (halo_size == 0) return {};
  const Array<Index> link = Sequence(device, halo_size);
  LinkFirstArcs(shard.arcs(), link);
  LinkTheRest(shard, link, LargestSet(device, link));
  return RootsOf(device, link, halo_size);
}

// For each of `count` groups, the least of its members' values.
Array<Index> LeastBy(Device& device, DeviceSpan<Index> group, DeviceSpan<Index> value,
                     std::size_t count) {
  Array<Index> leasts = Filled(device, count, ~Index{0});
  ForEach(group.size(), [=, least = leasts.view()] EDGEWISE_DEVICE(Index i) {
    AtomicLower(least[group[i]], value[i]);
  });
  return leasts;
}

Array<Index> IsOwnParent(Device& device, DeviceSpan<VertexId> parent, VertexId first_own) {
  return Tabulate<Index>(device, parent.size(), [=] EDGEWISE_DEVICE(Index v) {
    return parent[v] == first_own + v ? 1U : 0U;
  });
}

void AddToEach(DeviceSpan<Index> numbers, Index amount) {
  ForEach(numbers.size(), [=] EDGEWISE_DEVICE(Index i) { numbers[i] += amount; });
}

class Hooking final : public Program {
 public:
  Hooking(const Shard& shard, const ProgramInput& /*input*/)
      : shard_(shard),
        device_(shard.device()),
        set_(LocalSets(shard)),
        parent_(Gather<VertexId>(device_, shard.halo.vertices,
                                 set_.Slice(shard.halo.first_own, shard.owners.own_count()))) {}

  Progress Round() override {
    if (const std::uint64_t changes = shard_.peers().size() == 1 ? 0 : Hook())
      return {.estimate = 1 - static_cast<double>(changes) / shard_.owners.vertex_count()};
    NumberComponents();
    return {.is_done = true};
  }

  Snapshot Save() override { return Snapshot::Of(true, parent_.Download(device_)); }
  void Restore(const Snapshot& snapshot) override {
    if (shard_.peers().size() > 1) parent_ = {device_, snapshot.ByVertex<VertexId>()};
  }

  Columns Values() const override { return OneColumn(IntegersOf(number_.Download(device_))); }

 private:
  // Each set offers its least grandparent to its members, and to their parents. Returns how many
  // vertices have a new parent.
  std::uint64_t Hook() {
    const Array<Index> parent_place = Read(device_, shard_.halo, parent_);
    const Halo parents = MakeHalo(shard_.owners, parent_place);
    const Array<VertexId> grandparent =
        Gather<VertexId>(device_, Read(device_, parents, parent_), parent_place);
    const Array<VertexId> offer =
        Gather<VertexId>(device_, LeastBy(device_, set_, grandparent, set_.size()), set_);

    const Array<VertexId> before = Copy(device_, parent_);
    LowerAtOwners(shard_.halo, offer, parent_);
    LowerAtOwners(parents, LeastBy(device_, parent_place, offer, parents.vertices.size()), parent_);
    return CountChanges(shard_.peers(), before, parent_);
  }

  // By now the parent of each vertex is the first of its component.
  void NumberComponents() {
    const Array<Index> before =
        Starts(device_, IsOwnParent(device_, parent_, shard_.owners.first_own()));
    const std::vector<Index> counts = shard_.peers().AllGather(before.Last(device_));
    AddToEach(before, std::accumulate(counts.begin(), counts.begin() + shard_.peers().rank(), 0U));
    number_ = LookUp(shard_.owners, before, parent_);
  }

  const Shard& shard_;
  Device& device_;
  const Array<Index> set_;
  Array<VertexId> parent_;  // By own vertex: one of its component, and no later.
  Array<Index> number_;
};

PlanEstimate EstimateOf(const GraphInfo& graph, const Settings&) {
  return PartitionedEstimate(graph, /*version=*/1, 56);
}

}  // namespace

Algorithm Components(ThisSystem) {
  return {.name = "components",
          .summary = "For each vertex, its weak component, numbered from 0 in vertex order",
          .tables = {{RowKind::kVertices, {{"component", ColumnKind::kInteger}}}},
          .weights = WeightUse::kNone,
          .estimate = EstimateOf,
          .plan = PartitionedPlan{Start<Hooking>}};
}

}  // namespace edgewise::algorithms::components
