#include "algorithms/leiden/leiden.h"

#include <optional>

#include "algorithms/communities/sweep.h"
#include "algorithms/leiden/levels.h"
#include "algorithms/numbering.h"

namespace edgewise::algorithms::leiden {
namespace {

using voting::Lot;
using voting::Tally;

constexpr Option<OptionType::kNumber> kResolution(
    {.name = "resolution",
     .help = "Above 1 communities come out smaller, and below 1 larger",
     .fallback = 1,
     .most = 1e12});
constexpr Option<OptionType::kInteger> kIterations(
    {.name = "iterations",
     .help = "Run this many times, each from the communities of the last",
     .fallback = 2,
     .least = 1});

// The volumes of the vertices, and their totals by label.
struct Scales {
  EDGEWISE_DEVICE double GainOf(VertexId v, const Tally::Cell& link) const {
    return objective.Gain(link.weight, volume[v], total[link.label]);
  }
  EDGEWISE_DEVICE void Shift(VertexId v, Index from, Index to) const {
    AtomicAdd(total[from].out, -volume[v].out);
    AtomicAdd(total[from].in, -volume[v].in);
    AtomicAdd(total[to].out, volume[v].out);
    AtomicAdd(total[to].in, volume[v].in);
  }

  Modularity objective;
  DeviceSpan<Volume> volume;
  DeviceSpan<Volume> total;
};

struct Moving {
  EDGEWISE_DEVICE Index Choose(VertexId v, const Tally& heard) const {
    const Index own = community[v];
    Weight at_home = 0;
    Best away(~Index{0}, -HUGE_VAL);
    for (const Index entry : heard.entries()) {
      if (heard[entry].label == own) {
        at_home = heard[entry].weight;
      } else {
        away.Offer(heard[entry].label, scales.GainOf(v, heard[entry]));
      }
    }
    const Volume volume = scales.volume[v];
    return away.gain() > scales.objective.Gain(at_home, volume, scales.total[own] - volume)
               ? away.label()
               : own;
  }
  EDGEWISE_DEVICE void Note(VertexId v, Index from, Index to) const { scales.Shift(v, from, to); }

  Scales scales;
  DeviceSpan<Index> community;
};

// A part is named after the vertex that it grows from, which stays once another has joined it. So
// no vertex may join one that is alone and has the same turn: that one might be leaving.
struct Refining {
  EDGEWISE_DEVICE Index Choose(VertexId v, const Tally& heard) const {
    Best best(v, 0);
    for (const Index entry : heard.entries()) {
      const Index part = heard[entry].label;
      if (community[part] == community[v] &&
          (is_joined[part] != 0 || lot.TurnOf(part) != lot.TurnOf(v)))
        best.Offer(part, scales.GainOf(v, heard[entry]));
    }
    return best.label();
  }
  EDGEWISE_DEVICE void Note(VertexId v, Index from, Index to) const {
    scales.Shift(v, from, to);
    Atomic<Index>(is_joined[to]).store(1, kRelaxed);
  }

  Scales scales;
  DeviceSpan<Index> community;
  Lot lot;
  DeviceSpan<Index> is_joined;
};

class Iterations final : public Program {
 public:
  Iterations(const Shard& shard, const ProgramInput& input)
      : network_(shard, StrengthsOf(shard, input.settings)),
        peers_(shard.peers()),
        device_(shard.device()),
        resolution_(input.settings[kResolution]),
        iterations_(input.settings[kIterations]),
        seed_(input.settings[kSeed]),
        standing_(network_, Sequence(device_, shard.owners.vertex_count())) {}

  Progress Round() override {
    if (course_.sweeps < kMostSweeps) {
      MoveVertices();
    } else if (!part_) {
      ContractParts();
    } else if (peers_.Sum(levels_ && levels_->Step() ? 1 : 0) > 0) {
      EndIteration();
    }
    const double within = static_cast<double>(course_.sweeps) / kMostSweeps / 2;
    return {course_.iterations == iterations_,
            (static_cast<double>(course_.iterations) + within) / static_cast<double>(iterations_)};
  }

  // The contracted levels are not saved. They follow again from the communities of the first.
  Snapshot Save() override { return {Pack(course_), standing_.ByVertex(network_)}; }
  void Restore(const Snapshot& snapshot) override {
    course_ = Unpack<Course>(snapshot.shared);
    standing_ = {network_, snapshot};
  }

  Columns Values() const override {
    return OneColumn(IntegersOf(network_.Own(standing_.label).Download(device_)));
  }
  std::vector<double> Figures() const override { return {modularity_}; }

 private:
  struct Course {
    std::int64_t iterations = 0;
    std::int64_t sweeps = 0;  // Of the first level. What they leave undone, the next levels do.
  };
  static constexpr std::int64_t kMostSweeps = 8;

