#include "algorithms/pagerank/pagerank.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "algorithms/partitioned/halo.h"
#include "algorithms/partitioned/program.h"
#include "algorithms/partitioned/strengths.h"

namespace edgewise::algorithms::pagerank {
namespace {

constexpr std::array<OptionSpec::Field, 2> kVertexAndWeight = {{{"vertex", true}, {"weight"}}};

constexpr Option<OptionType::kNumber> kDamping(
    {.name = "damping", .help = "The chance that the walk goes on", .fallback = 0.85, .most = 1});
constexpr Option<OptionType::kNumber> kTolerance(
    {.name = "tolerance",
     .help = "Stop once all ranks together change by less",
     .fallback = 1e-10,
     .least = 1e-18,
     .most = 1});
constexpr Option<OptionType::kInteger> kIterations({.name = "iterations",
                                                    .help = "Stop after this many iterations",
                                                    .excludes = {kTolerance.name}});
constexpr Option<OptionType::kTable> kPersonalization(
    {.name = "personalization",
     .help = "Jump to these vertices, by their weights, instead of to any",
     .columns = kVertexAndWeight});

// By own vertex: the share of all jumps that land on it. Rows of one vertex add up.
std::vector<double> LandingsOf(const Settings::Rows& rows, const Owners& owners) {
  const std::vector<double>& weights = rows.numbers.front();
  const double heaviest = weights.empty() ? 0 : std::ranges::max(weights);
  if (heaviest == 0) Reject("--personalization gives no vertex of the graph a weight above 0");
  double total = 0;
  for (const double weight : weights) total += weight / heaviest;
  std::vector<double> shares(owners.own_count());
  for (std::size_t row = 0; const VertexId v : rows.vertices.front()) {
    const double share = weights[row++] / heaviest / total;
    if (v - owners.first_own() < shares.size()) shares[v - owners.first_own()] += share;
  }
  return shares;
}

// The weight that leaves a vertex is `heaviest` x `total`. Neither can overflow.
struct Outflow {
  // Of two pieces of one row.
  constexpr Outflow operator+(Outflow other) const { return {heaviest, total + other.total}; }

