#include "algorithms/core_number/core_number.h"

#include <optional>

#include "algorithms/partitioned/cascade.h"
#include "algorithms/partitioned/program.h"

namespace edgewise::algorithms::core_number {
namespace {

// A loop is no link.
Array<Index> Degrees(Device& device, Arcs arcs, DeviceSpan<Index> loops) {
  return Tabulate<Index>(device, arcs.own_count, [=] EDGEWISE_DEVICE(Index v) {
    return arcs.All(v).size() - static_cast<Index>(arcs.rows) * loops[v];
  });
}

// Those of the vertices whose degrees are from `least` to `most`.
Array<Index> Within(Device& device, DeviceSpan<Index> vertices, DeviceSpan<Index> degree,
                    Index least, Index most) {
  return Gather<Index>(device, vertices,
                       Where(device, vertices.size(), [=] EDGEWISE_DEVICE(Index i) {
                         return degree[vertices[i]] >= least && degree[vertices[i]] <= most;
                       }));
}

std::uint64_t LeastDegree(const Peers& peers, DeviceSpan<Index> vertices,
                          DeviceSpan<Index> degree) {
  return std::ranges::min(peers.AllGather(Least(
      peers.device(),
      Tabulate<std::uint64_t>(peers.device(), vertices.size(),
                              [=] EDGEWISE_DEVICE(Index i) { return degree[vertices[i]]; }))));
}

// The degree of a vertex sinks no further than the level at which it goes, and so ends as its core
// number. Those with no links are at the first level, 0, already.
class Peeling final : public Program {
 public:
  Peeling(const Shard& shard, const ProgramInput& /*input*/)
      : shard_(shard),
        device_(shard.device()),
        cascade_(std::in_place, shard, Way::kBoth, Degrees(device_, shard.arcs(), shard.loops)),
        left_(Sequence(device_, shard.owners.own_count())) {}

  Progress Round() override {
    constexpr int kSteps = 256;
    constexpr Index kAny = ~Index{0};
    if (cascade_->Run(level_, kSteps)) {
      const Array<Index>& degree = cascade_->counts();
      left_ = Within(device_, left_, degree, level_ + 1, kAny);
      const std::uint64_t least = LeastDegree(shard_.peers(), left_, degree);
      if (least > kAny) return {.is_done = true};
      level_ = static_cast<Index>(least);
      cascade_->Topple(Within(device_, left_, degree, level_, level_));
    }
    return {.estimate = 1 - static_cast<double>(shard_.peers().Sum(left_.size())) /
                                shard_.owners.vertex_count()};
  }

  Snapshot Save() override {
    std::vector<Saved> vertices;
    for (const Index degree : cascade_->counts().Download(device_)) vertices.push_back({degree, 0});
    for (const Index v : cascade_->Falling().Download(device_)) vertices[v].is_falling = 1;
    return Snapshot::Of(level_, vertices);
  }

  void Restore(const Snapshot& snapshot) override {
    level_ = Unpack<Index>(snapshot.shared);
    std::vector<Index> degrees;
    std::vector<Index> falling;
    for (const Saved vertex : snapshot.ByVertex<Saved>()) {
      if (vertex.is_falling != 0) falling.push_back(static_cast<Index>(degrees.size()));
      degrees.push_back(vertex.degree);
    }
    cascade_.emplace(shard_, Way::kBoth, Array(device_, std::move(degrees)));
    cascade_->Topple({device_, std::move(falling)});
  }

  Columns Values() const override {
    return OneColumn(IntegersOf(cascade_->counts().Download(device_)));
  }

 private:
  struct Saved {
    Index degree;
    Index is_falling;
  };

  const Shard& shard_;
  Device& device_;
  std::optional<Cascade> cascade_;
  Array<Index> left_;  // The own vertices that were there when this level began.
  Index level_ = 0;
};

PlanEstimate EstimateOf(const GraphInfo& graph, const Settings&) {
  return PartitionedEstimate(graph, /*version=*/1, 56);
}

}  // namespace

Algorithm CoreNumber(ThisSystem) {
  return {.name = "core-number",
          .summary = "For each vertex, the highest k for which it lies in the k-core",
          .tables = {{RowKind::kVertices, {{"core_number", ColumnKind::kInteger}}}},
          .weights = WeightUse::kNone,
          .estimate = EstimateOf,
          .plan = PartitionedPlan{Start<Peeling>}};
}

}  // namespace edgewise::algorithms::core_number
