#include "algorithms/closeness/closeness.h"

#include <array>
#include <utility>

#include "algorithms/closeness/cells.h"
#include "algorithms/closeness/cuda/replica.h"
#include "algorithms/closeness/nearby.h"
#include "algorithms/closeness/prepared.h"
#include "algorithms/dissection/forecast.h"
#include "algorithms/lanes/batches.h"
#include "algorithms/lanes/levels.h"
#include "algorithms/lanes/search.h"
#include "algorithms/lanes/tight_arcs.h"
#include "algorithms/self_test.h"
#include "algorithms/travel/options.h"
#include "algorithms/travel/plan.h"
#include "algorithms/travel/self_test.h"
#include "common/features.h"

namespace edgewise::algorithms::closeness {
namespace {

// Raise it with any change to the batches, or to how they are dealt among tasks.
constexpr int kPlanVersion = 2;
constexpr int kVersionOfTheFirstPlan = 1;

// By lane. With the bits from a table, the inner loop is a few vector instructions on any x86-64.
std::array<std::uint32_t, kMaxLanes> CountLanes(std::span<const Levels::Arrival> level) {
  static constexpr auto kBits = [] {
    std::array<LaneMask, kMaxLanes> bits{};
    for (std::uint32_t lane = 0; lane < kMaxLanes; ++lane) bits[lane] = LaneBit(lane);
    return bits;
  }();
  std::array<std::uint32_t, kMaxLanes> counts{};
  for (const Levels::Arrival arrival : level) {
    for (std::uint32_t lane = 0; lane < kMaxLanes; ++lane)
      counts[lane] += (arrival.lanes & kBits[lane]) == kBits[lane] ? 1 : 0;
  }
  return counts;
}

class CpuRunner final : public TaskRunner {
 public:
  CpuRunner(const Prepared& prepared, Summand summand)
      : prepared_(prepared),
        summand_(summand),
        levels_(prepared.graph.csr),
        rows_(prepared.graph.has_rows ? NewTightArcFinder(prepared.graph, prepared_.width)
                                      : nullptr) {}

  void Run(std::span<const TaskShare> tasks, FixedSums& sums,
           const std::stop_token& stop) override {
    for (const Batch batch : BatchesOf(tasks, prepared_.source_count, prepared_.width)) {
      Prepared::Note(batch, Measure(batch, stop), sums);
    }
  }

 private:
  FarnessByLane Measure(Batch batch, const std::stop_token& stop) {
    if (!rows_) return CountHops(batch, stop);
    return summand_ == Summand::kDistance ? rows_->SumDistances(batch, {}, stop)
                                          : rows_->SumReciprocals(batch, stop);
  }

  FarnessByLane CountHops(Batch batch, const std::stop_token& stop) {
    std::vector<Levels::Arrival> sources(batch.size);
    for (std::uint32_t lane = 0; lane < batch.size; ++lane)
      sources[lane] = {batch.first + lane, LaneBit(lane)};
    FarnessByLane farness;
    double hops = 0;
    for (auto level = levels_.Start(sources); !level.empty(); level = levels_.Next(), ++hops) {
      CheckNotStopped(stop);
      const auto counts = CountLanes(level);
      for (std::uint32_t lane = 0; lane < batch.size; ++lane)
        farness[lane].Add(summand_, hops, counts[lane]);
    }
    return farness;
  }

  const Prepared& prepared_;
  const Summand summand_;
  Levels levels_;
  std::unique_ptr<TightArcFinder> rows_;  // For a graph with lengths, or a deep one.
};

class CpuReplica final : public SearchableReplica {
 public:
  explicit CpuReplica(const Buffer& built) : prepared_(Unpack<Prepared>(built.bytes())) {}

  const Prepared& prepared() const override { return prepared_; }
  std::unique_ptr<TaskRunner> NewRunner(Summand summand) const override {
    return std::make_unique<CpuRunner>(prepared_, summand);
  }

 private:
  const Prepared prepared_;
};

class FarnessQuery final : public Query {
 public:
  FarnessQuery(const std::shared_ptr<const Replica>& replica, Question question, bool may_dissect,
               const std::stop_token& stop)
      : replica_(std::static_pointer_cast<const SearchableReplica>(replica)), question_(question) {
    const Prepared& prepared = replica_->prepared();
    if (question.summand != Summand::kDistance || !may_dissect || !prepared.may_dissect) return;
    const std::vector<std::uint32_t> ones(prepared.original.size(), 1);
    dissection_ =
        dissection::Dissection::IfItPays(prepared.graph, prepared.source_count, ones, stop);
  }

  std::size_t sum_count() const override { return replica_->prepared().sum_count(); }
  bool is_on_gpu() const override { return !dissection_ && replica_->is_on_gpu(); }
  std::unique_ptr<TaskRunner> NewRunner() const override {
    return dissection_ ? NewCellRunner(replica_->prepared(), *dissection_)
                       : replica_->NewRunner(question_.summand);
  }
  Tables Finish(FixedSums sums) const override {
    return replica_->prepared().Finish(question_, sums);
  }