  double heaviest = 0;
  double total = 0;
};

Array<Outflow> OutflowsOf(const Shard& shard) {
  const Arcs arcs = shard.arcs();
  if (shard.weighting.kind == WeightKind::kNone) {
    return Tabulate<Outflow>(shard.device(), arcs.own_count, [=] EDGEWISE_DEVICE(Index v) {
      return Outflow{1, static_cast<double>(arcs.Out(v).size())};
    });
  }
  const bool is_exact = shard.weighting.kind == WeightKind::kExact;
  const RowPieces outward(shard, Way::kOut);
  const Array<double> maxima = FoldRows<double>(
      outward,
      [=] EDGEWISE_DEVICE(RowPiece piece) {
        double most = 0;
        for (const Index arc : piece) most = fmax(most, WeightOf(arcs, arc, is_exact));
        return most;
      },
      Greater());
  const DeviceSpan<double> heaviest = maxima;
  return FoldRows<Outflow>(outward, [=] EDGEWISE_DEVICE(RowPiece piece) {
    Outflow out{heaviest[piece.row]};
    if (out.heaviest == 0) return out;
    for (const Index arc : piece) out.total += WeightOf(arcs, arc, is_exact) / out.heaviest;
    return out;
  });
}

// By arc that leads in: its weight against the heaviest of its far end.
Array<double> RelativeWeights(const RowPieces& inward, Arcs arcs, DeviceSpan<Outflow> of_halo,
                              bool is_exact) {
  Array<double> weights(inward.device, arcs.far.size());
  ForEachPiece(inward, [=, weight = weights.view()] EDGEWISE_DEVICE(RowPiece piece) {
    for (const Index arc : piece) {
      const double heaviest = of_halo[arcs.far[arc]].heaviest;
      weight[arc] = heaviest > 0 ? WeightOf(arcs, arc, is_exact) / heaviest : 0;
    }
  });
  return weights;
}

Array<double> Shares(Device& device, DeviceSpan<double> rank, DeviceSpan<Outflow> out) {
  return Tabulate<double>(device, rank.size(), [=] EDGEWISE_DEVICE(Index v) {
    return out[v].total > 0 ? rank[v] / out[v].total : 0;
  });
}

Array<Index> SinksAmong(Device& device, DeviceSpan<Outflow> out) {
  return Where(device, out.size(), [=] EDGEWISE_DEVICE(Index v) { return out[v].total == 0; });
}

Array<double> Pull(const RowPieces& inward, Arcs arcs, DeviceSpan<double> weight,
                   DeviceSpan<double> share, double damping, double jumps,
                   DeviceSpan<double> landing, double n) {
  const double evenly = jumps / n;
  return FoldRows<double>(
      inward, [=] EDGEWISE_DEVICE(RowPiece piece) { return SumAlong(arcs, piece, weight, share); },
      Plus(),
      [=] EDGEWISE_DEVICE(Index v, double sum) {
        return (landing.size() == 0 ? evenly : jumps * landing[v]) + damping * sum;
      });
}

Array<double> Changes(Device& device, DeviceSpan<double> before, DeviceSpan<double> after) {
  return Tabulate<double>(device, before.size(),
                          [=] EDGEWISE_DEVICE(Index v) { return fabs(after[v] - before[v]); });
}

Array<double> Overshoot(Device& device, DeviceSpan<double> from, DeviceSpan<double> to,
                        double factor) {
  return Tabulate<double>(device, from.size(), [=] EDGEWISE_DEVICE(Index v) {
    return fmax(from[v] + factor * (to[v] - from[v]), 0.0);
  });
}

// Decides when the iterations have momentum (Golub and Varga 1961). That settles in a third of the
// steps where most edges lead both ways, but can diverge on cycles. So it begins once plain steps
// prove slow, and ends for good as soon as it falls behind what they would guarantee.
struct Pace {
  enum class Phase : std::int64_t { kBefore, kMomentum, kAfter };

  // With the change of all ranks in a plain step.
  void Note(double measured, double damping, double vertices) {
    constexpr double kLeastVertices = 256;  // Fewer settle in a moment anyway.
    constexpr double kSlow = 0.7;
    constexpr double kNear = 0.01;
    constexpr double kGrace = 2;
    if (phase == Phase::kMomentum) {
      due *= damping;
      if (measured > due) phase = Phase::kAfter;
      change = measured;
      return;
    }
    if (phase == Phase::kBefore && vertices >= kLeastVertices && measured < kNear &&
        measured > kSlow * change) {
      phase = Phase::kMomentum;
      due = kGrace * measured;
    }
    // The change shrinks by the damping at least, so rounding cannot keep it going.
    change = std::min(damping * change, measured);
  }

  Phase phase = Phase::kBefore;
  double change = 2;
  double due = 0;
};

class PowerIteration final : public Program {
 public:
  PowerIteration(const Shard& shard, const ProgramInput& input)
      : shard_(shard),
        device_(shard.device()),
        damping_(input.settings[kDamping]),
        tolerance_(input.settings[kTolerance]),
        iterations_(input.settings.Find(kIterations) != nullptr ? input.settings[kIterations]
                                                                : kUntilSettled),
        n_(std::max<VertexId>(shard.owners.vertex_count(), 1)),
        inward_(shard, Way::kIn),
        out_(OutflowsOf(shard)),
        sinks_(SinksAmong(device_, out_)),
        rank_(Filled(device_, out_.size(), 1 / n_)) {
    if (const Settings::Rows* const rows = input.settings.Find(kPersonalization))
      landing_ = {device_, LandingsOf(*rows, shard.owners)};
    if (shard.weighting.kind == WeightKind::kNone) return;
    weight_ = RelativeWeights(inward_, shard.arcs(), Read(device_, shard.halo, out_),
                              shard.weighting.kind == WeightKind::kExact);
  }

