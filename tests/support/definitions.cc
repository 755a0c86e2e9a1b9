#include "tests/support/definitions.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <set>

#include "common/match.h"

namespace edgewise::test::defined {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr int kSteps = 1500;

std::vector<std::set<VertexId>> NeighboursOf(const Network& network, bool with_loops) {
  std::vector<std::set<VertexId>> near(network.n);
  for (const Arc& arc : network.arcs) {
    if (arc.from == arc.to && !with_loops) continue;
    near[arc.from].insert(arc.to);
    near[arc.to].insert(arc.from);
  }
  return near;
}

double WeightOfEnds(const Network& network, const Arc& arc) {
  return arc.weight * (!network.directed && arc.from == arc.to ? 2 : 1);
}

Values Inward(const Network& network, const Values& x) {
  Values sum(network.n);
  for (const Arc& arc : network.arcs) sum[arc.to] += arc.weight * x[arc.from];
  return sum;
}

Values Outward(const Network& network, const Values& x) {
  Values sum(network.n);
  for (const Arc& arc : network.arcs) sum[arc.from] += arc.weight * x[arc.to];
  return sum;
}

Values AsShares(Values x) {
  const double total = std::reduce(x.begin(), x.end());
  for (double& entry : x) entry = total > 0 ? entry / total : 0;
  return x;
}

}  // namespace

Network::Network(const graph::EdgeList& graph, bool with_weights)
    : n(graph.vertex_count), directed(graph.directed) {
  for (std::size_t i = 0; const graph::Edge edge : graph.edges) {
    const double weight = Match(
        graph.weights, [](std::monostate) { return 1.0; },
        [&](const auto& all) { return with_weights ? static_cast<double>(all.values[i++]) : 1; });
    arcs.push_back({edge.source, edge.target, weight});
    if (!directed && !edge.is_loop()) arcs.push_back({edge.target, edge.source, weight});
  }
}

// Bellman and Ford.
Values Distances(const Network& network, VertexId source) {
  Values distance(network.n, kInfinity);
  distance[source] = 0;
  for (Values before; before != distance;) {
    before = distance;
    for (const Arc& arc : network.arcs)
      distance[arc.to] = std::min(distance[arc.to], distance[arc.from] + arc.weight);
  }
  return distance;
}

// The source and all with a nearer predecessor are the tree. The rest join it in rounds.
Values Tree(const Network& network, VertexId source, double radius, double unreached) {
  const Values distance = Distances(network, source);
  Values before(network.n, kInfinity);
  const auto adopt = [&](const auto& may_lead) {
    const Values known = before;
    for (const Arc& arc : network.arcs) {
      if (arc.to != source && known[arc.to] == kInfinity && distance[arc.to] < kInfinity &&
          distance[arc.from] + arc.weight == distance[arc.to] && may_lead(arc, known))
        before[arc.to] = std::min<double>(before[arc.to], arc.from);
    }
    return before != known;
  };
  adopt([&](const Arc& arc, const Values&) { return distance[arc.from] < distance[arc.to]; });
  while (adopt([&](const Arc& arc, const Values& known) {
    return arc.from == source || known[arc.from] < kInfinity;
  })) {
  }
  Values rows;
  for (VertexId v = 0; v < network.n; ++v) {
    const bool is_reached = distance[v] < kInfinity && distance[v] <= radius;
    rows.push_back(is_reached ? distance[v] : unreached);
    rows.push_back(is_reached && v != source ? before[v] : std::nan(""));
  }
  return rows;
}

Values PageRank(const Network& network, double damping, std::int64_t iterations) {
  Values out(network.n);
  for (const Arc& arc : network.arcs) out[arc.from] += arc.weight;
  Values rank(network.n, 1.0 / network.n);
  for (; iterations > 0; --iterations) {
    double of_sinks = 0;
    for (VertexId v = 0; v < network.n; ++v) of_sinks += out[v] == 0 ? rank[v] : 0;
    Values next(network.n, (1 - damping + damping * of_sinks) / network.n);
    for (const Arc& arc : network.arcs) {
      if (arc.weight > 0) next[arc.to] += damping * rank[arc.from] * arc.weight / out[arc.from];
    }
    rank = next;
  }
  return rank;
}

