#include "algorithms/label_propagation/label_propagation.h"

#include "algorithms/communities/sweep.h"
#include "algorithms/partitioned/halo.h"

namespace edgewise::algorithms::label_propagation {
namespace {

using voting::Network;
using voting::Tally;

constexpr Option<OptionType::kInteger> kIterations(
    {.name = "iterations",
     .help = "Have all vertices move at once, this many times, as Graphalytics does",
     .excludes = {kSeed.name}});

// The label that most neighbours have. Of several, the one that `Precedence` puts highest.
template <typename Precedence>
struct Plurality {
  EDGEWISE_DEVICE Index Choose(VertexId v, const Tally& heard) const {
    Index best = label[v];
    voting::Weight most = 0;
    for (const Index entry : heard.entries()) {
      const Tally::Cell& votes = heard[entry];
      if (votes.weight > most ||
          (votes.weight == most && precedence(v, votes.label) > precedence(v, best))) {
        best = votes.label;
        most = votes.weight;
      }
    }
    return best;
  }
  EDGEWISE_DEVICE void Note(VertexId /*v*/, Index /*from*/, Index /*to*/) const {}

  DeviceSpan<Index> label;
  Precedence precedence;
};

struct LeastFirst {
  EDGEWISE_DEVICE Index operator()(VertexId /*v*/, Index label) const { return ~label; }
};

struct ByLot {
  EDGEWISE_DEVICE std::uint64_t operator()(VertexId v, Index label) const {
    return keeps_own && label == own[v] ? ~std::uint64_t{0}
                                        : Draw(key, std::uint64_t{v} << 32U | label);
  }

  std::uint64_t key;
  bool keeps_own;
  DeviceSpan<Index> own;
};

// At first ties go by lot, which lets small communities run into each other. After that a vertex
// moves only for more votes, so nearly every move makes more edges agree, and that must end.
class Settling final : public Program {
 public:
  Settling(const Shard& shard, const ProgramInput& input)
      : network_(shard, {}),
        device_(shard.device()),
        seed_(input.settings[kSeed]),
        standing_(network_, Sequence(device_, shard.owners.vertex_count())) {}

  Progress Round() override {
    constexpr std::int64_t kSweepsByLot = 16;
    const Array<Index>& label = standing_.label;
    const Array<Index> before = Copy(device_, label);
    const std::uint64_t key = Draw(seed_, sweeps_);
    const bool is_calm = ++sweeps_ > kSweepsByLot;
    const std::size_t moved =
        voting::Sweep(network_, {key}, standing_.is_at_rest, label,
                      Plurality<ByLot>{label, {Draw(key, 0), is_calm, label}});
    if (moved == 0) {
      modularity_ = network_.ModularityOf(label, 1);
      return {.is_done = true};
    }
    if (is_calm) standing_.is_at_rest = voting::AtRestAfter(network_, before, label);
    return {.estimate = static_cast<double>(sweeps_) / (kSweepsByLot + 4)};
  }

  Snapshot Save() override { return {Pack(sweeps_), standing_.ByVertex(network_)}; }
  void Restore(const Snapshot& snapshot) override {
    sweeps_ = Unpack<std::int64_t>(snapshot.shared);
    standing_ = {network_, snapshot};
  }

  Columns Values() const override {
    return OneColumn(IntegersOf(network_.Own(standing_.label).Download(device_)));
  }
  std::vector<double> Figures() const override { return {modularity_}; }

 private:
  const Network network_;
  Device& device_;
  const std::uint64_t seed_;
  voting::Standing standing_;
  std::int64_t sweeps_ = 0;
  double modularity_ = 0;
};

// A label is the place of a vertex in the order of ids, so that ties go to the least id.
class AllAtOnce final : public Program {
 public:
  AllAtOnce(const Shard& shard, const ProgramInput& input)
      : network_(shard, {}),
        device_(shard.device()),
        iterations_(input.settings[kIterations]),
        vertex_of_(input.id_order.size()),
        voters_(Sequence(device_, shard.owners.own_count(), shard.owners.first_own())),
        label_(device_, input.id_order) {
    for (VertexId v = 0; v < vertex_of_.size(); ++v) vertex_of_[input.id_order[v]] = v;
  }

  Progress Round() override {
    const Peers& peers = network_.shard.peers();
    if (done_ < iterations_) {
      const Array<Index> chosen =
          voting::Poll(network_, voters_, label_, Plurality<LeastFirst>{label_});
      const bool has_changed = CountChanges(peers, network_.Own(label_), chosen) > 0;
      label_ = Joined(peers, chosen);
      if (++done_ < iterations_ && has_changed)
        return {.estimate = static_cast<double>(done_) / static_cast<double>(iterations_)};
    }
    modularity_ = network_.ModularityOf(label_, 1);
    return {.is_done = true};
  }

  Snapshot Save() override { return Snapshot::Of(done_, network_.Own(label_).Download(device_)); }
  void Restore(const Snapshot& snapshot) override {
    done_ = Unpack<std::int64_t>(snapshot.shared);
    label_ = Joined(network_.shard.peers(), Array(device_, snapshot.ByVertex<Index>()));
  }

  Columns Values() const override {
    TypedColumn::Integers vertices;
    for (const Index label : network_.Own(label_).Download(device_))
      vertices.push_back(vertex_of_[label]);
    return OneColumn({std::move(vertices)});
  }
  std::vector<double> Figures() const override { return {modularity_}; }

 private:
  const Network network_;
  Device& device_;
  const std::int64_t iterations_;
  std::vector<VertexId> vertex_of_;  // By label.
  const Array<VertexId> voters_;
  Array<Index> label_;
  std::int64_t done_ = 0;
  double modularity_ = 0;
};

std::unique_ptr<Program> StartEither(const Shard& shard, const ProgramInput& input) {
  return input.settings.Has(kIterations) ? Start<AllAtOnce>(shard, input)
                                         : Start<Settling>(shard, input);
}

// The two have different snapshots.
PlanEstimate EstimateOf(const GraphInfo& graph, const Settings& settings) {
  return PartitionedEstimate(graph, /*version=*/settings.Has(kIterations) ? 1 : 2, 88, 16);
}

}  // namespace

Algorithm LabelPropagation(ThisSystem) {
  return {.name = "label-propagation",
          .summary = "For each vertex, its community, named after one of the vertices",
          .tables = {{RowKind::kVertices, {{"community", ColumnKind::kVertex}}},
                     SummaryOf({{"modularity"}})},
          .weights = WeightUse::kNone,
          .options = {kIterations, kSeed},
          .estimate = EstimateOf,
          .plan = PartitionedPlan{.start = StartEither, .wants_id_order = true}};
}

}  // namespace edgewise::algorithms::label_propagation
