#include "algorithms/estimates/sampling.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "algorithms/betweenness/request.h"
#include "algorithms/travel/options.h"
#include "algorithms/travel/plan.h"
#include "common/random.h"

namespace edgewise::algorithms::estimates {
namespace {

using betweenness::Credit;
using betweenness::WideFloat;

// No user sets these three.
constexpr Option<OptionType::kInteger> kFirstDraw({.name = "first-draw"});
constexpr Option<OptionType::kInteger> kDraws({.name = "draws"});
constexpr Option<OptionType::kInteger> kTasks({.name = "tasks", .fallback = 1});

constexpr std::uint64_t Below(std::uint64_t bound, std::uint64_t bits) {
  return static_cast<std::uint64_t>(__uint128_t{bits} * bound >> 64U);
}

struct Paths final : Replica {
  explicit Paths(const Buffer& packed) : graph(Unpack<EdgeList>(packed.bytes())) {}

  const TwoWayGraph graph;
};

// Row r has the sums 2r, of X, and 2r + 1, of its square. The last is the ticks.
class DrawQuery final : public Query {
 public:
  DrawQuery(std::shared_ptr<const Replica> replica, RowKind rows, Settings settings)
      : replica_(std::move(replica)),
        graph_(dynamic_cast<const Paths&>(*replica_).graph),
        rows_(rows),
        settings_(std::move(settings)) {}

  std::size_t sum_count() const override { return 2 * row_count() + 1; }
  std::unique_ptr<TaskRunner> NewRunner() const override { return std::make_unique<Runner>(*this); }

  Tables Finish(FixedSums sums) const override {
    Tables tables(2);
    for (const std::size_t power : {0, 1}) {
      auto& values = tables[0].emplace_back().values.emplace<TypedColumn::Doubles>(row_count());
      for (std::size_t row = 0; row < values.size(); ++row)
        values[row] = fixed_point::Roughly(sums.values()[2 * row + power]);
    }
    tables[1] = {{std::vector{settings_[kDraws]}}, {std::vector{sums[2 * row_count()]}}};
    return tables;
  }

 private:
  class Runner final : public TaskRunner {
   public:
    explicit Runner(const DrawQuery& query)
        : first_(query.settings_[kFirstDraw]),
          count_(query.settings_[kDraws]),
          sampler_(query.graph_, query.rows_, query.settings_) {}

    void Run(std::span<const TaskShare> tasks, FixedSums& sums,
             const std::stop_token& stop) override {
      const std::uint64_t before = sampler_.ticks();
      for (const TaskShare task : tasks) {
        for (std::uint64_t draw = task.index; draw < count_; draw += task.count) {
          CheckNotStopped(stop);
          const auto shares = sampler_.SharesOf(sampler_.Pair(first_ + draw));
          for (const auto [row, value] : shares)
            __builtin_prefetch(&sums.values()[2 * std::size_t{row}]);
          for (const auto [row, value] : shares) {
            sums.Add(2 * std::size_t{row}, value);
            sums.Add(2 * std::size_t{row} + 1, value * value);
          }
        }
      }
      sums.AddWhole(sums.size() - 1, sampler_.ticks() - before);
    }

   private:
    const std::uint64_t first_;
    const std::uint64_t count_;
    Sampler sampler_;
  };

  std::size_t row_count() const {
    return rows_ == RowKind::kEdges ? graph_.edge_count : graph_.out.vertex_count();
  }

