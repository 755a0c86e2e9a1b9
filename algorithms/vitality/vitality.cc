#include "algorithms/vitality/vitality.h"

#include <cmath>

#include "algorithms/lanes/batches.h"
#include "algorithms/lanes/search.h"
#include "algorithms/travel/demand_rows.h"
#include "algorithms/travel/options.h"
#include "algorithms/travel/plan.h"
#include "algorithms/travel/self_test.h"
#include "algorithms/vitality/cuda/kernel.h"
#include "algorithms/vitality/detours.h"
#include "common/features.h"
#include "common/match.h"

namespace edgewise::algorithms::vitality {
namespace {

constexpr Option<OptionType::kTable> kEdges({.name = "edges",
                                             .help = "Close only these edges, each in turn",
                                             .columns = kEdgeColumns,
                                             .lists_edges = true});

// The sums are the added distances of all edges and then what they cut off, for one radius after
// another; and last the trips that had no way to begin with.
struct Study {
  Study(const EdgeList& graph, const Settings& settings, const std::stop_token& stop)
      : network(graph, travel::Demand::OfPairs(graph, settings), settings, /*must_measure=*/false,
                stop),
        is_asked(graph.edge_count(), !settings.Has(kEdges)) {
    network.BuildArcs();
    if (const Settings::EdgeSet* const edges = settings.FindEdges(kEdges)) {
      listed = *edges;
      for (const EdgeId edge : *edges) is_asked[edge] = true;
    }
    const double longest = Match(
        network.graph.lengths, [&](std::monostate) { return 1.0 * network.size(); },
        [](const auto& lengths) { return std::accumulate(lengths.begin(), lengths.end(), 0.0); });
    if (longest > 0) detour_exponent = std::ilogb(longest) + 1;
  }

  // The kernel takes time in all that lies behind each closure, where the host gets by on its
  // border. So it gets only graphs in which a vertex lies behind few. A team closes one edge after
  // another, and must not hold the device for long. And it needs a tight arc into each vertex,
  // which rounding could lose.
  bool SuitsTheKernel() const {
    constexpr std::int64_t kMostClosuresOnAPath = 256;
    constexpr std::int64_t kMostClosures = 100'000;
    const LaneGraph& graph = network.graph;
    const auto* const rounded = std::get_if<std::vector<double>>(&graph.lengths);
    if (rounded != nullptr && HasNegligibleLength(*rounded)) return false;
    const std::int64_t closures = std::ranges::count(is_asked, true);
    return closures <= kMostClosures &&
           std::min(closures, DepthOf(graph.csr, graph.directed).furthest) <= kMostClosuresOnAPath;
  }

  double per_length() const { return std::ldexp(1.0, -detour_exponent); }
  std::size_t AddedSum(std::size_t radius) const { return 2 * radius * is_asked.size(); }
  std::size_t CutOffSum(std::size_t radius) const { return AddedSum(radius) + is_asked.size(); }
  std::size_t UnroutedSum() const { return AddedSum(network.radii.size()); }

  travel::Network network;
  std::vector<bool> is_asked;  // By edge.
  std::optional<Settings::EdgeSet> listed;
  int detour_exponent = 0;  // In units of two to this, no detour comes to 1.
};

template <typename Length>
class ClosureRunner final : public TaskRunner {
 public:
  ClosureRunner(const Study& study, std::span<const Length> lengths)
      : study_(study),
        network_(study.network),
        per_length_(study.per_length()),
        tree_(network_.graph, lengths),
        detours_(tree_),
        demand_(network_, 1),
        losses_(network_.radii.size()) {}

  void Run(std::span<const TaskShare> tasks, FixedSums& sums,
           const std::stop_token& stop) override {
    for (const Batch source : BatchesOf(tasks, network_.origin_count, 1)) {
      tree_.Grow(source.first, stop);
      SumDemand(source, sums);
      detours_.ForEachSubtree([&](Place top) {
        CheckNotStopped(stop);
        Close(top, sums);
      });
    }
  }

 private:
  using Amount = fixed_point::Value;

  // Of one closure, within one radius.
  struct Loss {
    std::vector<Amount> before;  // By place, and one more: the demand of all earlier ones.
    Amount waiting = 0;          // That has no new way yet.
    double added = 0;

    Amount Between(Place first, Place end) const { return before[end] - before[first]; }
  };

  void SumDemand(Batch source, FixedSums& sums) {
    distances_.resize(tree_.size());
    for (Place place = 0; place < tree_.size(); ++place)
      distances_[place] = static_cast<double>(tree_.distance(place));
    const std::span<const double> amounts = demand_.Of(source, tree_.vertices(), distances_);
    if (network_.demand.has_trips()) {
      sums.Add(study_.UnroutedSum(),
               demand_.Unrouted(source, tree_.vertices(), [](std::size_t) { return LaneBit(0); }));
    }
    for (std::size_t i = 0; Loss & loss : losses_) {
      const auto beyond = Beyond<Length>(network_.radii[i++]);
      loss.before.resize(tree_.size() + 1);
      for (Place place = 0; place < tree_.size(); ++place) {
        const double amount = tree_.distance(place) < beyond ? amounts[place] : 0;
        loss.before[place + 1] = loss.before[place] + fixed_point::Of(amount);
      }
    }
  }