Values Components(Network network) {
  for (const Arc& arc : std::vector(network.arcs)) network.arcs.push_back({arc.to, arc.from, 1});
  Values component(network.n, -1);
  for (VertexId first = 0, count = 0; first < network.n; ++first) {
    if (component[first] >= 0) continue;
    const Values distance = Distances(network, first);
    for (VertexId v = 0; v < network.n; ++v) {
      if (distance[v] < kInfinity) component[v] = count;
    }
    ++count;
  }
  return component;
}

Values Communities(const Network& network, std::int64_t iterations) {
  Values label(network.n);
  std::iota(label.begin(), label.end(), 0);
  for (; iterations > 0; --iterations) {
    std::vector<std::map<double, int>> votes(network.n);
    for (const Arc& arc : network.arcs) {
      if (arc.from == arc.to) continue;
      ++votes[arc.to][label[arc.from]];
      if (network.directed) ++votes[arc.from][label[arc.to]];
    }
    for (VertexId v = 0; v < network.n; ++v) {
      const auto most =
          std::ranges::max_element(votes[v], {}, [](auto vote) { return vote.second; });
      if (most != votes[v].end()) label[v] = most->first;
    }
  }
  return label;
}

Values Clustering(const Network& network) {
  std::set<std::pair<VertexId, VertexId>> joined;
  for (const Arc& arc : network.arcs) {
    if (arc.from == arc.to) continue;
    joined.emplace(arc.from, arc.to);
  }
  Values shares;
  for (const std::set<VertexId>& others : NeighboursOf(network, false)) {
    const auto among = std::ranges::count_if(joined, [&](auto arc) {
      return others.contains(arc.first) && others.contains(arc.second);
    });
    const auto degree = static_cast<double>(others.size());
    shares.push_back(degree < 2 ? 0 : static_cast<double>(among) / (degree * (degree - 1)));
  }
  return shares;
}

Values Centrality(Network network, bool is_harmonic, bool normalized) {
  for (Arc& arc : network.arcs) std::swap(arc.from, arc.to);
  const double others = network.n - 1;
  Values scores;
  for (VertexId v = 0; v < network.n; ++v) {
    double reached = -1;
    double sum = 0;
    for (const double distance : Distances(network, v)) {
      if (distance == kInfinity) continue;
      ++reached;
      if (distance > 0) sum += is_harmonic ? 1 / distance : distance;
    }
    if (sum > 0)
      sum = is_harmonic ? sum / (normalized ? others : 1) : reached / sum * reached / others;
    scores.push_back(sum);
  }
  return scores;
}

Values StrongComponents(const Network& network) {
  Network reversed = network;
  for (Arc& arc : reversed.arcs) std::swap(arc.from, arc.to);
  Values component(network.n, -1);
  for (VertexId first = 0, count = 0; first < network.n; ++first) {
    if (component[first] >= 0) continue;
    const Values there = Distances(network, first);
    const Values back = Distances(reversed, first);
    for (VertexId v = 0; v < network.n; ++v) {
      if (there[v] + back[v] < kInfinity) component[v] = count;
    }
    ++count;
  }
  return component;
}

double Modularity(const Network& network, const Values& community, double resolution) {
  double total = 0;
  double inside = 0;
  std::map<double, std::pair<double, double>> volumes;
  for (const Arc& arc : network.arcs) {
    const double weight = WeightOfEnds(network, arc);
    total += weight;
    inside += community[arc.from] == community[arc.to] ? weight : 0;
    volumes[community[arc.from]].first += weight;
    volumes[community[arc.to]].second += weight;
  }
  for (const auto& [label, volume] : volumes)
    inside -= resolution * volume.first * volume.second / total;
  return total > 0 ? inside / total : 0;
}

Values Degrees(const Network& network) {
  Values in(network.n);
  Values out(network.n);
  for (const Arc& arc : network.arcs) {
    in[arc.to] += WeightOfEnds(network, arc);
    out[arc.from] += WeightOfEnds(network, arc);
  }
  if (!network.directed) return out;
  Values rows;
  for (VertexId v = 0; v < network.n; ++v) rows.insert(rows.end(), {in[v] + out[v], in[v], out[v]});
  return rows;
}

