// The graph that Thrust builds, against the host's.
#include "algorithms/lanes/cuda/device_graph.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>

#include "device/cuda/parts.h"
#include "tests/gpu/rig.h"
#include "tests/support/graphs.h"

namespace edgewise::test {
namespace {

using Thrust = OnDevice;

// Each arc is in one piece of its tail and one of its head, and the pieces keep the arcs in order.
void CheckPieces(const std::vector<algorithms::Piece>& pieces,
                 const std::vector<algorithms::InArc>& in, const graph::Csr& csr) {
  std::vector<VertexId> right_tails;
  for (const VertexId v : csr.vertices()) right_tails.resize(csr.first_arc[v + 1], v);
  std::vector<VertexId> tails;
  std::vector<graph::ArcId> by_head;
  for (const algorithms::Piece& piece : pieces) {
    ASSERT_EQ(piece.out_begin, tails.size());
    ASSERT_LE(std::max(piece.out_end - piece.out_begin, piece.in_end - piece.in_begin),
              algorithms::kPieceArcs);
    tails.resize(piece.out_end, piece.vertex);
    for (std::uint32_t i = piece.in_begin; i < piece.in_end; ++i) {
      ASSERT_EQ(csr.head.at(in.at(i).arc), piece.vertex);
      ASSERT_EQ(right_tails[in[i].arc], in[i].tail);
      by_head.push_back(in[i].arc);
    }
  }
  EXPECT_EQ(tails, right_tails);
  std::vector<graph::ArcId> expected(csr.arc_count());
  std::iota(expected.begin(), expected.end(), 0);
  std::ranges::sort(expected, {}, [&](graph::ArcId arc) { return std::pair(csr.head[arc], arc); });
  EXPECT_EQ(by_head, expected);
}

TEST_F(Thrust, BuildsTheSameArcsAsTheHost) {
  device::Gpu& gpu = *device::AsGpu(*device);
  for (std::uint32_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const graph::EdgeList graph =
        (seed % 3 == 0 ? RandomHubs : RandomGraph)(random, seed % 2 == 0, Lengths::kRounded);
    algorithms::LaneEdges edges{graph.vertex_count, graph.directed, graph.edges};
    edges.lengths = algorithms::LengthsOf(edges, graph.weights);
    const algorithms::LaneGraph host = algorithms::BuildLaneGraph(edges);

    const auto [facts, first_piece, pieces, head, edge, in, int32s, int64s, doubles] =
        device::SplitParts<9>(gpu, algorithms::BuildDeviceGraph(gpu, edges, {}));
    EXPECT_EQ(gpu.Download<VertexId>(head), host.csr.head);
    EXPECT_EQ(gpu.Download<EdgeId>(edge),
              graph::BuildCsr(graph.vertex_count, graph.edges, graph.directed).edge);
    EXPECT_EQ(gpu.Download<double>(doubles), std::get<std::vector<double>>(host.lengths));
    CheckPieces(gpu.Download<algorithms::Piece>(pieces), gpu.Download<algorithms::InArc>(in),
                host.csr);
  }
}

}  // namespace
}  // namespace edgewise::test