  void Close(Place top, FixedSums& sums) {
    const LaneGraph& graph = network_.graph;
    const EdgeId edge = graph.original_edge[graph.csr.edge[tree_[top].arc]];
    if (!study_.is_asked[edge]) return;
    for (Loss& loss : losses_) {
      loss.waiting = loss.Between(top, tree_[top].end);
      loss.added = 0;
    }
    if (!IsAnyWaiting()) return;

    const Length rest = detours_.Find([&](Place first, Place end, Length detour) {
      for (Loss& loss : losses_) Reroute(loss, loss.Between(first, end), detour);
      return IsAnyWaiting();
    });
    for (std::size_t i = 0; Loss & loss : losses_) {
      if (rest < kFar<Length>) Reroute(loss, loss.waiting, rest);
      if (loss.waiting > 0) sums.AddExactly(study_.CutOffSum(i) + edge, loss.waiting);
      sums.Add(study_.AddedSum(i++) + edge, loss.added);
    }
  }

  bool IsAnyWaiting() const {
    return std::ranges::any_of(losses_, [](const Loss& loss) { return loss.waiting > 0; });
  }

  void Reroute(Loss& loss, Amount amount, Length detour) const {
    loss.waiting -= amount;
    loss.added += fixed_point::Roughly(amount) * (static_cast<double>(detour) * per_length_);
  }

  const Study& study_;
  const travel::Network& network_;
  const double per_length_;
  Tree<Length> tree_;
  Detours<Length> detours_;
  travel::DemandRows demand_;
  std::vector<double> distances_;  // By place.
  std::vector<Loss> losses_;       // By radius.
};

class ClosureQuery final : public Query {
 public:
  ClosureQuery(const EdgeList& graph, const Settings& settings, Device& device,
               const std::stop_token& stop)
      : study_(graph, settings, stop) {
    if (device.info().cuda_index && study_.SuitsTheKernel()) {
      on_gpu_ = travel::CopyToGpu(study_.network, travel::Purpose::kClosures, device);
      is_asked_ = {device,
                   std::vector<std::uint8_t>(study_.is_asked.begin(), study_.is_asked.end())};
    }
    study_.network.edges = {};
  }

  std::size_t sum_count() const override { return study_.UnroutedSum() + 1; }
  bool is_on_gpu() const override { return on_gpu_ != nullptr; }

  std::unique_ptr<TaskRunner> NewRunner() const override {
    if constexpr (kWithCuda) {
      const Bound widest(std::ranges::max(study_.network.radii));
      if (on_gpu_) return NewRunnerOnGpu(*on_gpu_, {is_asked_, widest, study_.per_length()});
    }
    const auto with =
        [&]<typename Length>(const std::vector<Length>& lengths) -> std::unique_ptr<TaskRunner> {
      return std::make_unique<ClosureRunner<Length>>(study_, lengths);
    };
    return Match(
        study_.network.graph.lengths,
        [&](std::monostate) { return with(std::vector<std::int32_t>()); }, with);
  }

  Tables Finish(FixedSums sums) const override {
    const travel::Network& network = study_.network;
    Tables tables(1);
    if (study_.listed) tables[0].push_back(IntegersOf(*study_.listed));
    for (std::size_t i = 0; i < network.radii.size(); ++i) {
      std::vector<double> added = Scores(sums, study_.AddedSum(i), study_.detour_exponent);
      for (double& lengths : added) lengths = network.InWeights(lengths);
      tables[0].push_back({std::move(added)});
      tables[0].push_back({Scores(sums, study_.CutOffSum(i), 0)});
    }
    travel::AddSummary(network, sums[study_.UnroutedSum()], tables);
    return tables;
  }

 private:
  std::vector<double> Scores(const FixedSums& sums, std::size_t first, int exponent) const {
    const travel::Demand& demand = study_.network.demand;
    exponent += demand.exponent - (demand.is_halved ? 1 : 0);
    std::vector<double> scores;
    for (EdgeId edge = 0; edge < study_.is_asked.size(); ++edge) {
      if (study_.is_asked[edge])
        scores.push_back(std::ldexp(sums[first + edge], exponent) * demand.per_sample);
    }
    return scores;
  }

  Study study_;
  std::shared_ptr<const travel::GpuQuestion> on_gpu_;
  Array<std::uint8_t> is_asked_;  // There.
};

std::vector<TableSpec> TablesFor(const Settings& settings) {
  TableSpec table{RowKind::kEdges, travel::ByRadius({{"added_distance"}, {"cut_off"}}, settings)};
  if (settings.Has(kEdges)) {
    table.rows = RowKind::kAny;
    table.columns.insert(table.columns.begin(), {"edge", ColumnKind::kEdge});
  }
  travel::BarTopOfSample(settings,
                         "drop --samples. To save time, list in --edges the top of "
                         "edge-betweenness, which takes --relative-error",
                         table);
  return travel::WithSummary(std::move(table), settings);
}

}  // namespace

Algorithm EdgeVitality() {
  std::vector<OptionSpec> options = {kEdges, travel::kSamples, travel::kSeedOfSample,
                                     travel::kSources, travel::kTieTolerance};
  std::ranges::copy(travel::OptionsOfPairs(), std::back_inserter(options));
  return {
      .name = "edge-vitality",
      .summary = "For each edge, the detours that its closure causes, and the pairs it cuts off",
      .tables = TablesFor({}),
      .tables_for = TablesFor,
      .options = std::move(options),
      .fit = travel::DropWholeSample,
      .estimate =
          [](const GraphInfo& graph, const Settings& settings) {
            const std::size_t radii = travel::RadiiOf(settings).size();
            return travel::EstimateOf(graph, settings, {2 * graph.edges, 128 + 16 * radii});
          },
      .plan = travel::PlanOf([](const EdgeList& graph, const Settings& settings, Device& device,
                                const std::stop_token& stop) {
        return std::make_unique<ClosureQuery>(graph, settings, device, stop);
      }),
      .self_test = std::bind_front(travel::SelfTest, "edge-vitality")};
}

}  // namespace edgewise::algorithms::vitality
