// A seeded random graph with a random mix of radii, decay, demand and zones, and its right result.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "algorithms/travel/options.h"
#include "tests/support/graphs.h"
#include "tests/support/journeys.h"
#include "tests/support/scores.h"

namespace edgewise::test {

// The reference has whole weights. The algorithm gets them as so many of a unit: a tenth, a large
// number that needs 64 bits, or a third that only a double has.
class Mix {
 public:
  Mix(std::string algorithm, std::uint32_t seed, bool is_small = false)
      : algorithm_(std::move(algorithm)), random_(seed) {
    const Lengths lengths =
        std::array{Lengths::kNone, Lengths::kSmall, Lengths::kZeros, Lengths::kVaried}[seed % 4];
    const bool directed = OneIn(2);
    // From 256 sources on they are grouped in another way. Closures are slow to check on so many.
    is_small |= algorithm_ == "edge-vitality";
    const VertexId side = !is_small && OneIn(8) ? 18 : 3 + random_() % 4;
    do {
      plain_.graph = OneIn(2) ? RandomTown(random_, side, directed, lengths)
                              : RandomGraph(random_, directed, lengths);
    } while (is_small && plain_.graph.vertex_count > 60);
    ChooseUnit();
    ChooseOptions(lengths == Lengths::kVaried ? 300 : 1);
  }

  Tables Run() const { return TablesOf(algorithm_, graph_, settings_); }
  Tables RunOn(device::Device& device) const {
    return TablesOf(algorithm_, graph_, settings_, device);
  }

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
  using Settings = algorithms::Settings;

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

}  // namespace edgewise::test
