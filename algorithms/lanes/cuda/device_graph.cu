#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

#include <algorithm>
#include <numeric>
#include <variant>
#include <vector>

#include "algorithms/lanes/cuda/device_graph.h"
#include "device/cuda/parts.h"
#include "device/cuda/team.cuh"
#include "device/cuda/thrust_policy.h"

namespace edgewise::algorithms {
namespace {

using Index = std::uint32_t;

template <typename Action>
void ForEachBelow(std::size_t count, Action action) {
  thrust::for_each_n(thrust::device, thrust::counting_iterator<Index>(0), count, action);
}

// Things in the order of their vertices, and else in their own.
struct Grouping {
  Array<Index> order;
  Array<Index> first;  // By vertex, and one more: where its things begin in the order.
};

// Sorts `vertex_of`. Things whose vertex is `vertex_count` come last, and belong to none.
Grouping GroupByVertex(Gpu& gpu, const Array<VertexId>& vertex_of, VertexId vertex_count) {
  Grouping groups{{gpu, vertex_of.size()}, {gpu, std::size_t{vertex_count} + 1}};
  thrust::sequence(ThrustOn(gpu), groups.order.begin(), groups.order.end());
  thrust::stable_sort_by_key(ThrustOn(gpu), vertex_of.begin(), vertex_of.end(),
                             groups.order.begin());
  const thrust::counting_iterator<VertexId> vertices(0);
  thrust::lower_bound(ThrustOn(gpu), vertex_of.begin(), vertex_of.end(), vertices,
                      vertices + groups.first.size(), groups.first.begin());
  return groups;
}

struct OutArcs {
  Array<Index> first;
  Array<VertexId> tail;  // Longer than the others, if there were loops.
  Array<VertexId> head;
  Array<EdgeId> edge;
};

OutArcs BuildOutArcs(Gpu& gpu, const LaneEdges& graph) {
  const Array<Edge> uploaded(gpu, graph.edges);
  const DeviceSpan<Edge> edges = uploaded.view();
  const VertexId n = graph.vertex_count;
  // Edge e makes the arc `ways` x e, and if undirected, the next one for the way back.
  const Index ways = graph.directed ? 1 : 2;
  const Array<VertexId> tails(gpu, edges.size() * ways);
  ForEachBelow(tails.size(), [=, tail = tails.view()] __device__(Index i) {
    const Edge edge = edges[i / ways];
    const VertexId from = i % ways == 0 ? edge.source : edge.target;
    tail[i] = edge.source == edge.target ? n : from;
  });

  const Grouping groups = GroupByVertex(gpu, tails, n);
  const ArcId arc_count = groups.first.Last(gpu);
  const OutArcs arcs{groups.first, tails, {gpu, arc_count}, {gpu, arc_count}};
  ForEachBelow(arc_count, [=, order = groups.order.view(), head = arcs.head.view(),
                           edge = arcs.edge.view()] __device__(ArcId arc) {
    const Index i = order[arc];
    edge[arc] = i / ways;
    head[arc] = i % ways == 0 ? edges[i / ways].target : edges[i / ways].source;
  });
  return arcs;
}

struct InArcs {
  Array<Index> first;
  Array<InArc> arcs;
};

InArcs BuildInArcs(Gpu& gpu, const OutArcs& out, VertexId vertex_count) {
  const Array<VertexId> heads(gpu, out.head.size());
  gpu.Copy(out.head.buffer().bytes(), heads.buffer().bytes());
  const Grouping groups = GroupByVertex(gpu, heads, vertex_count);
  const InArcs in{groups.first, {gpu, heads.size()}};
  ForEachBelow(heads.size(), [order = groups.order.view(), tail = out.tail.view(),
                              arcs = in.arcs.view()] __device__(Index i) {
    arcs[i] = {order[i], tail[order[i]]};
  });
  return in;
}

struct Pieces {
  Array<Index> first;
  Array<Piece> all;
  Index of_hubs = 0;
};

// Where piece `index` of vertex `v` begins in one of its lists of arcs.
__device__ Index PieceBegin(DeviceSpan<Index> first, VertexId v, Index index) {
  const Index degree = first[v + 1] - first[v];
  return first[v] + std::min(degree, index * kPieceArcs);
}

Pieces CutIntoPieces(Gpu& gpu, DeviceSpan<Index> first_out, DeviceSpan<Index> first_in) {
  const std::size_t n = first_out.size() - 1;
  const Array<Index> firsts(gpu, n + 1);
  const Array<Index> hub_firsts(gpu, n + 1);
  const DeviceSpan<Index> first = firsts.view();
  const DeviceSpan<Index> first_hub = hub_firsts.view();
  ForEachBelow(n + 1, [=] __device__(VertexId v) {
    const Index arcs =
        v == n ? 0 : std::max(first_out[v + 1] - first_out[v], first_in[v + 1] - first_in[v]);
    first[v] = arcs == 0 ? 1 : (arcs - 1) / kPieceArcs + 1;
    first_hub[v] = first[v] > 1 ? first[v] : 0;
  });
  for (const Array<Index>& counts : {firsts, hub_firsts})
    thrust::exclusive_scan(ThrustOn(gpu), counts.begin(), counts.end(), counts.begin());

  const Pieces pieces{firsts, {gpu, firsts.Last(gpu)}, hub_firsts.Last(gpu)};
  ForEachBelow(n, [=, all = pieces.all.view()] __device__(VertexId v) {
    const Index count = first[v + 1] - first[v];
    for (Index i = 0; i < count; ++i) {
      all[first[v] + i] = {v,
                           i,
                           count,
                           first_hub[v],
                           PieceBegin(first_out, v, i),
                           PieceBegin(first_out, v, i + 1),
                           PieceBegin(first_in, v, i),
                           PieceBegin(first_in, v, i + 1)};
    }
  });
  return pieces;
}

// Both ways along an edge of the whole graph get its number.
void FoldEdges(DeviceSpan<EdgeId> edge, EdgeId count) {
  ForEachBelow(edge.size(), [=] __device__(ArcId arc) { edge[arc] %= count; });
}

// Empty if the lengths are of another type.
template <typename Length>
Buffer LengthsByArc(Gpu& gpu, const LaneLengths& lengths, DeviceSpan<EdgeId> edge) {
  const auto* const of_edges = std::get_if<std::vector<Length>>(&lengths);
  if (of_edges == nullptr) return {};
  const Array<Length> by_edge(gpu, *of_edges);
  const Array<Length> by_arc(gpu, edge.size());
  ForEachBelow(edge.size(), [=, from = by_edge.view(), to = by_arc.view()] __device__(ArcId arc) {
    to[arc] = from[edge[arc]];
  });
  return by_arc.buffer();
}

}  // namespace

Buffer BuildDeviceGraph(Gpu& gpu, const LaneEdges& graph, const SearchNeeds& needs) {
  DeviceGraph::Facts facts = FactsOf(graph, needs);
  const auto turn = gpu.TakeTurn();
  const auto lease = gpu.LeasePool();
  const OutArcs out = BuildOutArcs(gpu, graph);
  const InArcs in = BuildInArcs(gpu, out, graph.vertex_count);
  const Pieces pieces = CutIntoPieces(gpu, out.first.view(), in.first.view());
  facts.hub_pieces = pieces.of_hubs;
  const Buffer int32s = LengthsByArc<std::int32_t>(gpu, graph.lengths, out.edge.view());
  const Buffer int64s = LengthsByArc<std::int64_t>(gpu, graph.lengths, out.edge.view());
  const Buffer doubles = LengthsByArc<double>(gpu, graph.lengths, out.edge.view());
  if (graph.edges.size() > needs.edge_count) FoldEdges(out.edge.view(), needs.edge_count);
  return device::JoinParts(
      gpu, {gpu.Upload(std::vector{facts}), pieces.first.buffer(), pieces.all.buffer(),
            out.head.buffer(), out.edge.buffer(), in.arcs.buffer(), int32s, int64s, doubles});
}

DeviceGraph ViewDeviceGraph(Gpu& gpu, const Buffer& built) {
  const auto [facts, first_piece, pieces, head, edge, in, int32s, int64s, doubles] =
      device::SplitParts<9>(gpu, built);
  return {gpu.Download<DeviceGraph::Facts>(facts).front(),
          DeviceSpan<const std::uint32_t>(first_piece),
          DeviceSpan<const Piece>(pieces),
          DeviceSpan<const VertexId>(head),
          DeviceSpan<const EdgeId>(edge),
          DeviceSpan<const InArc>(in),
          DeviceSpan<const std::int32_t>(int32s),
          DeviceSpan<const std::int64_t>(int64s),
          DeviceSpan<const double>(doubles)};
}

}  // namespace edgewise::algorithms
