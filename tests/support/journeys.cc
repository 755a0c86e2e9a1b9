#include "tests/support/journeys.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "graph/csr.h"

namespace edgewise::test {
namespace {

using algorithms::Settings;
using Amounts = std::vector<double>;

// From one source.
struct Ways {
  std::vector<VertexId> nearest_first;
  Amounts distance;  // Infinite where there is no way.
  std::vector<long double> paths;
  std::vector<std::vector<std::pair<VertexId, EdgeId>>> ways_in;
};

class Traveller {
 public:
  Traveller(const Journeys& journeys, double radius)
      : graph_(journeys.graph),
        settings_(journeys.settings),
        n_(graph_.vertex_count),
        csr_(graph::BuildCsr(n_, graph_.edges, graph_.directed)),
        radius_(radius) {
    if (const auto* const rows = settings_.Find<Settings::Rows>("trips")) {
      for (std::size_t i = 0; i < rows->numbers[0].size(); ++i)
        trips_[{rows->vertices[0][i], rows->vertices[1][i]}] += rows->numbers[0][i];
    }
    const auto* const rows = settings_.Find<Settings::Rows>("vertex-weights");
    leaving_ = arriving_ = Amounts(n_, rows == nullptr ? 1 : 0);
    for (std::size_t i = 0; rows != nullptr && i < rows->numbers[0].size(); ++i) {
      leaving_[rows->vertices[0][i]] += rows->numbers.front()[i];
      arriving_[rows->vertices[0][i]] += rows->numbers.back()[i];
    }
  }

  // Of edges, and of vertices.
  std::pair<Amounts, Amounts> Betweenness() const {
    Amounts along(graph_.edge_count());
    Amounts through(n_);
    const double for_ends = settings_.Find<bool>("endpoints") != nullptr ? 1 : 0;
    for (VertexId s = 0; s < n_; ++s) {
      const Ways ways = Search(s);
      Amounts beyond(n_);
      for (const VertexId v : ways.nearest_first | std::views::drop(1) | std::views::reverse) {
        const double ends_here = Amount(s, v) * Fading(ways.distance[v]);
        for (const auto& [u, edge] : ways.ways_in[v]) {
          const auto share =
              static_cast<double>(ways.paths[u] / ways.paths[v]) * (ends_here + beyond[v]);
          along[edge] += share;
          beyond[u] += share;
        }
        through[v] += beyond[v] + for_ends * ends_here;
        through[s] += for_ends * ends_here;
      }
    }
    return {along, through};
  }

  std::vector<Amounts> Vitality() const {
    Amounts added(graph_.edge_count());
    Amounts cut_off(graph_.edge_count());
    for (VertexId s = 0; s < n_; ++s) {
      const Ways before = Search(s);
      for (EdgeId edge = 0; edge < graph_.edge_count(); ++edge) {
        const Amounts after = Search(s, edge).distance;
        for (const VertexId t : before.nearest_first) {
          const double amount = Amount(s, t) * Fading(before.distance[t]);
          (std::isinf(after[t]) ? cut_off : added)[edge] +=
              amount * (std::isinf(after[t]) ? 1 : after[t] - before.distance[t]);
        }
      }
    }
    return {added, cut_off};
  }

  Amounts Nearness(const std::string& algorithm) const {
    Amounts reach(n_);
    Amounts counted(n_);
    Amounts farness(n_);
    Amounts harmonic(n_);
    for (VertexId s = 0; s < n_; ++s) {
      const Ways ways = Search(s);
      for (const VertexId t : ways.nearest_first | std::views::drop(1)) {
        const double distance = ways.distance[t];
        reach[s] += arriving_[t] * Fading(distance);
        counted[t] += leaving_[s] * Fading(distance);
        farness[t] += leaving_[s] * Fading(distance) * distance;
        if (distance > 0) harmonic[t] += leaving_[s] * Fading(distance) / distance;
      }
    }
    const double all = std::accumulate(leaving_.begin(), leaving_.end(), 0.0);
    for (VertexId v = 0; v < n_; ++v)
      farness[v] = farness[v] > 0 ? counted[v] / farness[v] * counted[v] / (all - leaving_[v]) : 0;
    return algorithm == "reach" ? reach : algorithm == "harmonic" ? harmonic : farness;
  }

