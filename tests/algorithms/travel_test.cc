// Radii, decay, demand, zones and closures, in seeded random mixes, against their definitions.
#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <cmath>
#include <numeric>

#include "algorithms/lanes/search.h"
#include "algorithms/run_alone.h"
#include "algorithms/travel/options.h"
#include "tests/support/errors.h"
#include "tests/support/graphs.h"
#include "tests/support/journeys.h"
#include "tests/support/scores.h"

namespace edgewise::test {
namespace {

using algorithms::Settings;
using testing::ElementsAre;

// The reference has whole weights. The algorithm gets them as so many of a unit: a tenth, a large
// number that needs 64 bits, or a third that only a double has.
class Mix {
 public:
  Mix(std::string algorithm, std::uint32_t seed) : algorithm_(std::move(algorithm)), random_(seed) {
    const Lengths lengths =
        std::array{Lengths::kNone, Lengths::kSmall, Lengths::kZeros, Lengths::kVaried}[seed % 4];
    const bool directed = OneIn(2);
    // From 256 sources on they are grouped in another way. Closures are slow to check on so many.
    const VertexId side = algorithm_ != "edge-vitality" && OneIn(8) ? 18 : 3 + random_() % 4;
    do {
      plain_.graph = OneIn(2) ? RandomTown(random_, side, directed, lengths)
                              : RandomGraph(random_, directed, lengths);
    } while (algorithm_ == "edge-vitality" && plain_.graph.vertex_count > 60);
    ChooseUnit();
    ChooseOptions(lengths == Lengths::kVaried ? 300 : 1);
  }

  Tables Run() const { return TablesOf(algorithm_, graph_, settings_); }

  void Check(const Tables& found) const {
    const std::vector<double> radii = algorithms::travel::RadiiOf(plain_.settings);
    for (std::size_t next = 0; const double radius : radii) {
      for (std::size_t i = 0; std::vector<double> right : plain_.Columns(algorithm_, radius)) {
        for (std::size_t row = 0; row < right.size(); ++row) right[row] *= UnitOf(i) * ScaleOf(row);
        ASSERT_TRUE(AreNear(NumbersOf({found[0].at(next++)}), right, 1e-10, 1e-6 * UnitOf(i++)))
            << radius;
      }
    }
    ASSERT_EQ(found.size(), settings_.Has(algorithms::travel::kTrips) ? 2 : 1);
    if (found.size() == 1) return;
    const double unrouted = plain_.UnroutedTrips() * plain_.graph.vertex_count / SampleSize();
    ASSERT_TRUE(AreNear(NumbersOf(found[1]), std::vector{unrouted}));
  }

 private:
  bool OneIn(std::uint32_t count) { return random_() % count == 0; }

  void ChooseUnit() {
    graph_ = plain_.graph;
    auto* const exact = std::get_if<graph::ExactWeights>(&graph_.weights);
    if (exact == nullptr) return;
    unit_ = std::array{0.1, 0x1p36, 1.0 / 3}[random_() % 3];
    if (unit_ == 0.1) {
      exact->exponent = -1;
    } else if (unit_ > 1) {
      for (std::int64_t& units : exact->values) units <<= 36;
    } else {
      graph::RoundedWeights thirds;
      for (const std::int64_t units : exact->values)
        thirds.values.push_back(static_cast<double>(units) / 3);
      graph_.weights = thirds;
    }
  }

  void Set(const char* name, const Settings::Value& plain, const Settings::Value& own) {
    plain_.settings.entries.push_back({name, plain});
    settings_.entries.push_back({name, own});
  }
  void Set(const char* name, const Settings::Value& value) { Set(name, value, value); }

  Settings::VertexSet SomeVertices(std::uint32_t one_in) {
    Settings::VertexSet some = {0};
    for (VertexId v = 1; v < graph_.vertex_count; ++v) {
      if (OneIn(one_in)) some.push_back(v);
    }
    return some;
  }

  Settings::Rows SomeRows(std::size_t ids, std::size_t numbers) {
    Settings::Rows rows{decltype(rows.vertices)(ids), decltype(rows.numbers)(numbers)};
    for (std::size_t count = 1 + random_() % (std::size_t{3} * graph_.vertex_count); count > 0;
         --count) {
      for (auto& column : rows.vertices)
        column.push_back(static_cast<VertexId>(random_() % graph_.vertex_count));
      for (auto& column : rows.numbers)
        column.push_back(std::array{0.0, 0.25, 1.0, 700.0}[random_() % 4]);
    }
    return rows;
  }

