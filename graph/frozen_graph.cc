#include "graph/frozen_graph.h"

#include <absl/container/flat_hash_map.h>
#include <absl/hash/hash.h>

#include <algorithm>
#include <cmath>

#include "common/digest.h"
#include "common/errors.h"
#include "common/text.h"
#include "graph/partition.h"

namespace edgewise::graph {
namespace {

// pandas writes 2 as 2.0 in a row or a column that has held a fraction. An exponent is left alone,
// since the digits before it may have been rounded.
std::string_view WithoutPointZero(std::string_view id) {
  const std::size_t point = id.find_last_not_of('0');
  const bool is_whole = point != std::string_view::npos && id[point] == '.' && IsDecimal(id);
  return is_whole ? id.substr(0, point) : id;
}

// Each pass sorts only the ids whose hashes fall to it, so that little memory is needed.
void CheckIdsAreDistinct(const FrozenStrings& ids) {
  constexpr std::size_t kIdsPerPass = 1 << 20;
  constexpr std::size_t kMostPasses = 32;
  using Entry = std::pair<std::uint32_t, VertexId>;

  const std::size_t passes = std::min(ids.size() / kIdsPerPass + 1, kMostPasses);
  std::vector<Entry> entries;
  entries.reserve(ids.size() / passes * 33 / 32);
  for (std::size_t pass = 0; pass < passes; ++pass) {
    entries.clear();
    const auto take = [&](std::size_t v) {
      const std::uint64_t hash = absl::Hash<std::string_view>()(ids[v]);
      if ((hash >> 32U) * passes >> 32U == pass)
        entries.emplace_back(static_cast<std::uint32_t>(hash), static_cast<VertexId>(v));
    };
    ForEachRow(ids.size(), take, ids);
    std::ranges::sort(entries);

    for (auto a = entries.begin(); a != entries.end(); ++a) {
      for (auto b = a + 1; b != entries.end() && b->first == a->first; ++b) {
        if (ids[a->second] == ids[b->second])
          Reject("two vertices have the id {}", Quoted(ids[a->second]));
        ids.Shed();
      }
    }
  }
}

template <typename Number>
void CheckWeights(const SharedArray<Number>& values) {
  const auto check = [&](std::size_t edge) {
    if (values[edge] < 0 || !std::isfinite(values[edge]))
      Reject("edge {} weighs {}, but weights are finite and not negative", edge, values[edge]);
  };
  ForEachRow(values.size(), check, values);
}

void CheckKeptInput(const FrozenGraph& graph) {
  const KeptInput& kept = graph.kept;
  const auto check_row = [&](std::size_t i) {
    const auto& [first, second] = kept.rows[i];
    if (std::max(first.edge(), second.exists() ? second.edge() : 0) >= graph.topology.edge_count())
      Reject("row {} of the input names an edge that the graph lacks", i);
  };
  ForEachRow(kept.rows.size(), check_row, kept.rows);
  for (const auto* const columns : {&kept.of_rows, &kept.of_vertices}) {
    const std::size_t count = columns == &kept.of_rows ? kept.rows.size() : graph.ids.size();
    const std::vector<std::string> names = NamesOf(*columns);
    for (const auto& [name, cells, type] : *columns) {
      if (cells.size() != count || std::ranges::count(names, name) > 1)
        Reject("the column {} needs {}, and a name of its own", Quoted(name),
               Counted(count, "cell"));
    }
  }
}

// Each must be one that a file could have stated.
void CheckUnits(const FrozenEdges::Exact& exact) {
  std::int64_t total = 0;
  std::int64_t least = kMaxTotalUnits;
  std::int64_t most = 0;
  exact.values.InParts([&](std::span<const std::int64_t> part) {
    const std::optional<std::int64_t> more = TotalUnits(part);
    if (!more || *more > kMaxTotalUnits - total)
      Reject("twice the total of the exact weights outgrows 63 bits; send them as doubles");
    total += *more;
    for (const std::int64_t units : part) {
      if (units > 0) least = std::min(least, units);
      most = std::max(most, units);
    }
  });
  if (most == 0) return;
  for (const std::int64_t units : {least, most})
    ParseWeight(fmt::format("{}e{}", units, exact.exponent));
}

}  // namespace

FrozenEdges FrozenEdges::Of(const EdgeList& list, const std::shared_ptr<const void>& owner) {
  FrozenEdges frozen{list.vertex_count, list.directed, {list.edges, owner}};
  Match(
      list.weights, [](std::monostate) {},
      [&](const ExactWeights& exact) {
        frozen.weights = Exact{{exact.values, owner}, exact.exponent};
      },
      [&](const RoundedWeights& rounded) { frozen.weights = Rounded{{rounded.values, owner}}; });
  return frozen;
}

FrozenEdges FrozenEdges::Partition(std::uint32_t index, std::uint32_t count) const {
  const EdgeId begin = ShareBegin(edge_count(), index, count);
  const EdgeId length = ShareBegin(edge_count(), index + 1, count) - begin;
  FrozenEdges part = *this;
  part.edges = edges.Slice(begin, length);
  Match(
      part.weights, [](std::monostate) {},
      [&](auto& own) { own.values = own.values.Slice(begin, length); });
  return part;
}

EdgeList FrozenEdges::Thaw() const {
  return {
      vertex_count, directed, edges.Copy(),
      Match(
          weights, [](std::monostate) { return Weights(); },
          [](const Exact& own) { return Weights(ExactWeights{own.values.Copy(), own.exponent}); },
          [](const Rounded& own) { return Weights(RoundedWeights{own.values.Copy()}); })};
}

FrozenGraph FrozenGraph::Of(const std::shared_ptr<const LabeledGraph>& graph) {
  return {FrozenEdges::Of(graph->topology, graph),
          graph->ids.Frozen(graph),
          graph->origins.files,
          {graph->origins.lines, graph},
          graph->merged_repeat,
          {graph->zones, graph},
          graph->kept};
}

GraphInfo FrozenGraph::Info() const {
  return Describe(kept, {.vertices = topology.vertex_count,
                         .edges = topology.edge_count(),
                         .directed = topology.directed,
                         .weights = Match(
                             topology.weights, [](std::monostate) { return WeightKind::kNone; },
                             [](const FrozenEdges::Exact&) { return WeightKind::kExact; },
                             [](const FrozenEdges::Rounded&) { return WeightKind::kRounded; })});
}

std::string FrozenGraph::Digest() const { return DigestOf(topology, ids); }

Error FrozenGraph::Explain(const EdgeError& error) const {
  if (error.edge() >= topology.edge_count()) return {error.code(), error.what()};
  const Edge edge = topology.edges[error.edge()];
  const std::string place = lines.empty() ? "" : Origins{files, {lines[error.edge()]}}.Locate(0);
  return {error.code(), fmt::format("{}the edge from {} to {} {}", place, Quoted(ids[edge.source]),
                                    Quoted(ids[edge.target]), error.what())};
}

std::vector<std::optional<VertexId>> FindIds(const FrozenStrings& ids,
                                             std::span<const std::string> wanted) {
  absl::flat_hash_map<std::string_view, std::optional<VertexId>> by_id;
  for (const std::string& id : wanted) by_id.insert({{id, {}}, {WithoutPointZero(id), {}}});
  const auto look_at = [&](std::size_t v) {
    if (const auto found = by_id.find(ids[v]); found != by_id.end())
      found->second = static_cast<VertexId>(v);
  };
  ForEachRow(ids.size(), look_at, ids);

  std::vector<std::optional<VertexId>> vertices;
  vertices.reserve(wanted.size());
  for (const std::string& id : wanted) {
    const std::optional<VertexId> as_written = by_id.at(id);
    vertices.push_back(as_written ? as_written : by_id.at(WithoutPointZero(id)));
  }
  return vertices;
}

void Validate(const FrozenGraph& graph) {
  const FrozenEdges& topology = graph.topology;
  const std::size_t edges = topology.edges.size();
  const auto expect_one_for_each_edge = [&](std::size_t count, std::string_view what) {
    if (count != edges)
      Reject("the graph has {} but {}", Counted(edges, "edge"), Counted(count, what));
  };

  if (graph.ids.size() != topology.vertex_count) {
    Reject("the graph has {} but {}", Counted(topology.vertex_count, "vertex", "vertices"),
           Counted(graph.ids.size(), "id"));
  }
  CheckIdsAreDistinct(graph.ids);

  const auto check_ends = [&](std::size_t edge) {
    const VertexId end = std::max(topology.edges[edge].source, topology.edges[edge].target);
    if (end >= topology.vertex_count) {
      Reject("edge {} names vertex {}, but the graph has {}", edge, end,
             Counted(topology.vertex_count, "vertex", "vertices"));
    }
  };
  ForEachRow(edges, check_ends, topology.edges);

  Match(
      topology.weights, [](std::monostate) {},
      [&](const auto& weights) {
        expect_one_for_each_edge(weights.values.size(), "weight");
        CheckWeights(weights.values);
      });
  if (const auto* const exact = std::get_if<FrozenEdges::Exact>(&topology.weights))
    CheckUnits(*exact);

  if (!graph.lines.empty()) expect_one_for_each_edge(graph.lines.size(), "line number");
  const std::span<const VertexId> zones = graph.zones;
  if (std::ranges::adjacent_find(zones, std::greater_equal()) != zones.end() ||
      (!zones.empty() && zones.back() >= topology.vertex_count))
    Reject("the zones must be vertices of the graph, and ascend");
  CheckKeptInput(graph);
  if (!std::ranges::is_sorted(graph.files, {}, &Origins::File::lines_before))
    Reject("the graph's files are not in the order of their lines");
}

}  // namespace edgewise::graph
