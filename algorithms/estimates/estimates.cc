#include "algorithms/estimates/estimates.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "algorithms/betweenness/request.h"
#include "algorithms/estimates/bound.h"
#include "algorithms/estimates/sampling.h"
#include "algorithms/estimates/survey.h"
#include "algorithms/travel/options.h"

namespace edgewise::algorithms::estimates {
namespace {

using travel::kSamples;

constexpr Option<OptionType::kNumber> kRelativeError(
    {.name = "relative-error",
     .help = "Estimate the rows of --top, each to within this share of its score",
     .least = 1e-12,
     .most = 1,
     .excludes = {kSamples.name}});
constexpr Option<OptionType::kNumber> kError(
    {.name = "error",
     .help = "Estimate each score to within this, on the normalised scale",
     .least = 1e-12,
     .most = 1,
     .excludes = {kRelativeError.name, kSamples.name, travel::kSources.name, travel::kTargets.name,
                  travel::kVertexWeights.name, travel::kTrips.name}});
constexpr Option<OptionType::kNumber> kConfidence(
    {.name = "confidence",
     .help = "The chance that an estimate keeps its promise, for all rows at once",
     .fallback = 0.95,
     .most = 0.999999999999,
     .needs = {kError.name, kRelativeError.name}});
// No user sets it as an option. It is the count of the step that takes the top rows.
constexpr Option<OptionType::kInteger> kTop({.name = "top"});

bool IsEstimate(const Settings& settings) {
  return settings.Has(kError) || settings.Has(kRelativeError);
}

void Fit(const Occasion& occasion, Settings& settings) {
  travel::DropWholeSample(occasion, settings);
  if (IsEstimate(settings) && travel::RadiiOf(settings).size() > 1)
    Reject("an estimate has one column of scores; give --radius one number");
  if (!settings.Has(kRelativeError)) return;
  if (!occasion.top)
    Reject("--relative-error is for the highest rows; add --top N, or for all rows use --error");
  constexpr std::uint64_t kMost = std::numeric_limits<std::int64_t>::max();
  settings.Set(kTop, static_cast<std::int64_t>(std::min(*occasion.top, kMost)));
}

void LimitTop(const Settings& settings, TableSpec& table) {
  travel::BarTopOfSample(settings, "pass --relative-error 0.1 in place of --samples", table);
  if (!settings.Has(kTop)) return;
  table.sound_top = settings[kTop];
  table.refusal_of_top = fmt::format(
      "the --relative-error was kept for the top {} only; run it again with a larger --top",
      table.sound_top);
}

std::vector<TableSpec> WithBounds(std::vector<TableSpec> tables, const Settings& settings) {
  LimitTop(settings, tables.front());
  if (!IsEstimate(settings)) return tables;
  tables.front().columns.insert(tables.front().columns.end(), {{"lower"}, {"upper"}});
  if (!tables.back().is_summary) tables.push_back(SummaryOf({}));
  tables.back().columns.push_back({"pairs_drawn"});
  return tables;
}

// Draws are of plain pairs, with the usual ties.
bool CanBeSampled(const Settings& settings) {
  return !travel::IsUneven(settings) && !settings.Has(travel::kSources) &&
         settings[travel::kTieTolerance] <= kUsualTieTolerance;
}

// Surveys the graph, and then draws in stages. It turns to the exact run as soon as the draws that
// are still due would cost more.
template <RowKind kRows>
struct Estimating {
  enum class Phase : std::uint8_t { kSurvey, kDraws, kExact };

  // It spends up to this share of the exact run before it trusts its forecast.
  static constexpr double kPilot = 0.125;
  static constexpr double kGrowth = 16;  // Meanwhile, from stage to stage.
  static constexpr double kMargin = 1.03;

  Phase phase = Phase::kSurvey;
  Costs costs;
  Ticks spent = 0;
  Sample sample;

  static auto Fields(auto& self) {
    return std::tie(self.phase, self.costs, self.spent, self.sample);
  }

  static std::string Name() {
    return kRows == RowKind::kEdges ? "edge-betweenness" : "betweenness";
  }

  Decision Start(const EdgeList& graph, const Settings& settings) {
    if (!CanBeSampled(settings) || !IsWorthASurvey(graph, kRows)) return Exactly(settings);
    return Stage{Name() + "/survey", settings};
  }

  Decision Advance(const EdgeList& graph, const Settings& settings, const Tables& last) {
    if (phase == Phase::kExact) return WithEqualBounds(last);
    if (phase == Phase::kSurvey) {
      phase = Phase::kDraws;
      costs = {last[0][0].doubles()[0], last[0][0].doubles()[1]};
      return GoOn(graph, settings, LeastDrawsFor(settings));
    }
    const std::int64_t before = sample.draws;
    const Ticks ticks = AddDraws(last, sample);
    costs.draw = ticks / static_cast<double>(sample.draws - before);
    spent += ticks + CostOfAStage(graph, kRows);
    const Bounds bounds(graph, kRows, settings[kConfidence], sample);
    const double due = settings.Has(kError)
                           ? bounds.DrawsForError(settings[kError] / Normalizing(graph, settings))
                           : bounds.DrawsForTop(settings[kTop], settings[kRelativeError]);
    if (due <= static_cast<double>(sample.draws)) return TablesOf(bounds, graph, settings);
    return GoOn(graph, settings, due);
  }