  double Unrouted() const {
    double unrouted = 0;
    for (VertexId s = 0; s < n_; ++s) {
      const Amounts distance = Search(s).distance;
      for (VertexId t = 0; t < n_; ++t) unrouted += std::isinf(distance[t]) ? Amount(s, t) : 0;
    }
    return unrouted;
  }

 private:
  bool Lists(std::string_view option, VertexId v, bool if_unset) const {
    const auto* const listed = settings_.Find<Settings::VertexSet>(option);
    return listed == nullptr ? if_unset : std::ranges::binary_search(*listed, v);
  }

  double Amount(VertexId s, VertexId t) const {
    if (!Lists("sources", s, true) || !Lists("targets", t, true)) return 0;
    double amount = graph_.directed ? 1 : 0.5;
    if (!trips_.empty()) amount = trips_.contains({s, t}) ? trips_.at({s, t}) : 0;
    return amount * leaving_[s] * arriving_[t];
  }

  double Fading(double distance) const {
    const auto* const decay = settings_.Find<double>("decay");
    return distance > radius_ ? 0 : std::exp(decay != nullptr ? -*decay * distance : 0);
  }

  // A distance is a length, and then a count of edges of length 0.
  Ways Search(VertexId source, std::optional<EdgeId> closed = {}) const {
    using Distance = std::pair<double, int>;
    const auto* const weights = std::get_if<graph::ExactWeights>(&graph_.weights);
    Ways ways{{}, Amounts(n_, HUGE_VAL), std::vector<long double>(n_)};
    ways.ways_in.resize(n_);
    std::vector<Distance> best(n_, {HUGE_VAL, 0});
    std::set<std::pair<Distance, VertexId>> open = {{best[source] = {0, 0}, source}};
    ways.paths[source] = 1;
    while (!open.empty()) {
      const auto [near, u] = open.extract(open.begin()).value();
      ways.nearest_first.push_back(u);
      ways.distance[u] = near.first;
      if (u != source && Lists("no-through", u, false)) continue;
      for (const graph::ArcId arc : csr_.arcs(u)) {
        const VertexId v = csr_.head[arc];
        const auto length =
            weights != nullptr ? static_cast<double>(weights->values[csr_.edge[arc]]) : 1;
        const Distance far{near.first + length, near.second + (length == 0 ? 1 : 0)};
        if (csr_.edge[arc] == closed || far > best[v]) continue;
        if (far < best[v]) {
          open.erase({best[v], v});
          open.emplace(best[v] = far, v);
          ways.paths[v] = 0;
          ways.ways_in[v].clear();
        }
        ways.paths[v] += ways.paths[u];
        ways.ways_in[v].emplace_back(u, csr_.edge[arc]);
      }
    }
    return ways;
  }

  const graph::EdgeList& graph_;
  const Settings& settings_;
  const VertexId n_;
  const graph::Csr csr_;
  const double radius_;
  std::map<std::pair<VertexId, VertexId>, double> trips_;
  Amounts leaving_;
  Amounts arriving_;
};

}  // namespace

std::vector<std::vector<double>> Journeys::Columns(const std::string& algorithm,
                                                   double radius) const {
  const Traveller traveller(*this, radius);
  if (algorithm == "edge-betweenness") return {traveller.Betweenness().first};
  if (algorithm == "betweenness") return {traveller.Betweenness().second};
  if (algorithm == "edge-vitality") return traveller.Vitality();
  return {traveller.Nearness(algorithm)};
}

double Journeys::UnroutedTrips() const { return Traveller(*this, HUGE_VAL).Unrouted(); }

}  // namespace edgewise::test
