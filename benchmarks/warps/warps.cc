// The counts of docs/gpu.md: what the kernels of edge betweenness do, on the warp executor.
// EDGEWISE_DATA names the folder with `graphs/` and `roads/`.
#include <fmt/format.h>

#include "algorithms/betweenness/cuda/query.h"
#include "common/machine.h"
#include "edgewise/graph.h"
#include "graph/labeled_graph.h"
#include "tests/doubles/warps/meter.h"
#include "tests/gpu/rig.h"

namespace edgewise::test {
namespace {

namespace betweenness = algorithms::betweenness;

constexpr std::uint32_t kBatches = 8;  // Spread evenly over all.

class Warps : public OnDevice {
 protected:
  // By the lanes, even if the graph would be dissected.
  void Count(const std::string& name, const std::string& path, const ReadOptions& options = {}) {
    const Graph read =
        ReadGraph({Environment("EDGEWISE_DATA").value_or(".") + "/" + path}, options).graph;
    const graph::EdgeList& graph = graph::GraphAccess::Unwrap(read).topology;
    betweenness::Preparation preparation = betweenness::Prepare(
        betweenness::Prune(graph), {algorithms::RowKind::kEdges, graph.vertex_count, {}});
    const std::uint32_t count =
        (preparation.prepared.core.source_count - 1) / preparation.prepared.core.width + 1;
    const auto query = betweenness::QueryOnGpu(*device::AsGpu(*device), std::move(preparation));

    std::vector<algorithms::TaskShare> tasks;
    for (std::uint32_t i = 0; i < kBatches; ++i)
      tasks.push_back({(2 * i + 1) * count / (2 * kBatches), count});
    algorithms::FixedSums sums(query->sum_count());
    const doubles::Work work = doubles::Measure([&] { query->NewRunner()->Run(tasks, sums, {}); });
    ASSERT_EQ(work.batches, kBatches);
    fmt::print(
        "{}: {:.1f} lanes at a visit; {:.1f} visits and {:.0f} bytes for a vertex; {} barriers for "
        "a batch\n",
        name, work.lanes_per_visit(), work.PerVertex(work.visits), work.PerVertex(work.bytes),
        work.barriers / kBatches);
  }
};

TEST_F(Warps, Mesh) { Count("4elt", "graphs/4elt.txt.gz"); }

TEST_F(Warps, RoadsInWholeMetres) {
  Count("rome", "graphs/rome.txt.gz", {.directed = true, .weighted = true});
}

TEST_F(Warps, RoadsInRoundedSeconds) {
  ReadOptions options{.directed = true, .weighted = true, .multigraph = true};
  options.weight_column = "travel_time";
  Count("campo-grande-osmnx", "roads/campo-grande-osmnx.csv.gz", options);
}

TEST_F(Warps, SmallWorld) { Count("astro-ph", "graphs/astro-ph.txt.gz"); }

}  // namespace
}  // namespace edgewise::test