  Lot NextLot() const { return {Draw(Draw(seed_, course_.iterations), course_.sweeps)}; }
  Scales ScalesWith(const Array<Volume>& totals) const {
    return {network_.Objective(resolution_), network_.volume, totals};
  }

  void MoveVertices() {
    const Array<Index>& community = standing_.label;
    const Array<Index> before = Copy(device_, community);
    const Array<Volume> totals = network_.TotalsOf(community);
    const std::size_t moved = voting::Sweep(network_, NextLot(), standing_.is_at_rest, community,
                                            Moving{ScalesWith(totals), community});
    course_.sweeps = moved == 0 ? kMostSweeps : course_.sweeps + 1;
    standing_.is_at_rest = voting::AtRestAfter(network_, before, community);
  }

  std::vector<Index> Refine() const {
    const std::size_t n = standing_.label.size();
    const Array<Index> part = Sequence(device_, n);
    const Array<Volume> totals = Copy(device_, network_.volume);
    const Array<Index> is_joined = Filled<Index>(device_, n, 0);
    voting::Sweep(network_, NextLot(), is_joined, part,
                  Refining{ScalesWith(totals), standing_.label, NextLot(), is_joined});
    return part.Download(device_);
  }

  // Each rank contracts its own arcs, and rank 0 adds those links up.
  void ContractParts() {
    std::vector<Index>& part = part_.emplace(Refine());
    const Index count = NumberInOrder(part, part.size());
    std::vector<Links> links = CollectLinks(ContractOwnArcs(part, count));
    if (links.empty()) return;

    const std::vector<Volume> of_vertex = network_.volume.Download(device_);
    std::vector<Volume> volume(count);
    std::vector<Index> community(count);
    for (VertexId v = 0; const Index label : standing_.label.Download(device_)) {
      volume[part[v]] = volume[part[v]] + of_vertex[v];
      community[part[v++]] = label;
    }
    levels_.emplace(network_.Objective(resolution_), Sum(std::move(links)), std::move(volume),
                    std::move(community));
  }

  Links ContractOwnArcs(std::span<const Index> part, Index count) const {
    const Shard& shard = network_.shard;
    const Buffer first = device_.ToHost(shard.first.buffer());
    const Buffer far = device_.ToHost(network_.far.buffer());
    const Buffer weight = device_.ToHost(network_.weight.buffer());
    return Contract({first.As<Index>(), far.As<Index>(), weight.As<Weight>(), shard.arcs().rows},
                    part.subspan(shard.owners.first_own(), shard.owners.own_count()), part, count);
  }

  // Empty on all but rank 0.
  std::vector<Links> CollectLinks(Links own) const {
    std::vector<Links> all;
    const bool is_first = peers_.rank() == 0;
    const std::vector<Buffer> parts = Collect(peers_, is_first ? Bytes() : Pack(own), Rank{0});
    if (is_first) all.push_back(std::move(own));
    for (std::size_t rank = 1; rank < parts.size(); ++rank)
      all.push_back(Unpack<Links>(parts[rank].bytes()));
    return all;
  }

  void EndIteration() {
    std::vector<Index> community;
    if (levels_) {
      for (const Index part : part_.value()) community.push_back(levels_->communities()[part]);
      NumberInOrder(community, community.size());
    }
    levels_.reset();
    part_.reset();
    standing_ = {network_, Joined(peers_, Array(device_, std::move(community)))};
    course_ = {course_.iterations + 1, 0};
    if (course_.iterations == iterations_)
      modularity_ = network_.ModularityOf(standing_.label, resolution_);
  }

  const voting::Network network_;
  const Peers& peers_;
  Device& device_;
  const double resolution_;
  const std::int64_t iterations_;
  const std::uint64_t seed_;
  voting::Standing standing_;
  Course course_;
  std::optional<std::vector<Index>> part_;  // By vertex, once the first level is contracted.
  std::optional<Levels> levels_;            // Likewise, on rank 0.
  double modularity_ = 0;
};

// Rank 0 has two contracted levels at a time, and each may have nearly all arcs.
PlanEstimate EstimateOf(const GraphInfo& graph, const Settings& settings) {
  PlanEstimate estimate = PartitionedEstimate(graph, /*version=*/1, 160,
                                              CountsWeights(graph.weights, settings) ? 24 : 8);
  estimate.memory.shared += 40 * graph.edges;
  return estimate;
}

}  // namespace

Algorithm Leiden(ThisSystem) {
  return {.name = "leiden",
          .summary = "For each vertex, its community: connected, and of high modularity",
          .tables = {{RowKind::kVertices, {{"community", ColumnKind::kInteger}}},
                     SummaryOf({{"modularity"}})},
          .weights = WeightUse::kStrengths,
          .options = {kResolution, kSeed, kIterations, kUnweighted},
          .estimate = EstimateOf,
          .plan = PartitionedPlan{Start<Iterations>}};
}

}  // namespace edgewise::algorithms::leiden