 private:
  const std::shared_ptr<const SearchableReplica> replica_;
  const Question question_;
  std::unique_ptr<const dissection::Dissection> dissection_;
};

Buffer Build(const EdgeList& graph, const Settings& settings, Device& device,
             const std::stop_token& stop) {
  Preparation preparation = Prepare(graph, settings);
  CheckNotStopped(stop);
  Prepared& prepared = preparation.prepared;
  prepared.may_dissect =
      dissection::MayPay(preparation.edges, prepared.source_count, prepared.width);
  if (prepared.may_dissect || !device.info().cuda_index)
    prepared.graph = BuildForWidth(preparation.edges, prepared.width);
  if constexpr (kWithCuda) {
    if (Gpu* const gpu = device::AsGpu(device)) return BuildOnGpu(*gpu, preparation);
  }
  return Buffer(Pack(prepared));
}

std::unique_ptr<Replica> Open(const Buffer& built, Device& device) {
  if constexpr (kWithCuda) {
    if (Gpu* const gpu = device::AsGpu(device)) return OpenOnGpu(*gpu, built);
  }
  return std::make_unique<CpuReplica>(built);
}

// The shared part is the root's, at its peak.
PlanEstimate EstimateOf(const GraphInfo& graph, const Settings& settings) {
  const auto n = static_cast<VertexId>(graph.vertices);
  const std::uint32_t width = BatchWidth(n, settings);
  const std::uint32_t tasks = TaskCount(n, width);
  const std::uint64_t arcs = graph.directed ? graph.edges : 2 * graph.edges;
  const std::uint64_t length = graph.weights == WeightKind::kNone ? 0 : 8;
  return {
      tasks,
      fmt::format("version {}, width {}, {} tasks",
                  settings[kFirstPlan] ? kVersionOfTheFirstPlan : kPlanVersion, width, tasks),
      {.shared = 160 * graph.vertices + (32 + 4 * length) * graph.edges + 3 * (12 + length) * arcs,
       .per_thread = (96 + length * width) * graph.vertices + length * arcs}};
}

Algorithm Complete(Algorithm algorithm, Summand summand) {
  algorithm.options.push_back(kBatchWidth);
  std::ranges::copy(travel::OptionsOfVertices(), std::back_inserter(algorithm.options));
  algorithm.tables_for = [table = algorithm.tables.front()](const Settings& settings) {
    return std::vector<TableSpec>{{table.rows, travel::ByRadius(table.columns, settings)}};
  };
  algorithm.estimate = EstimateOf;
  const auto ask = [summand](const std::shared_ptr<const Replica>& replica,
                             const Settings& settings, Device&, const std::stop_token& stop) {
    return std::make_unique<FarnessQuery>(replica, Question{summand, settings[kNormalize]},
                                          !settings[kFirstPlan], stop);
  };
  algorithm.plan = BatchedPlan{"closeness", {kBatchWidth}, Build, Open, ask};
  const Measure measure = summand == Summand::kDistance ? Measure::kCloseness : Measure::kHarmonic;
  travel::LeaveUnevenTo(std::bind_front(AskNearby, measure), EstimateNearby, algorithm);
  algorithm.self_test = [name = algorithm.name](Device& device) {
    CompareWithCpu(name, {{{"batch-width", std::int64_t{kMaxLanes}}}}, device);
    travel::SelfTest(name, device);
  };
  return algorithm;
}

}  // namespace

Algorithm Closeness() {
  return Complete(
      {.name = "closeness",
       .summary = "For each vertex, the reciprocal of its mean distance from those that reach it",
       .tables = {{RowKind::kVertices, {{"closeness"}}}}},
      Summand::kDistance);
}

Algorithm Harmonic() {
  return Complete(
      {.name = "harmonic",
       .summary = "For each vertex, the sum of the reciprocals of its distances from the others",
       .tables = {{RowKind::kVertices, {{"harmonic"}}}},
       .options = {kNormalize}},
      Summand::kReciprocal);
}

Algorithm Reach() {
  std::vector<OptionSpec> options = travel::OptionsOfVertices();
  options.push_back(kBatchWidth);
  const auto tables_for = [](const Settings& settings) {
    const ColumnKind kind = CountsVertices(settings) ? ColumnKind::kInteger : ColumnKind::kNumber;
    return std::vector<TableSpec>{
        {RowKind::kVertices, travel::ByRadius({{"reach", kind}}, settings)}};
  };
  return {.name = "reach",
          .summary = "For each vertex, how many others it reaches, or the sum of their weights",
          .tables = tables_for({}),
          .tables_for = tables_for,
          .options = std::move(options),
          .estimate = EstimateNearby,
          .plan = travel::PlanOf(std::bind_front(AskNearby, Measure::kReach)),
          .self_test = std::bind_front(travel::SelfTest, "reach")};
}

}  // namespace edgewise::algorithms::closeness
