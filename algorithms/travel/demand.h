// How much sets out from each origin for each destination, before distance plays its part.
#pragma once

#include <span>
#include <vector>

#include "algorithms/settings.h"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms::travel {

// Vertices are numbered as in the whole graph. An amount stands for itself times two to the
// `exponent`, which puts their total just within the fixed-point sums, whatever the user's unit.
struct Demand {
  struct Trip {
    VertexId destination = 0;
    double amount = 0;
  };

  enum class Role : std::uint8_t { kOrigin, kDestination };

  // By all options of pairs. Refuses amounts whose total no double holds.
  static Demand OfPairs(const EdgeList& graph, const Settings& settings);
  // From each vertex, 1 times the weight that each other has in this role.
  static Demand OfOthers(const EdgeList& graph, const Settings& settings, Role role);

  bool has_trips() const { return !first_trip.empty(); }
  std::span<const Trip> TripsFrom(VertexId origin) const {
    return {trips.data() + first_trip[origin], trips.data() + first_trip[origin + 1]};
  }
  bool IsOrigin(VertexId v) const { return has_trips() ? !TripsFrom(v).empty() : leaving[v] > 0; }

  // Either there are trips, or the amount of a pair is the product of these two.
  std::vector<double> leaving;
  std::vector<double> arriving;
  std::vector<std::size_t> first_trip;  // By origin, and one more.
  std::vector<Trip> trips;              // None stays where it is, or has no amount.

  int exponent = 0;
  bool is_halved = false;  // A pair is one journey, which is counted from both its ends.
  double per_sample = 1;   // So many sources does each stand for.
};

}  // namespace edgewise::algorithms::travel
