#include "algorithms/pagerank/pagerank.h"

#include <cmath>

#include "algorithms/partitioned/halo.h"
#include "algorithms/partitioned/program.h"

namespace edgewise::pagerank {
namespace {

constexpr double kDefaultDamping = 0.85;
constexpr double kDefaultTolerance = 1e-10;

// The weight that leaves a vertex is `heaviest` x `total`. Neither can overflow.
struct Outflow {
  double heaviest = 0;
  double total = 0;
};

EDGEWISE_DEVICE double WeightOf(const Arcs& arcs, Index arc, bool is_exact) {
  return is_exact ? static_cast<double>(arcs.weight[arc]) : BitCast<double>(arcs.weight[arc]);
}

Array<Outflow> OutflowsOf(Device& device, Arcs arcs, WeightKind kind) {
  const bool is_exact = kind == WeightKind::kExact;
  return Tabulate<Outflow>(device, arcs.own_count, [=] EDGEWISE_DEVICE(Index v) {
    if (kind == WeightKind::kNone) return Outflow{1, static_cast<double>(arcs.Out(v).size())};
    Outflow out;
    for (const Index arc : arcs.Out(v))
      out.heaviest = fmax(out.heaviest, WeightOf(arcs, arc, is_exact));
    if (out.heaviest == 0) return out;
    for (const Index arc : arcs.Out(v)) out.total += WeightOf(arcs, arc, is_exact) / out.heaviest;
    return out;
  });
}

// By arc that leads in: its weight against the heaviest of its far end.
Array<double> RelativeWeights(Device& device, Arcs arcs, DeviceSpan<Outflow> of_halo,
                              bool is_exact) {
  Array<double> weights(device, arcs.far.size());
  ForEach(arcs.own_count, [=, weight = weights.view()] EDGEWISE_DEVICE(Index v) {
    for (const Index arc : arcs.In(v)) {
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

Array<double> RanksOfSinks(Device& device, DeviceSpan<double> rank, DeviceSpan<Outflow> out) {
  return Tabulate<double>(device, rank.size(),
                          [=] EDGEWISE_DEVICE(Index v) { return out[v].total > 0 ? 0 : rank[v]; });
}

Array<double> Pull(Device& device, Arcs arcs, DeviceSpan<double> weight, DeviceSpan<double> share,
                   double damping, double base) {
  return Tabulate<double>(device, arcs.own_count, [=] EDGEWISE_DEVICE(Index v) {
    double sum = 0;
    if (weight.size() == 0) {
      for (const Index arc : arcs.In(v)) sum += share[arcs.far[arc]];
    } else {
      for (const Index arc : arcs.In(v)) sum += share[arcs.far[arc]] * weight[arc];
    }
    return base + damping * sum;
  });
}

Array<double> Changes(Device& device, DeviceSpan<double> before, DeviceSpan<double> after) {
  return Tabulate<double>(device, before.size(),
                          [=] EDGEWISE_DEVICE(Index v) { return fabs(after[v] - before[v]); });
}

class PowerIteration final : public Program {
 public:
  PowerIteration(const Shard& shard, const Briefing& briefing)
      : shard_(shard),
        device_(shard.device()),
        damping_(briefing.settings.Get("damping", kDefaultDamping)),
        tolerance_(briefing.settings.Get("tolerance", kDefaultTolerance)),
        iterations_(briefing.settings.Get<std::int64_t>("iterations", kUntilSettled)),
        n_(std::max<VertexId>(shard.owners.vertex_count(), 1)),
        out_(OutflowsOf(device_, shard.arcs(), shard.weighting.kind)),
        rank_(Filled(device_, out_.size(), 1 / n_)) {
    if (shard.weighting.kind == WeightKind::kNone) return;
    weight_ = RelativeWeights(device_, shard.arcs(), Read(device_, shard.halo, out_),
                              shard.weighting.kind == WeightKind::kExact);
  }

  Progress Round() override {
    if (iterations_ == 0) return {.is_done = true};
    const double of_sinks = ExactSum(shard_.peers(), RanksOfSinks(device_, rank_, out_));
    const Array<double> before = rank_;
    rank_ = Pull(device_, shard_.arcs(), weight_,
                 Read(device_, shard_.halo, Shares(device_, before, out_)), damping_,
                 (1 - damping_ + damping_ * of_sinks) / n_);
    ++done_;
    if (iterations_ != kUntilSettled)
      return {done_ == iterations_, static_cast<double>(done_) / static_cast<double>(iterations_)};

    // The change shrinks by the damping at least, so rounding cannot keep it going.
    change_ =
        std::min(damping_ * change_, ExactSum(shard_.peers(), Changes(device_, before, rank_)));
    return {change_ < tolerance_, std::log(change_ / 2) / std::log(tolerance_ / 2)};
  }

  std::vector<double> Values() const override { return rank_.Download(device_); }

 private:
  static constexpr std::int64_t kUntilSettled = -1;

  const Shard& shard_;
  Device& device_;
  const double damping_;
  const double tolerance_;
  const std::int64_t iterations_;
  const double n_;
  const Array<Outflow> out_;
  Array<double> weight_;
  Array<double> rank_;
  std::int64_t done_ = 0;
  double change_ = 2;
};

Outline OutlineOf(const GraphInfo& graph, const Settings& settings) {
  if (settings.Get("damping", kDefaultDamping) == 1 &&
      settings.Find<std::int64_t>("iterations") == nullptr) {
    Reject("with --damping 1 the ranks may never settle; lower it, or give --iterations");
  }
  return PartitionedOutline(graph, 56, graph.weights == WeightKind::kNone ? 0 : 8);
}

}  // namespace

Algorithm PageRank(ThisSystem) {
  using enum OptionType;
  return {
      .name = "pagerank",
      .summary = "For each vertex, the share of its time that a random walk spends there",
      .column = "pagerank",
      .weights = WeightUse::kStrengths,
      .options = {{.info = {"damping", kNumber, "The chance that the walk goes on (default 0.85)"},
                   .most = 1},
                  {.info = {"iterations", kInteger, "Stop after this many iterations"},
                   .excludes = {"tolerance"}},
                  {.info = {"tolerance", kNumber,
                            "Stop once all ranks together change by less (default 1e-10)"},
                   .least = 1e-18,
                   .most = 1}},
      .outline = OutlineOf,
      .plan = PartitionedPlan{Start<PowerIteration>}};
}

}  // namespace edgewise::pagerank