  Progress Round() override {
    if (iterations_ == 0) return {.is_done = true};
    const double of_sinks = ExactSum(shard_.peers(), Gather<double>(device_, rank_, sinks_));
    const Array<double> before = rank_;
    rank_ = Pull(inward_, shard_.arcs(), weight_,
                 Read(device_, shard_.halo, Shares(device_, before, out_)), damping_,
                 1 - damping_ + damping_ * of_sinks, landing_, n_);
    ++done_;
    if (iterations_ != kUntilSettled)
      return {done_ == iterations_, static_cast<double>(done_) / static_cast<double>(iterations_)};

    if (pace_.phase == Pace::Phase::kBefore) earlier_ = before;
    pace_.Note(ExactSum(shard_.peers(), Changes(device_, before, rank_)), damping_, n_);
    if (pace_.change < tolerance_) return {.is_done = true};
    if (pace_.phase == Pace::Phase::kMomentum)
      rank_ = Overshoot(device_, earlier_, rank_, 2 / (1 + std::sqrt(1 - damping_ * damping_)));
    earlier_ = before;
    return {.estimate = std::log(pace_.change / 2) / std::log(tolerance_ / 2)};
  }

  // Until there is momentum, the ranks are all that matters.
  Snapshot Save() override {
    if (pace_.phase == Pace::Phase::kBefore)
      return Snapshot::Of(SavedEarly{done_, pace_.change}, rank_.Download(device_));
    const std::vector<double> earlier = earlier_.Download(device_);
    std::vector<Ranks> ranks;
    for (const double rank : rank_.Download(device_))
      ranks.push_back({rank, earlier[ranks.size()]});
    return Snapshot::Of(Saved{done_, pace_}, ranks);
  }

  void Restore(const Snapshot& snapshot) override {
    if (snapshot.shared.size() == sizeof(SavedEarly)) {
      const auto saved = Unpack<SavedEarly>(snapshot.shared);
      done_ = saved.done;
      pace_.change = saved.change;
      rank_ = {device_, snapshot.ByVertex<double>()};
      return;
    }
    const auto saved = Unpack<Saved>(snapshot.shared);
    done_ = saved.done;
    pace_ = saved.pace;
    std::vector<double> latest;
    std::vector<double> earlier;
    for (const Ranks ranks : snapshot.ByVertex<Ranks>()) {
      latest.push_back(ranks.latest);
      earlier.push_back(ranks.earlier);
    }
    rank_ = {device_, std::move(latest)};
    earlier_ = {device_, std::move(earlier)};
  }

  Columns Values() const override { return OneColumn({rank_.Download(device_)}); }

 private:
  struct SavedEarly {
    std::int64_t done;
    double change;
  };
  struct Saved {
    std::int64_t done;
    Pace pace;
  };
  struct Ranks {
    double latest;
    double earlier;
  };

  static constexpr std::int64_t kUntilSettled = -1;

  const Shard& shard_;
  Device& device_;
  const double damping_;
  const double tolerance_;
  const std::int64_t iterations_;
  const double n_;
  const RowPieces inward_;
  const Array<Outflow> out_;
  const Array<Index> sinks_;
  Array<double> weight_;
  Array<double> landing_;  // Empty if the walk jumps to any vertex.
  Array<double> rank_;
  Array<double> earlier_;
  std::int64_t done_ = 0;
  Pace pace_;
};

PlanEstimate EstimateOf(const GraphInfo& graph, const Settings& settings) {
  if (settings[kDamping] == 1 && settings.Find(kIterations) == nullptr) {
    Reject("with --damping 1 the ranks may never settle; lower it, or give --iterations");
  }
  return PartitionedEstimate(graph, /*version=*/1, 72, graph.weights == WeightKind::kNone ? 0 : 8);
}

}  // namespace

Algorithm PageRank(ThisSystem) {
  return {.name = "pagerank",
          .summary = "For each vertex, the share of its time that a random walk spends there",
          .tables = {{RowKind::kVertices, {{"pagerank"}}}},
          .weights = WeightUse::kStrengths,
          .options = {kDamping, kIterations, kTolerance, kPersonalization},
          .estimate = EstimateOf,
          .plan = PartitionedPlan{Start<PowerIteration>}};
}

}  // namespace edgewise::algorithms::pagerank
