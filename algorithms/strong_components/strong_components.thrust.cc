#include "algorithms/strong_components/strong_components.h"

#include "algorithms/components/components.h"
#include "algorithms/numbering.h"
#include "algorithms/partitioned/cascade.h"
#include "algorithms/partitioned/halo.h"
#include "algorithms/partitioned/program.h"
#include "algorithms/partitioned/row_pieces.h"
#include "algorithms/strong_components/tarjan.h"

namespace edgewise::algorithms::strong_components {
namespace {

enum class Fate : std::uint8_t { kOpen, kWithPivot, kAlone };

// Past this depth, Tarjan's search is the quicker.
constexpr int kMostSteps = 1024;

// Of the vertices with most ways through, one. Its number is the lower half.
Array<std::uint64_t> Merits(Device& device, Arcs arcs, VertexId first_own) {
  return Tabulate<std::uint64_t>(device, arcs.own_count, [=] EDGEWISE_DEVICE(Index v) {
    return std::uint64_t{std::min(arcs.In(v).size(), arcs.Out(v).size())} << 32U | (first_own + v);
  });
}

Array<Index> OneForAllBut(Device& device, Index count, Index pivot) {
  return Tabulate<Index>(device, count,
                         [=] EDGEWISE_DEVICE(Index v) { return v == pivot ? 0 : 1; });
}

void JoinPivot(DeviceSpan<Index> forward, DeviceSpan<Index> backward, DeviceSpan<Fate> fate) {
  ForEach(fate.size(), [=] EDGEWISE_DEVICE(Index v) {
    if (forward[v] == 0 && backward[v] == 0) fate[v] = Fate::kWithPivot;
  });
}

// Calls `visit` with the far end of each arc between the piece's vertex and another, if both are
// open.
template <typename Visit>
EDGEWISE_DEVICE void ForEachOpen(const Arcs& arcs, DeviceSpan<Fate> of_halo, RowPiece piece,
                                 Visit visit) {
  const Index self = arcs.first_own + piece.row;
  if (of_halo[self] != Fate::kOpen) return;
  for (const Index arc : piece) {
    if (arcs.far[arc] != self && of_halo[arcs.far[arc]] == Fate::kOpen) visit(arcs.far[arc]);
  }
}

struct CountOpen {
  EDGEWISE_DEVICE Index operator()(RowPiece piece) const {
    Index count = 0;
    ForEachOpen(arcs, of_halo, piece, [&](Index) { ++count; });
    return count;
  }

  Arcs arcs;
  DeviceSpan<Fate> of_halo;
};

Array<Index> DeadEnds(Device& device, DeviceSpan<Fate> fate, DeviceSpan<Index> degree) {
  return Where(device, fate.size(),
               [=] EDGEWISE_DEVICE(Index v) { return fate[v] == Fate::kOpen && degree[v] == 0; });
}

void LeaveAlone(DeviceSpan<Index> vertices, DeviceSpan<Fate> fate) {
  ForEach(vertices.size(), [=] EDGEWISE_DEVICE(Index i) { fate[vertices[i]] = Fate::kAlone; });
}

Array<Edge> OpenEdges(const Shard& shard, DeviceSpan<Fate> of_halo) {
  const Arcs arcs = shard.arcs();
  const DeviceSpan<VertexId> halo = shard.halo.vertices;
  const RowPieces outward(shard, Way::kOut);
  const RowLayout layout =
      LayOutRows(outward, TabulatePieces<Index>(outward, CountOpen{arcs, of_halo}));
  Array<Edge> edges(shard.device(), layout.first.Last(shard.device()));
  ForEachPiece(outward, [=, first = layout.of_piece.view(),
                         edge = edges.view()] EDGEWISE_DEVICE(RowPiece piece) {
    Index at = first[piece.number];
    ForEachOpen(arcs, of_halo, piece,
                [&](Index far) { edge[at++] = {halo[arcs.first_own + piece.row], halo[far]}; });
  });
  return edges;
}

// What one rank leaves to rank 0.
struct Rest {
  std::vector<Fate> fates;
  std::vector<Edge> edges;

