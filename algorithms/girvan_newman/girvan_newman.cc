#include "algorithms/girvan_newman/girvan_newman.h"

#include <algorithm>

#include "algorithms/betweenness/betweenness.h"
#include "algorithms/girvan_newman/dendrogram.h"
#include "algorithms/girvan_newman/division.h"
#include "algorithms/run_alone.h"
#include "common/text.h"

namespace edgewise::algorithms::girvan_newman {
namespace {

constexpr Option<OptionType::kInteger> kCommunities(
    {.name = "communities",
     .help = "Stop at this many, and do not look for the split of highest modularity",
     .least = 1});
// No user sets these two. They take a history to the root.
constexpr Option<OptionType::kTable> kRemoved({.name = "removed"});
constexpr Option<OptionType::kTable> kBusiest({.name = "busiest"});

constexpr const char* kScoresPart = "girvan-newman/scores";
constexpr const char* kRemovalsPart = "girvan-newman/removals";

// In vertices times edges. Scoring the first takes some 50 ms, and a stage has about a second.
constexpr std::uint64_t kWorthAStage = 1U << 27U;
constexpr std::uint64_t kWorkOfAStage = 16 * kWorthAStage;

std::uint64_t WorkOf(const graph::Selection& component) {
  constexpr std::uint64_t kOfAnyRun = 1U << 14U;
  return kOfAnyRun + component.vertices.size() * component.edges.size();
}

std::optional<VertexId> GoalOf(const Settings& settings) {
  if (!settings.Has(kCommunities)) return std::nullopt;
  return static_cast<VertexId>(settings[kCommunities]);
}

Columns AsColumns(ScoredEdges some) { return {IntegersOf(some.edges), {std::move(some.scores)}}; }

ScoredEdges FromColumns(const Columns& columns) {
  const TypedColumn::Integers& edges = columns[0].integers();
  return {{edges.begin(), edges.end()}, columns[1].doubles()};
}

Settings::Rows AsRows(const ScoredEdges& some) { return {{some.edges}, {some.scores}}; }
ScoredEdges FromRows(const Settings::Rows& rows) { return {rows.vertices[0], rows.numbers[0]}; }

std::vector<double> ScoresOf(Division& division, const graph::Selection& component, Device& cpu) {
  try {
    return RunAlone("edge-betweenness", division.Unscored(), {}, cpu)[0][0].doubles();
  } catch (const graph::EdgeError& error) {
    throw graph::EdgeError(component.edges[error.edge()], error.what());
  }
}

// Until a large component is to be scored, or it is time for a checkpoint.
Tables RemoveSome(const EdgeList& graph, const Settings& settings, const std::stop_token& stop) {
  Division division(graph, {FromRows(settings[kRemoved]), FromRows(settings[kBusiest])},
                    GoalOf(settings));
  const std::shared_ptr<Device> cpu = device::OpenCpu();
  // Each stage passes over the whole graph a few times, which must stay a small part of it.
  const std::uint64_t budget = std::max(kWorkOfAStage, std::uint64_t{graph.edge_count()} << 14U);
  for (std::uint64_t work = 0; work < budget;) {
    const graph::Selection* const component = division.Proceed();
    if (component == nullptr || WorkOf(*component) >= kWorthAStage) break;
    CheckNotStopped(stop);
    work += WorkOf(*component);
    division.TakeScores(ScoresOf(division, *component, *cpu));
  }
  History history = std::move(division).Save();
  return {AsColumns(std::move(history.removed)), AsColumns(std::move(history.busiest))};
}

// Of levels that are equally good, the first.
Tables Outcome(const EdgeList& graph, Division division, bool takes_the_best) {
  const std::vector<EdgeId> left = division.EdgesLeft();
  ScoredEdges removed = std::move(division).Save().removed;
  const Dendrogram dendrogram(graph, left, removed.edges);
  const std::vector<double>& modularities = dendrogram.modularities();
  const std::size_t level = takes_the_best
                                ? std::ranges::max_element(modularities) - modularities.begin()
                                : removed.edges.size();
  Columns removals = AsColumns(std::move(removed));
  removals.push_back(IntegersOf(std::span(dendrogram.counts()).subspan(1)));
  removals.push_back({TypedColumn::Doubles(modularities.begin() + 1, modularities.end())});
  return {OneColumn(IntegersOf(dendrogram.CommunitiesAt(level))), std::move(removals),
          OneColumn({std::vector{modularities[level]}})};
}

struct Dividing {
  History history;
  bool is_scoring = false;