  const std::shared_ptr<const Replica> replica_;
  const TwoWayGraph& graph_;
  const RowKind rows_;
  const Settings settings_;
};

std::string PartOf(const std::string& owner) { return owner + "/draws"; }

}  // namespace

TwoWayGraph::TwoWayGraph(EdgeList graph)
    : directed(graph.directed),
      edge_count(graph.edge_count()),
      out(graph::BuildCsr(graph.vertex_count, graph.edges, directed)) {
  LaneEdges edges{graph.vertex_count, directed, std::move(graph.edges)};
  lengths = LengthsOf(edges, graph.weights);
  if (!directed) return;
  for (Edge& edge : edges.edges) std::swap(edge.source, edge.target);
  reversed = graph::BuildCsr(graph.vertex_count, edges.edges, directed);
}

Sampler::Sampler(const TwoWayGraph& graph, RowKind rows, const Settings& settings)
    : credit_(betweenness::Request(rows, graph.out.vertex_count(), settings).credit()),
      key_(Draw(settings[kSeed], 0)),
      search_(std::holds_alternative<std::monostate>(graph.lengths)
                  ? NewSearchByHops(graph)
                  : NewSearchByLengths(graph, settings[travel::kTieTolerance])),
      counts_(graph.out.vertex_count()) {}

Edge Sampler::Pair(std::uint64_t draw) const {
  const auto source = static_cast<VertexId>(Below(counts_.size(), Draw(key_, 2 * draw)));
  const auto other = static_cast<VertexId>(Below(counts_.size() - 1, Draw(key_, 2 * draw + 1)));
  return {source, other < source ? other : other + 1};
}

std::span<const Sampler::Share> Sampler::SharesOf(Edge pair) {
  constexpr std::uint64_t kTicksOfAPair = 100;
  constexpr std::uint64_t kTicksOfAShare = 30;
  const std::span<const PathArc> arcs = search_->Run(pair.source, pair.target);
  search_->ticks += kTicksOfAPair + kTicksOfAShare * arcs.size();
  shares_.clear();
  if (arcs.empty()) return {};

  counts_[pair.source].paths = WideFloat(1);
  for (const PathArc arc : arcs)
    counts_[arc.head].paths = counts_[arc.head].paths + counts_[arc.tail].paths;
  counts_[pair.target].onward = 1 / counts_[pair.target].paths;
  for (const PathArc arc : arcs | std::views::reverse) {
    Counts& head = counts_[arc.head];
    counts_[arc.tail].onward = counts_[arc.tail].onward + head.onward;
    if (credit_ == Credit::kEdges) {
      shares_.push_back({arc.edge, Product(counts_[arc.tail].paths, head.onward)});
    } else if (arc.head != pair.target && !std::exchange(head.is_noted, true)) {
      shares_.push_back({arc.head, Product(head.paths, head.onward)});
    }
  }
  if (credit_ == Credit::kAllVertices)
    shares_.insert(shares_.end(), {{pair.source, 1}, {pair.target, 1}});
  for (const PathArc arc : arcs) counts_[arc.head] = counts_[arc.tail] = {};
  return shares_;
}

Algorithm SamplingPart(const std::string& owner, RowKind rows) {
  BatchedPlan plan = travel::PlanOf({});
  plan.replica = "two ways";
  plan.open = [](const Buffer& packed, Device& device) {
    return std::make_unique<Paths>(device.ToHost(packed));
  };
  plan.ask = [rows](const std::shared_ptr<const Replica>& replica, const Settings& settings,
                    Device&, const std::stop_token&) {
    return std::make_unique<DrawQuery>(replica, rows, settings);
  };
  const auto estimate = [rows](const GraphInfo& graph, const Settings& settings) {
    const std::uint64_t sums = 2 * (rows == RowKind::kEdges ? graph.edges : graph.vertices);
    return PlanEstimate{static_cast<std::uint32_t>(settings[kTasks]),
                        "1",
                        {.shared = 16 * graph.vertices + 64 * graph.edges + 64 * sums,
                         .per_thread = 96 * graph.vertices + 16 * graph.edges + 16 * sums}};
  };
  return {.name = PartOf(owner), .estimate = estimate, .plan = plan};
}

Stage DrawUpTo(const std::string& owner, Settings settings, const Sample& sample,
               std::int64_t draws, Ticks each) {
  constexpr Ticks kOfATask = 1e7;
  constexpr double kLeastTasks = 8;
  constexpr double kMostTasks = 1U << 14U;
  const std::int64_t more = draws - sample.draws;
  settings.Set(kFirstDraw, sample.draws);
  settings.Set(kDraws, more);
  settings.Set(kTasks, static_cast<std::int64_t>(std::clamp(
                           static_cast<double>(more) * each / kOfATask, kLeastTasks, kMostTasks)));
  return {PartOf(owner), std::move(settings)};
}

Ticks AddDraws(const Tables& drawn, Sample& sample) {
  const auto add = [](const TypedColumn& column, std::vector<double>& sums) {
    sums.resize(column.size());
    std::ranges::transform(sums, column.doubles(), sums.begin(), std::plus());
  };
  add(drawn[0][0], sample.sums);
  add(drawn[0][1], sample.squares);
  sample.draws += drawn[1][0].integers().front();
  return drawn[1][1].doubles().front();
}

}  // namespace edgewise::algorithms::estimates
