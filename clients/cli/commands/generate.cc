// edgewise generate: a synthetic graph, as an edge list.
#include <random>

#include "clients/cli/output/table_output.h"
#include "clients/cli/parsing/command.h"
#include "common/errors.h"
#include "common/random.h"
#include "common/text.h"
#include "graph/generators.h"

namespace edgewise::cli {
namespace {

constexpr int kMostScale = 31;
constexpr std::int64_t kMostVertices = 1LL << kMostScale;
constexpr std::int64_t kMostEdgeFactor = 1 << 20;
constexpr std::int64_t kMostWeight = 1'000'000'000;
constexpr std::int64_t kDefaultWeight = 100;
constexpr std::int64_t kDefaultEdgeFactor = 16;
constexpr std::size_t kRowsAtOnce = 1 << 14;

using Generator = std::function<void(const graph::EdgeSink&)>;

Generator Rmat(const Arguments& arguments, std::uint64_t seed) {
  arguments.Forbid({"--rows", "--columns"}, "is for a grid");
  const std::optional<std::int64_t> scale = arguments.Integer("--scale", 1, kMostScale);
  if (!scale) Reject("rmat needs --scale N, for 2^N vertices");
  const std::uint64_t factor =
      arguments.Integer("--edge-factor", 1, kMostEdgeFactor).value_or(kDefaultEdgeFactor);
  return std::bind_front(graph::GenerateRmat, static_cast<int>(*scale), factor << *scale, seed);
}

Generator Grid(const Arguments& arguments) {
  arguments.Forbid({"--scale", "--edge-factor"}, "is for rmat");
  const std::optional<std::int64_t> rows = arguments.Integer("--rows", 1, kMostVertices);
  if (!rows) Reject("a grid needs --rows N");
  const std::int64_t columns = arguments.Integer("--columns", 1, kMostVertices).value_or(*rows);
  if (*rows * columns < 2 || *rows * columns > kMostVertices)
    Reject("a grid has from 2 to {}; change --rows or --columns",
           Counted(kMostVertices, "vertex", "vertices"));
  return std::bind_front(graph::GenerateGrid, static_cast<VertexId>(*rows),
                         static_cast<VertexId>(columns));
}

void Generate(const Arguments& arguments, Interrupts& /*interrupts*/) {
  const std::string kind = arguments.Text("KIND");
  if (kind != "rmat" && kind != "grid") Reject("KIND is rmat or grid, not {}", Quoted(kind));
  const std::uint64_t seed = arguments.Integer("--seed", 0).value_or(0);
  const Generator generate = kind == "rmat" ? Rmat(arguments, seed) : Grid(arguments);
  const std::uint64_t most_weight = arguments.Integer("--max-weight", 1, kMostWeight)
                                        .value_or(arguments.Has("--weighted") ? kDefaultWeight : 0);
  if (IsMap(FormatOf(arguments.Text("--output"))))
    Reject("a generated graph has no geometry to draw");
  TableOutput output(arguments.Text("--output", "-"), arguments);

  Strings sources;
  Strings targets;
  std::mt19937_64 random(~seed);  // Its own, so that weights do not change the edges.
  const auto flush = [&] {
    TypedColumn::Doubles weights(most_weight > 0 ? sources.size() : 0);
    for (double& weight : weights)
      weight = static_cast<double>(1 + UniformBelow(most_weight, random));
    RecordBatch rows;
    rows.columns.push_back({std::exchange(sources, {}), "source"});
    rows.columns.push_back({std::exchange(targets, {}), "target"});
    if (most_weight > 0) rows.columns.push_back({std::move(weights), "weight"});
    output.Write(rows);
  };
  generate([&](graph::Edge edge) {
    sources.push_back(std::to_string(edge.source));
    targets.push_back(std::to_string(edge.target));
    if (sources.size() == kRowsAtOnce) flush();
  });
  flush();
  output.Commit();
}

}  // namespace

Command GenerateCommand() {
  using enum Takes;
  return {.name = "generate",
          .summary = "Write a seeded synthetic graph, as an edge list",
          .groups = {{"Options",
                      {{"KIND", kOneWord, "", "rmat or grid"},
                       {"--seed", kValue, "S", "The same seed gives the same bytes (default 0)"},
                       {"--weighted", kNothing, "", "Add whole weights from 1 to 100"},
                       {"--max-weight", kValue, "N", "Add whole weights from 1 to N"},
                       {"--output", kValue, "FILE", "Write here (default: CSV on standard output)",
                        "-o"}}},
                     {"rmat",
                      {{"--scale", kValue, "N", "Draw from 2^N vertices"},
                       {"--edge-factor", kValue, "N", "Edges for each of them (default 16)"}}},
                     {"grid",
                      {{"--rows", kValue, "N", "Vertices from top to bottom"},
                       {"--columns", kValue, "N", "From left to right (default: as many)"}}}},
          .run = Generate};
}

}  // namespace edgewise::cli