  static auto Fields(auto& self) { return std::tie(self.history, self.is_scoring); }

  Decision Start(const EdgeList& graph, const Settings& settings) {
    const auto wanted = static_cast<std::uint64_t>(settings[kCommunities]);
    if (wanted > graph.vertex_count) {
      Reject("--communities is {}, but the graph has only {}", wanted,
             Counted(graph.vertex_count, "vertex", "vertices"));
    }
    Division division(graph, {}, GoalOf(settings));
    if (wanted > 0 && wanted < division.component_count()) {
      Reject(
          "--communities is {}, but the graph is in {} components already.\n  Ask for more, or "
          "pass --largest-component.",
          wanted, division.component_count());
    }
    return Next(graph, settings, std::move(division));
  }

  Decision Advance(const EdgeList& graph, const Settings& settings, const Tables& last) {
    if (!is_scoring) history = {FromColumns(last[0]), FromColumns(last[1])};
    Division division(graph, std::move(history), GoalOf(settings));
    if (is_scoring) division.TakeScores(last[0][0].doubles());
    return Next(graph, settings, std::move(division));
  }

  Decision Next(const EdgeList& graph, const Settings& settings, Division division) {
    const graph::Selection* const component = division.Proceed();
    if (component == nullptr) return Outcome(graph, std::move(division), !GoalOf(settings));
    const double progress = static_cast<double>(division.component_count()) /
                            GoalOf(settings).value_or(graph.vertex_count);
    is_scoring = WorkOf(*component) >= kWorthAStage;
    const auto subgraph = is_scoring ? std::make_shared<graph::Selection>(*component) : nullptr;
    history = std::move(division).Save();
    if (is_scoring) return Stage{kScoresPart, {}, subgraph, progress};

    Stage stage{kRemovalsPart, settings, nullptr, progress};
    stage.settings.Set(kRemoved, AsRows(history.removed));
    stage.settings.Set(kBusiest, AsRows(history.busiest));
    history = {};
    return stage;
  }
};

// Edge betweenness, with no regard to direction.
Algorithm ScoresPart() {
  const Algorithm whole = betweenness::EdgeBetweenness();
  BatchedPlan plan = std::get<BatchedPlan>(whole.plan);
  plan.replica = kScoresPart;
  plan.prepare = [prepare = plan.prepare](EdgeList graph, auto&&... rest) {
    graph.directed = false;
    return prepare(std::move(graph), rest...);
  };
  const auto estimate = [of_whole = whole.estimate](GraphInfo graph, const Settings& settings) {
    graph.directed = false;
    return of_whole(graph, settings);
  };
  return {.name = kScoresPart, .estimate = estimate, .plan = plan};
}

// No component that the root scores is large.
PlanEstimate EstimateOf(const GraphInfo& graph, const Settings&) {
  return {.version = "1", .memory = {.shared = 128 * graph.vertices + 160 * graph.edges}};
}

}  // namespace

Algorithm GirvanNewman() {
  return {.name = "girvan-newman",
          .summary = "For each vertex, its community once the busiest edges are removed in turn",
          .tables = {{RowKind::kVertices, {{"community", ColumnKind::kInteger}}},
                     {RowKind::kAny,
                      {{"edge", ColumnKind::kEdge},
                       {"edge_betweenness"},
                       {"communities", ColumnKind::kInteger},
                       {"modularity"}},
                      "removals"},
                     SummaryOf({{"modularity"}})},
          .options = {kCommunities},
          .estimate = EstimateOf,
          .plan = DrivenBy<Dividing>(),
          .parts = {ScoresPart(),
                    {.name = kRemovalsPart, .estimate = EstimateOf, .plan = RootPlan{RemoveSome}}}};
}

}  // namespace edgewise::algorithms::girvan_newman