  Decision GoOn(const EdgeList& graph, const Settings& settings, double due) {
    const auto drawn = static_cast<double>(sample.draws);
    const Ticks stage = CostOfAStage(graph, kRows);
    const double pilot = drawn + (kPilot * costs.exact - spent - stage) / costs.draw;
    const auto pays = [&](double draws) {
      return (kMargin * draws - drawn) * costs.draw + 2 * stage < costs.exact - spent;
    };
    // The forecast of a few draws is ruled by rows that they have met by luck. It may be many times
    // too high, or infinite.
    const bool is_pilot = sample.draws > 0 && pilot > 2 * drawn;
    if (!pays(due) && !(is_pilot && (std::isinf(due) || pays(due / kGrowth))))
      return Exactly(settings);

    double draws = kMargin * due + 1;
    // A stage is worth as many draws as it costs itself.
    if (sample.draws == 0) draws = std::max(draws, std::min(stage / costs.draw, pilot));
    if (is_pilot) draws = std::min({draws, kGrowth * drawn, pilot});
    Stage next = DrawUpTo(Name(), settings, sample, static_cast<std::int64_t>(draws), costs.draw);
    next.progress = sample.draws == 0 ? 0 : std::min(draws / due, 1.0);
    return next;
  }

  Decision Exactly(Settings settings) {
    phase = Phase::kExact;
    sample = {};
    for (const OptionSpec& option :
         std::initializer_list<OptionSpec>{kError, kRelativeError, kConfidence, kSeed, kTop})
      settings.Unset(option);
    return Stage{.algorithm = Name(), .settings = std::move(settings), .progress = 1};
  }

  // No mean is above 1, so a relative error is no wider than an absolute one.
  static double LeastDrawsFor(const Settings& settings) {
    const double width = settings.Has(kError) ? settings[kError] : settings[kRelativeError];
    return LeastDraws(width, settings[kConfidence]);
  }

  // From a mean of X. No path from or to an inner vertex could count for it.
  static double Normalizing(const EdgeList& graph, const Settings& settings) {
    const double n = graph.vertex_count;
    const betweenness::Request request(kRows, graph.vertex_count, settings);
    return request.credit() == betweenness::Credit::kInnerVertices ? n / (n - 2) : 1;
  }

  Tables TablesOf(const Bounds& bounds, const EdgeList& graph, const Settings& settings) const {
    const double n = graph.vertex_count;
    const betweenness::Request request(kRows, graph.vertex_count, settings);
    const double scale = request.scaling() == betweenness::Scaling::kNormalized
                             ? Normalizing(graph, settings)
                             : n * (n - 1) / (graph.directed ? 1 : 2);
    TypedColumn::Doubles score;
    TypedColumn::Doubles lower;
    TypedColumn::Doubles upper;
    for (std::size_t row = 0; row < sample.sums.size(); ++row) {
      const double mean = bounds.Mean(row);
      const double width = bounds.Width(row);
      score.push_back(scale * mean);
      lower.push_back(scale * std::max(mean - width, 0.0));
      upper.push_back(scale * std::min(mean + width, std::max(mean, 1.0)));
    }
    Tables tables = {{}, OneColumn({std::vector{static_cast<double>(sample.draws)}})};
    for (TypedColumn::Doubles* const column : {&score, &lower, &upper})
      tables[0].push_back({std::move(*column)});
    return tables;
  }

  static Tables WithEqualBounds(Tables exact) {
    exact[0].resize(3, TypedColumn(exact[0][0]));
    exact.resize(2);
    exact[1].push_back({std::vector{0.0}});
    return exact;
  }
};

Algorithm SurveyPart(const Algorithm& exact, RowKind rows) {
  const auto run = [rows](const EdgeList& graph, const Settings& settings,
                          const std::stop_token& stop) {
    const Costs costs = Survey(graph, rows, settings, stop);
    return OneTable(OneColumn({std::vector{costs.exact, costs.draw}}));
  };
  const auto estimate = [of_exact = exact.estimate](const GraphInfo& graph,
                                                    const Settings& settings) {
    return PlanEstimate{.version = "1", .memory = {of_exact(graph, settings).memory.shared}};
  };
  return {.name = exact.name + "/survey", .estimate = estimate, .plan = RootPlan{run}};
}

}  // namespace

Algorithm WithEstimates(Algorithm exact) {
  const RowKind rows = exact.tables.front().rows;
  Algorithm both = exact;
  std::ranges::find(both.options, kSeed.name, &OptionSpec::name)->needs = {
      kSamples.name, kError.name, kRelativeError.name};
  both.options.insert(both.options.end(), {kError, kRelativeError, kConfidence});
  both.fit = Fit;
  both.tables_for = [of_exact = exact.tables_for](const Settings& settings) {
    return WithBounds(of_exact(settings), settings);
  };
  both.estimate = [of_exact = exact.estimate](const GraphInfo& graph, const Settings& settings) {
    return IsEstimate(settings) ? PlanEstimate{.version = "estimate 1"} : of_exact(graph, settings);
  };
  const Algorithm driver = {.name = exact.name + "/estimate",
                            .plan = rows == RowKind::kEdges
                                        ? DrivenBy<Estimating<RowKind::kEdges>>()
                                        : DrivenBy<Estimating<RowKind::kVertices>>(),
                            .serves = IsEstimate};
  both.parts.insert(both.parts.begin(),
                    {driver, SurveyPart(exact, rows), SamplingPart(exact.name, rows)});
  return both;
}

}  // namespace edgewise::algorithms::estimates
