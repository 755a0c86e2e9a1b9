#include "algorithms/betweenness/uneven.h"

#include <numeric>

#include "algorithms/betweenness/cuda/kernel.h"
#include "algorithms/betweenness/request.h"
#include "algorithms/betweenness/scale.h"
#include "algorithms/betweenness/tally.h"
#include "algorithms/lanes/row_width.h"
#include "algorithms/lanes/search.h"
#include "algorithms/travel/demand_rows.h"
#include "algorithms/travel/plan.h"
#include "common/features.h"

namespace edgewise::algorithms::betweenness {
namespace {

// By vertex, where the demand of each pair is their product. That spares a batch its rows of
// demand.
std::vector<Amounts> AmountsOf(const travel::Network& network, Credit credit) {
  const travel::Demand& demand = network.demand;
  std::vector<Amounts> amounts;
  if (demand.has_trips() || network.decay > 0 || credit == Credit::kAllVertices) return amounts;
  for (const VertexId v : network.original) {
    if (network.arrival[v] != amounts.size()) return {};  // It is split, and could visit itself.
    amounts.push_back({demand.leaving[v], demand.arriving[v]});
  }
  return amounts;
}

// The sums are those of all rows for one radius after another, and then the trips without a way.
class UnevenRunner final : public TaskRunner {
 public:
  UnevenRunner(const travel::Network& network, Credit credit, std::size_t row_count)
      : network_(network),
        credit_(credit),
        row_count_(row_count),
        row_width_(RowWidth(network.width)),
        widest_first_(network.radii.size()),
        search_(NewSearch(network.graph, network.width, network.horizon)),
        amounts_(AmountsOf(network, credit)),
        demand_(network, row_width_),
        replayer_({network.size(), network.width}),
        tally_(credit, credit == Credit::kEdges ? network.graph.original_edge : network.original) {
    std::iota(widest_first_.begin(), widest_first_.end(), 0);
    std::ranges::sort(widest_first_, std::greater(),
                      [&](std::size_t i) { return network.radii[i]; });
  }

  void Run(std::span<const TaskShare> tasks, FixedSums& sums,
           const std::stop_token& stop) override {
    for (const Batch batch : BatchesOf(tasks, network_.origin_count, network_.width))
      RunBatch(batch, sums, stop);
  }

 private:
  void RunBatch(Batch batch, FixedSums& sums, const std::stop_token& stop) {
    search_->Run(batch, tape_, stop);
    lanes_.resize(tape_.reached.size());
    std::ranges::transform(tape_.reached, lanes_.begin(),
                           [&](VertexId v) { return tape_.arrived[v]; });
    if (network_.decay > 0) {
      distances_.resize(tape_.reached.size() * row_width_);
      tape_.distances->CopyDistances(distances_);
    }
    std::span<const double> pairs;
    if (amounts_.empty()) pairs = demand_.Of(batch, tape_.reached, distances_);
    const Worth worth = amounts_.empty() ? Worth(pairs) : Worth(amounts_);
    if (network_.demand.has_trips()) {
      sums.Add(sums.size() - 1,
               demand_.Unrouted(batch, tape_.reached, [&](std::size_t at) { return lanes_[at]; }));
    }

    for (const std::size_t i : widest_first_) {
      if (network_.radii[i] < network_.horizon) {
        within_.resize(tape_.reached.size());
        tape_.distances->FindLanesWithin(network_.radii[i], within_);
        tape_.Narrow(batch, within_, lanes_);
      }
      replayer_.Run(batch, tape_, worth, tally_.flows(), stop);
      if (credit_ == Credit::kAllVertices) CreditEnds(batch, pairs);
      tally_.IsDense(tape_) ? tally_.SettleAll(sums, i * row_count_)
                            : tally_.Settle(tape_, sums, i * row_count_);
    }
  }

  void CreditEnds(Batch batch, std::span<const double> pairs) {
    const std::span<double> flows = tally_.flows().by_vertex;
    for (Position position = 0; const VertexId v : tape_.reached) {
      ForEachLane(lanes_[position], [&](std::uint32_t lane) {
        flows[batch.first + lane] += pairs[position * row_width_ + lane];
        flows[v] += pairs[position * row_width_ + lane];
      });
      ++position;
    }
  }

  const travel::Network& network_;
  const Credit credit_;
  const std::size_t row_count_;
  const std::size_t row_width_;
  std::vector<std::size_t> widest_first_;  // Of the radii.
  std::unique_ptr<Search> search_;
  const std::vector<Amounts> amounts_;
  travel::DemandRows demand_;
  Replayer replayer_;
  Tally tally_;
  Tape tape_;
  std::vector<LaneMask> lanes_;  // By position: those that the tape leads to it.
  std::vector<LaneMask> within_;
  std::vector<double> distances_;
};

class UnevenQuery final : public Query {
 public:
  UnevenQuery(const EdgeList& graph, const Request& request, const Settings& settings,
              Device& device, const std::stop_token& stop)
      : network_(graph, travel::Demand::OfPairs(graph, settings), settings, /*must_measure=*/false,
                 stop),
        on_gpu_(travel::Place(network_, travel::Purpose::kPaths, device)),
        scale_{request.credit(), request.scaling(), !network_.demand.is_halved, graph.vertex_count,
               request.ChooseSources()},
        row_count_(request.credit() == Credit::kEdges ? graph.edge_count() : graph.vertex_count) {}

  std::size_t sum_count() const override { return network_.radii.size() * row_count_ + 1; }
  bool is_on_gpu() const override { return on_gpu_ != nullptr; }

  std::unique_ptr<TaskRunner> NewRunner() const override {
    if constexpr (kWithCuda) {
      const Crediting crediting{.credit = scale_.credit,
                                .row_count = static_cast<std::uint32_t>(row_count_),
                                .credits_ends = scale_.credit == Credit::kAllVertices};
      if (on_gpu_) return NewRunnerOnGpu(*on_gpu_, crediting);
    }
    return std::make_unique<UnevenRunner>(network_, scale_.credit, row_count_);
  }

  Tables Finish(FixedSums sums) const override {
    Tables tables(1);
    for (std::size_t i = 0; i < network_.radii.size(); ++i) {
      tables[0].push_back(
          {scale_.Apply(sums.Doubles(i * row_count_, row_count_, network_.demand.exponent))});
    }
    travel::AddSummary(network_, sums[sums.size() - 1], tables);
    return tables;
  }

 private:
  travel::Network network_;
  const std::shared_ptr<const travel::GpuQuestion> on_gpu_;
  const Scale scale_;
  const std::size_t row_count_;
};

}  // namespace

PlanEstimate EstimateUneven(RowKind rows, const GraphInfo& graph, const Settings& settings) {
  const Request request(rows, static_cast<VertexId>(graph.vertices), settings);
  return travel::EstimateOf(graph, settings,
                            {rows == RowKind::kEdges ? graph.edges : graph.vertices,
                             96 + 40 * RowWidth(request.batch_width())});
}

std::unique_ptr<Query> AskUneven(RowKind rows, const EdgeList& graph, const Settings& settings,
                                 Device& device, const std::stop_token& stop) {
  return std::make_unique<UnevenQuery>(graph, Request(rows, graph.vertex_count, settings), settings, device, stop);
}

}  // namespace edgewise::algorithms::betweenness