  void ChooseOptions(double step) {
    if (!OneIn(3)) {
      std::vector<double> radii = {0, step, 3 * step, 7 * step, 12 * step, HUGE_VAL};
      std::ranges::shuffle(radii, random_);
      radii.resize(1 + random_() % 3);
      std::vector<double> own = radii;
      for (double& radius : own) radius = unit_ == 0.1 ? radius / 10 : radius * unit_;
      Set("radius", radii, own);
    }
    if (OneIn(3)) Set("decay", 0.2 / step, 0.2 / step / unit_);
    if (OneIn(3)) Set("vertex-weights", SomeRows(1, 1 + random_() % 2));
    if (OneIn(3)) Set("no-through", SomeVertices(6));
    if (algorithm_ != "edge-vitality" && OneIn(2))
      Set("batch-width", std::array<std::int64_t, 4>{1, 5, 19, 32}[random_() % 4]);
    if (!algorithm_.starts_with("edge") && algorithm_ != "betweenness") return;

    if (algorithm_ == "betweenness" && OneIn(2)) Set("endpoints", true);
    if (OneIn(4)) Set("targets", SomeVertices(2));
    if (OneIn(3)) Set("trips", SomeRows(2, 1));
    if (OneIn(4)) {
      Set("sources", SomeVertices(2));
    } else if (OneIn(3)) {
      settings_.entries.push_back(
          {"samples", static_cast<std::int64_t>(1 + random_() % graph_.vertex_count)});
      plain_.settings.entries.push_back(
          {"sources", algorithms::travel::ChooseSources(graph_.vertex_count, settings_)});
    }
  }

  double UnitOf(std::size_t column) const {
    if (algorithm_ == "closeness" || algorithm_ == "harmonic") return 1 / unit_;
    return algorithm_ == "edge-vitality" && column == 0 ? unit_ : 1;
  }

  double SampleSize() const {
    const auto* const count = settings_.Find<std::int64_t>("samples");
    return count != nullptr ? static_cast<double>(*count) : graph_.vertex_count;
  }

  // A vertex is no inner vertex of its own paths.
  double ScaleOf(std::size_t row) const {
    if (!settings_.Has(algorithms::travel::kSamples)) return 1;
    if (algorithm_ != "betweenness" || settings_.Find<bool>("endpoints") != nullptr)
      return graph_.vertex_count / SampleSize();
    const double others = SampleSize() - static_cast<double>(std::ranges::count(
                                             plain_.settings[algorithms::travel::kSources], row));
    return others > 0 ? (graph_.vertex_count - 1) / others : 0;
  }