  static auto Fields(auto& self) { return std::tie(self.fates, self.edges); }
};

std::vector<Index> ComponentsOf(const std::vector<Buffer>& parts) {
  Rest all;
  for (const Buffer& part : parts) {
    const auto rest = Unpack<Rest>(part.bytes());
    all.fates.insert(all.fates.end(), rest.fates.begin(), rest.fates.end());
    all.edges.insert(all.edges.end(), rest.edges.begin(), rest.edges.end());
  }
  const auto n = static_cast<VertexId>(all.fates.size());
  std::vector<Index> labels = Tarjan(graph::BuildCsr(n, all.edges, /*directed=*/true));
  for (VertexId v = 0; v < n; ++v) {
    if (all.fates[v] == Fate::kWithPivot) labels[v] = n;
  }
  NumberInOrder(labels, n + 1);
  return labels;
}

class Multistep final : public Program {
 public:
  Multistep(const Shard& shard, const ProgramInput& /*input*/)
      : shard_(shard),
        device_(shard.device()),
        fate_(Filled(device_, shard.owners.own_count(), Fate::kOpen)) {}

  Progress Round() override {
    constexpr int kRounds = 4;
    switch (round_++) {
      case 0: FindThePivotsOwn(); break;
      case 1: Trim(Way::kIn, Way::kOut); break;
      case 2: Trim(Way::kOut, Way::kIn); break;
      default: SettleTheRest();
    }
    return {round_ == kRounds, static_cast<double>(round_) / kRounds};
  }

  Snapshot Save() override { return Snapshot::Of(round_, fate_.Download(device_)); }
  void Restore(const Snapshot& snapshot) override {
    round_ = Unpack<int>(snapshot.shared);
    fate_ = {device_, snapshot.ByVertex<Fate>()};
  }

  Columns Values() const override { return OneColumn(IntegersOf(number_.Download(device_))); }

 private:
  void FindThePivotsOwn() {
    const VertexId first_own = shard_.owners.first_own();
    const Index count = shard_.owners.own_count();
    const Index pivot =
        static_cast<Index>(Greatest(shard_.peers(), Merits(device_, shard_.arcs(), first_own))) -
        first_own;
    const auto search = [&](Way way, const Array<Index>& is_unreached) {
      Cascade cascade(shard_, way, is_unreached);
      if (pivot < count) cascade.Topple({device_, std::vector{pivot}});
      return cascade.Run(0, kMostSteps);
    };
    const Array<Index> forward = OneForAllBut(device_, count, pivot);
    const Array<Index> backward = Copy(device_, forward);
    if (search(Way::kOut, forward) && search(Way::kIn, backward))
      JoinPivot(forward, backward, fate_);
  }

  // Takes away the vertices that have no arc of one way, and so the arcs that they have the other.
  void Trim(Way lacking, Way other) {
    const Array<Index> degree = FoldRows<Index>(
        {shard_, lacking}, CountOpen{shard_.arcs(), Read(device_, shard_.halo, fate_)});
    Cascade cascade(shard_, other, degree);
    cascade.Topple(DeadEnds(device_, fate_, degree));
    cascade.Run(0, kMostSteps);
    LeaveAlone(DeadEnds(device_, fate_, degree), fate_);
  }

  void SettleTheRest() {
    const Array<Edge> edges = OpenEdges(shard_, Read(device_, shard_.halo, fate_));
    const std::vector<Buffer> parts = Collect(
        shard_.peers(), Pack(Rest{fate_.Download(device_), edges.Download(device_)}), Rank{0});
    number_ = Joined(shard_.peers(), Array(device_, ComponentsOf(parts)))
                  .Slice(shard_.owners.first_own(), shard_.owners.own_count());
  }

  const Shard& shard_;
  Device& device_;
  Array<Fate> fate_;  // By own vertex.
  Array<Index> number_;
  int round_ = 0;
};

std::unique_ptr<Program> StartEither(const Shard& shard, const ProgramInput& input) {
  if (shard.directed) return Start<Multistep>(shard, input);
  return std::get<PartitionedPlan>(components::Components(ThisSystem()).plan).start(shard, input);
}

PlanEstimate EstimateOf(const GraphInfo& graph, const Settings&) {
  return PartitionedEstimate(graph, /*version=*/1, 72);
}

}  // namespace

Algorithm StrongComponents(ThisSystem) {
  return {.name = "strong-components",
          .summary = "For each vertex, its strong component, numbered from 0 in vertex order",
          .tables = {{RowKind::kVertices, {{"component", ColumnKind::kInteger}}}},
          .weights = WeightUse::kNone,
          .estimate = EstimateOf,
          .plan = PartitionedPlan{StartEither}};
}

}  // namespace edgewise::algorithms::strong_components