Values CoreNumbers(const Network& network) {
  Values core(network.n);
  std::vector<Arc> left = network.arcs;
  std::erase_if(left, [](const Arc& arc) { return arc.from == arc.to; });
  for (int k = 1; !left.empty();) {
    std::vector<int> degree(network.n);
    for (const Arc& arc : left) {
      ++degree[arc.from];
      degree[arc.to] += network.directed ? 1 : 0;
    }
    const auto is_weak = [&](const Arc& arc) {
      return std::min(degree[arc.from], degree[arc.to]) < k;
    };
    if (std::erase_if(left, is_weak) > 0) continue;
    for (const Arc& arc : left) core[arc.from] = core[arc.to] = k;
    ++k;
  }
  return core;
}

Values Triangles(const Network& network) {
  const std::vector<std::set<VertexId>> near = NeighboursOf(network, false);
  Values counts(network.n);
  for (VertexId v = 0; v < network.n; ++v) {
    for (const VertexId a : near[v]) {
      for (const VertexId b : near[a]) counts[v] += a < b && near[v].contains(b) ? 1 : 0;
    }
  }
  return counts;
}

// Fagiolo's: the diagonal of the cube of W + W', with W the cube roots of the weights.
Values WeightedClustering(const Network& network) {
  double heaviest = 0;
  std::map<std::pair<VertexId, VertexId>, double> weight;
  for (const Arc& arc : network.arcs) {
    heaviest = std::max(heaviest, arc.weight);
    double& most = weight[{arc.from, arc.to}];
    most = std::max(most, arc.weight);
  }
  const auto root = [&](VertexId a, VertexId b) {
    return weight.contains({a, b}) && heaviest > 0 ? std::cbrt(weight.at({a, b}) / heaviest) : 0;
  };
  const auto side = [&](VertexId a, VertexId b) { return root(a, b) + root(b, a); };
  const auto ways = [&](VertexId a, VertexId b) {
    return weight.count({a, b}) + weight.count({b, a});
  };
  Values shares;
  for (VertexId v = 0; const std::set<VertexId>& others : NeighboursOf(network, false)) {
    double closed = 0;
    std::size_t possible = 0;
    for (const VertexId a : others) {
      for (const VertexId b : others) {
        closed += a != b ? side(v, a) * side(a, b) * side(b, v) : 0;
        possible += a != b ? 2 * ways(v, a) * ways(v, b) : 0;
      }
    }
    shares.push_back(possible > 0 ? closed / static_cast<double>(possible) : 0);
    ++v;
  }
  return shares;
}

Values Jaccard(const Network& network, const std::vector<graph::Edge>& pairs) {
  const std::vector<std::set<VertexId>> near = NeighboursOf(network, true);
  Values scores;
  for (const graph::Edge pair : pairs) {
    std::set<VertexId> either = near[pair.target];
    double common = 0;
    for (const VertexId v : near[pair.source])
      common += !either.insert(v).second && v != pair.source && v != pair.target ? 1 : 0;
    scores.push_back(either.empty() ? 0 : common / static_cast<double>(either.size()));
  }
  return scores;
}

Values Eigenvector(const Network& network) {
  Values x = AsShares(Values(network.n, 1));
  for (int step = 0; step < kSteps; ++step) {
    std::ranges::transform(x, AsShares(Inward(network, x)), x.begin(), std::plus());
    x = AsShares(x);
  }
  const double length = std::sqrt(std::inner_product(x.begin(), x.end(), x.begin(), 0.0));
  for (double& entry : x) entry /= length;
  return x;
}

Values Katz(const Network& network, double alpha, double beta) {
  Values x(network.n);
  for (int step = 0; step < kSteps; ++step) {
    x = Inward(network, x);
    for (double& entry : x) entry = alpha * entry + beta;
  }
  return x;
}

Values Hits(const Network& network) {
  Values hub(network.n, 1);
  Values authority;
  for (int step = 0; step < kSteps; ++step) {
    authority = AsShares(Inward(network, hub));
    hub = AsShares(Outward(network, authority));
  }
  Values rows;
  for (VertexId v = 0; v < network.n; ++v) rows.insert(rows.end(), {hub[v], authority[v]});
  return rows;
}

}  // namespace edgewise::test::defined
