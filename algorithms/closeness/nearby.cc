#include "algorithms/closeness/nearby.h"

#include <numeric>

#include "algorithms/closeness/cuda/kernel.h"
#include "algorithms/lanes/batches.h"
#include "algorithms/lanes/row_width.h"
#include "algorithms/lanes/tight_arcs.h"
#include "algorithms/travel/demand_rows.h"
#include "algorithms/travel/options.h"
#include "algorithms/travel/plan.h"
#include "common/features.h"

namespace edgewise::algorithms::closeness {
namespace {

// The first of the two sums of an origin, for the i-th radius.
std::size_t SumsOf(const travel::Network& network, VertexId origin, std::size_t i) {
  return 2 * (origin * network.radii.size() + i);
}

class NearbyRunner final : public TaskRunner {
 public:
  NearbyRunner(const travel::Network& network, Measure measure)
      : network_(network),
        measure_(measure),
        row_width_(RowWidth(network.width)),
        finder_(NewTightArcFinder(network.graph, network.width, network.horizon)),
        demand_(network, row_width_) {}

  void Run(std::span<const TaskShare> tasks, FixedSums& sums,
           const std::stop_token& stop) override {
    for (const Batch batch : BatchesOf(tasks, network_.origin_count, network_.width)) {
      const std::span<const VertexId> reached = finder_->Reach(batch, stop);
      within_.resize(reached.size());
      terms_.resize(reached.size() * row_width_);
      finder_->CopyDistances(terms_);
      const std::span<const double> counts = demand_.Of(batch, reached, terms_);
      if (measure_ == Measure::kHarmonic) {
        for (double& term : terms_) term = term > 0 ? 1 / term : 0;
      }
      for (std::size_t i = 0; i < network_.radii.size(); ++i) SumWithin(i, batch, counts, sums);
    }
  }

 private:
  void SumWithin(std::size_t i, Batch batch, std::span<const double> counts, FixedSums& sums) {
    finder_->FindLanesWithin(network_.radii[i], within_);
    std::array<double, kMaxLanes> counted{};
    std::array<double, kMaxLanes> weighed{};
    for (std::size_t first = 0; const LaneMask lanes : within_) {
      const auto add = [&](std::size_t lane) {
        counted[lane] += counts[first + lane];
        weighed[lane] += counts[first + lane] * terms_[first + lane];
      };
      if (lanes == kAllLanes) {
        for (std::size_t lane = 0; lane < kMaxLanes; ++lane) add(lane);
      } else {
        ForEachLane(lanes, add);
      }
      first += row_width_;
    }
    for (std::uint32_t lane = 0; lane < batch.size; ++lane) {
      sums.Put(SumsOf(network_, batch.first + lane, i), counted[lane]);
      sums.Put(SumsOf(network_, batch.first + lane, i) + 1, weighed[lane]);
    }
  }

  const travel::Network& network_;
  const Measure measure_;
  const std::size_t row_width_;
  const std::unique_ptr<TightArcFinder> finder_;
  travel::DemandRows demand_;
  std::vector<LaneMask> within_;
  std::vector<double> terms_;  // In rows: the distances, or their reciprocals.
};

// Reach is of those that a vertex leads to, and the other two are of those that lead to it.
travel::Network NetworkFor(Measure measure, EdgeList graph, const Settings& settings,
                           const std::stop_token& stop) {
  using Role = travel::Demand::Role;
  if (measure != Measure::kReach) {
    for (Edge& edge : graph.edges) std::swap(edge.source, edge.target);
  }
  const Role role = measure == Measure::kReach ? Role::kDestination : Role::kOrigin;
  return {graph, travel::Demand::OfOthers(graph, settings, role), settings, true, stop};
}

// By vertex: the weight of all the others. Taking its own off the total could leave no digit.
std::vector<double> WeightOfOthers(const std::vector<double>& weights) {
  std::vector<double> before(weights.size());
  std::vector<double> after(weights.size());
  std::exclusive_scan(weights.begin(), weights.end(), before.begin(), 0.0);
  std::exclusive_scan(weights.rbegin(), weights.rend(), after.rbegin(), 0.0);
  std::ranges::transform(before, after, before.begin(), std::plus());
  return before;
}

class NearbyQuery final : public Query {
 public:
  NearbyQuery(Measure measure, const EdgeList& graph, const Settings& settings,
              Device& device, const std::stop_token& stop)
      : network_(NetworkFor(measure, graph, settings, stop)),
        on_gpu_(travel::Place(network_, travel::Purpose::kDistances, device)),
        measure_(measure),
        normalized_(settings[kNormalize]),
        is_whole_(measure == Measure::kReach && CountsVertices(settings)) {}

  std::size_t sum_count() const override { return SumsOf(network_, network_.origin_count, 0); }
  bool is_on_gpu() const override { return on_gpu_ != nullptr; }

  std::unique_ptr<TaskRunner> NewRunner() const override {
    if constexpr (kWithCuda) {
      const bool is_harmonic = measure_ == Measure::kHarmonic;
      if (on_gpu_)
        return NewRunnerOnGpu(*on_gpu_, {is_harmonic ? Summand::kReciprocal : Summand::kDistance});
    }
    return std::make_unique<NearbyRunner>(network_, measure_);
  }

  Tables Finish(FixedSums sums) const override {
    const std::vector<double> others = WeightOfOthers(network_.demand.arriving);
    Columns columns;
    for (std::size_t i = 0; i < network_.radii.size(); ++i) {
      std::vector<double> scores(others.size());
      for (VertexId origin = 0; origin < network_.origin_count; ++origin) {
        const VertexId v = network_.original[origin];
        const std::size_t at = SumsOf(network_, origin, i);
        scores[v] = Score(sums.Get(at), sums.Get(at + 1), others[v]);
      }
      columns.push_back(is_whole_ ? IntegersOf(scores) : TypedColumn{std::move(scores)});
    }
    return OneTable(std::move(columns));
  }

 private:
  double Score(double counted, double weighed, double others) const {
    const int exponent = network_.demand.exponent;
    if (measure_ == Measure::kReach) return std::ldexp(counted, exponent);
    if (weighed == 0) return 0;
    if (measure_ == Measure::kCloseness)
      return network_.PerWeight(counted / weighed * (counted / others));
    return network_.PerWeight(normalized_ ? weighed / others : std::ldexp(weighed, exponent));
  }

  travel::Network network_;
  const std::shared_ptr<const travel::GpuQuestion> on_gpu_;
  const Measure measure_;
  const bool normalized_;
  const bool is_whole_;
};

}  // namespace

bool CountsVertices(const Settings& settings) {
  return !settings.Has(travel::kVertexWeights) && !settings.Has(travel::kDecay);
}

PlanEstimate EstimateNearby(const GraphInfo& graph, const Settings& settings) {
  const std::uint32_t width = BatchWidth(static_cast<VertexId>(graph.vertices), settings);
  return travel::EstimateOf(graph, settings, {2 * graph.vertices, 64 + 24 * RowWidth(width)});
}

std::unique_ptr<Query> AskNearby(Measure measure, const EdgeList& graph, const Settings& settings,
                                 Device& device, const std::stop_token& stop) {
  return std::make_unique<NearbyQuery>(measure, graph, settings, device, stop);
}

}  // namespace edgewise::algorithms::closeness