  const std::string algorithm_;
  std::mt19937 random_;
  Journeys plain_;
  graph::EdgeList graph_;
  Settings settings_;
  double unit_ = 1;
};

class Mixes : public testing::TestWithParam<const char*> {
 protected:
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

TEST_P(Mixes, AgreeWithTheDefinitionsAndGiveTheSameBitsOnEverySimdTarget) {
  const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  for (std::uint32_t seed = 0; seed < 300; ++seed) {
    SCOPED_TRACE(seed);
    const Mix mix(GetParam(), seed);
    hwy::SetSupportedTargetsForTest(0);
    const Tables found = mix.Run();
    ASSERT_NO_FATAL_FAILURE(mix.Check(found));
    hwy::SetSupportedTargetsForTest(targets[seed % targets.size()]);
    ASSERT_TRUE(mix.Run() == found);
  }
}

INSTANTIATE_TEST_SUITE_P(Travel, Mixes,
                         testing::Values("edge-betweenness", "betweenness", "edge-vitality",
                                         "closeness", "harmonic", "reach"));

TEST(Travel, SearchesNoFurtherThanTheRadius) {
  for (const bool weighted : {false, true}) {
    const graph::EdgeList grid = Grid(200);
    algorithms::LaneEdges edges{grid.vertex_count, false, grid.edges};
    if (weighted) edges.lengths = std::vector<std::int32_t>(grid.edge_count(), 1);
    const algorithms::LaneGraph graph = algorithms::BuildWithRows(edges, 3);
    const auto search = algorithms::NewSearch(graph, 8, 3);
    algorithms::Tape tape;
    search->Run({100 * 200 + 100, 8}, tape, {});
    // Seven rows of the eight sources, and the two tips of a diamond.
    EXPECT_EQ(tape.reached.size(), 7 * 8 + 2 * 9);
  }
}

TEST(Travel, CountsPathsPastAnyDoubleWithADemand) {
  const Settings trips{{{"trips", Settings::Rows{{{0, 0}, {700, 1}}, {{4e-30, 8e-20}}}}}};
  const std::vector<double> loads = Scores("edge-betweenness", ChainOfBundles(700, 8, true), trips);
  EXPECT_TRUE(AreRelativelyNear({{loads.front(), loads.back()}}, {{1e-20 + 5e-31, 5e-31}}));

  const Settings weights{{{"vertex-weights", Settings::Rows{{{0, 1, 700}}, {{2, 3, 5}}}}}};
  const std::vector<double> sums =
      Scores("edge-betweenness", ChainOfBundles(700, 8, true), weights);
  EXPECT_TRUE(
      AreRelativelyNear({{sums.front(), sums.back()}}, {{(6 + 10) / 8.0, (10 + 15) / 8.0}}));
}

TEST(Travel, TakesADemandInAnyUnitAndRefusesOneThatNoDoubleHolds) {
  const auto loads = [](double weight) {
    const Settings::Rows rows{{{0, 2}}, {{weight, weight}}};
    return Scores("edge-betweenness", ChainOfBundles(2, 1, false), {{{"vertex-weights", rows}}});
  };
  for (const double weight : {1e-150, 3.0, 1e150})
    EXPECT_THAT(loads(weight), ElementsAre(weight * weight, weight * weight));
  EXPECT_TRUE(Rejects("more than a double holds", [&] { loads(1e200); }));
}

TEST(Travel, DecaysAsTheExponentialDoesDownToTheLeastDoubles) {
  for (const double decay : {1e-18, 0.01, 0.3465, 0.3467, 1.0, 37.5, 650.0, 800.0, 1e300}) {
    const std::vector<double> reach =
        Scores("reach", ChainOfBundles(1, 1, true), {{{"decay", decay}}});
    EXPECT_TRUE(AreRelativelyNear(reach, {{std::exp(-decay), 0}}, 1e-15)) << decay;
  }
}

// Hundreds of ways lead into each subtree, which is more than wait outside the heap.
TEST(Vitality, IsRightWhereDetoursAreMany) {
  std::mt19937 random(5);
  // Two combs from one root, with a way from each tooth of one to the same tooth of the other.
  constexpr VertexId kTeeth = 150;
  graph::EdgeList graph{
      .vertex_count = 3 + 2 * kTeeth, .directed = true, .edges = {{0, 1}, {0, 2}}};
  graph::ExactWeights weights{{1, 1}};
  for (VertexId tooth = 3; tooth < graph.vertex_count; tooth += 2) {
    graph.edges.insert(graph.edges.end(), {{1, tooth},
                                           {2, tooth + 1},
                                           {tooth, tooth + 1},
                                           {tooth + 1, 4 + (tooth + 7) % (2 * kTeeth)}});
    weights.values.insert(weights.values.end(),
                          {1, 1, 1 + static_cast<std::int64_t>(random() % 1000), 20});
  }
  graph.weights = weights;
  const Journeys combs{graph, {{{"sources", Settings::VertexSet{0}}}}};
  EXPECT_EQ(NumbersOf(TablesOf("edge-vitality", graph, combs.settings)[0]),
            combs.Columns("edge-vitality", HUGE_VAL)[0]);
}

TEST(LengthsOfZero, LeaveOfEquallyLongPathsThoseWithTheFewest) {
  // 0 and 1 lie at one place. The edge from 1 to 2 is never taken from 0, nor that from 0 from 1.
  const graph::EdgeList twins{3, false, {{0, 1}, {1, 2}, {0, 2}}, graph::ExactWeights{{0, 5, 5}}};
  EXPECT_THAT(Scores("edge-betweenness", twins), ElementsAre(1, 1, 1));
  // If all are 0, the fewest edges count.
  graph::EdgeList flat = Grid(5);
  flat.weights = graph::ExactWeights{std::vector<std::int64_t>(flat.edge_count())};
  EXPECT_TRUE(AreNear(Scores("edge-betweenness", flat), Scores("edge-betweenness", Grid(5))));
}

TEST(LengthsOfZero, DoNotHideAWeightThatRoundingLoses) {
  const graph::EdgeList graph{5,
                              true,
                              {{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 2}, {4, 0}},
                              graph::RoundedWeights{{1.0 / 3, 1e-30, 0, 0, 0, 1}}};
  EXPECT_TRUE(Rejects("rounding loses it", [&] { Scores("edge-betweenness", graph); }));
}

}  // namespace
}  // namespace edgewise::test
