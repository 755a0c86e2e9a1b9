// Reads files into one graph, and sums up what became of them.
#include <algorithm>

#include "common/errors.h"
#include "common/text.h"
#include "edgewise/graph.h"
#include "graph/assembler.h"
#include "graph/io/edge_list_reader.h"
#include "graph/io/formats.h"

namespace edgewise {
namespace {

void CheckOptions(const std::vector<std::string>& paths, const ReadOptions& options) {
  if (paths.empty()) Reject("no file to read a graph from");
  if (std::ranges::count(paths, "-") + (options.vertices_file == "-" ? 1 : 0) > 1) {
    Reject("standard input can be read only once");
  }
  if (!options.format.empty() && options.format != "edgelist") {
    Reject("the format {} is not known; edgewise reads 'edgelist'", Quoted(options.format));
  }
  if (const char c = options.delimiter.value_or(','); c == '"' || c == '\n' || c == '\r') {
    Reject("{} cannot be a delimiter", Quoted(std::string(1, c)));
  }
}

std::string DescribeShape(const AssembledGraph& assembled, const GraphOptions& options) {
  const GraphInfo info = assembled.graph.Info();
  std::string text =
      fmt::format("read {} and {}: {}, {}", Counted(info.vertices, "vertex", "vertices"),
                  Counted(info.edges, "edge"), options.directed ? "directed" : "undirected",
                  options.weighted ? "weighted" : "unweighted");
  if (assembled.self_loops > 0) text += ", with " + Counted(assembled.self_loops, "self loop");
  return text;
}

std::string DescribeRepeats(std::uint64_t count, const GraphOptions& options) {
  if (options.multigraph) return "kept " + Counted(count, "parallel edge");
  return fmt::format("merged {} into earlier rows{} (--multigraph keeps them apart)",
                     Counted(count, "repeated edge"),
                     options.weighted ? ", keeping the smallest weight" : "");
}

std::string DescribeRounding(const AssembledGraph& assembled) {
  const std::string cause = assembled.first_rounded_float
                                ? assembled.graph.origins.Locate(*assembled.first_rounded_float) +
                                      "a weight is a rounded binary float"
                                : "the weights span too many digits";
  return cause + ", so path lengths are not exact: they tie within --tie-tolerance";
}

}  // namespace

ReadResult ReadGraph(const std::vector<std::string>& paths, const ReadOptions& options) {
  CheckOptions(paths, options);
  const GraphOptions kind{.directed = options.directed.value_or(false),
                          .weighted = options.weighted || !options.weight_column.empty(),
                          .multigraph = options.multigraph};
  GraphAssembler assembler(kind);
  if (!options.vertices_file.empty()) {
    for (const std::string& id : ReadVertexList(options.vertices_file).ids) assembler.AddVertex(id);
  }
  Findings findings;
  for (const std::string& path : paths) {
    LineReader file(path);
    RejectBinaryFormats(file);
    if (options.format.empty()) RejectOtherTextFormats(file);
    ReadEdgeList(file, options, assembler, findings);
  }
  AssembledGraph assembled = std::move(assembler).Finish();

  findings.notes.push_back(DescribeShape(assembled, kind));
  if (assembled.repeated_edges > 0) {
    findings.notes.push_back(DescribeRepeats(assembled.repeated_edges, kind));
  }
  if (KindOf(assembled.graph.topology.weights) == WeightKind::kRounded) {
    findings.notes.push_back(DescribeRounding(assembled));
  }
  if (assembled.graph.topology.edges.empty())
    findings.warnings.emplace_back("the graph has no edges");
  return {.graph = GraphAccess::Wrap(std::move(assembled.graph)),
          .self_loops = assembled.self_loops,
          .repeated_edges = assembled.repeated_edges,
          .notes = std::move(findings.notes),
          .warnings = std::move(findings.warnings)};
}

}  // namespace edgewise
