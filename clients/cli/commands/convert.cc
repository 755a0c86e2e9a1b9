// edgewise convert
#include <cstring>

#include "clients/cli/flags/graph_flags.h"
#include "clients/cli/output/console.h"
#include "clients/cli/output/destination.h"
#include "common/errors.h"
#include "common/text.h"
#include "graph/io/format.h"
#include "graph/io/sources/input.h"
#include "graph/io/table/cells.h"
#include "graph/io/table/edge_list_writer.h"

namespace edgewise::cli {
namespace {

constexpr const char* kTargets =
    "csv, tsv, parquet, arrow, edgelist, graphml, gml, pajek, matrix-market, metis or dimacs";

struct Target {
  const graph::Format* format = nullptr;
  char delimiter = graph::kBlanks;  // Of an edge list.
};

Target TargetOf(const Arguments& arguments) {
  const std::string path = arguments.Text("OUT");
  const graph::FileName file(path);
  if (!file.compression.empty() || file.ending == ".zip") {
    Reject("cannot write {} files; write to - and pipe that to a compressor",
           file.compression.empty() ? file.ending : file.compression);
  }
  const std::string name = Lowercase(arguments.Text("--to", path == "-" ? "csv" : ""));
  const graph::Format* const format =
      name.empty() ? graph::FormatByEnding(path) : &graph::FormatNamed(name);
  if (format == nullptr)
    Reject("the name {} means no format; pass --to with {}", Quoted(path), kTargets);
  if (format->write == nullptr) Reject("cannot write {}; choose {}", format->name, kTargets);
  const std::string ending = name.empty() ? file.ending : "." + name;
  return {format, ending == ".csv" ? ',' : ending == ".tsv" ? '\t' : graph::kBlanks};
}

ReadResult ReadWithWeights(const Arguments& arguments) {
  ReadOptions options = ReadOptionsOf(arguments);
  const bool is_asked = options.weighted || !options.weight_column.empty();
  if (is_asked)
    arguments.Forbid({"--unweighted"}, "and the flags for weights exclude each other; drop one");
  options.weighted_if_stated = !is_asked && !arguments.Has("--unweighted");
  try {
    return ReadAndTell(arguments, {arguments.Text("IN")}, options);
  } catch (const Error& error) {
    const std::string_view cause(error.what(), std::strcspn(error.what(), "\n"));
    if (!options.weighted_if_stated || cause.find("weight") == std::string_view::npos) throw;
    Fail(error.code(), "{}\n  To leave out the weights, pass --unweighted.", error.what());
  }
}

void Convert(const Arguments& arguments, Interrupts& /*interrupts*/) {
  const auto [format, delimiter] = TargetOf(arguments);
  const graph::Formulas formulas = FormulasOf(arguments, delimiter != graph::kBlanks);
  CheckNotAnInput("OUT", arguments.Text("OUT"),
                  {arguments.Text("IN"), arguments.Text("--vertices")});
  Destination destination(arguments.Text("OUT"));

  const ReadResult read = ReadWithWeights(arguments);
  const graph::LabeledGraph& graph = graph::GraphAccess::Unwrap(read.graph);
  if (!graph.zones.empty())
    destination.out().Warn("the zones are left out; list them for --no-through");
  if (format == &graph::kEdgeList) {
    graph::WriteEdgeList(graph, delimiter, destination.out(), formulas);
  } else {
    format->write(graph, destination.out());
  }
  destination.Commit();
}

}  // namespace

Command ConvertCommand() {
  using enum Takes;
  return {.name = "convert",
          .summary = "Write a graph in another format",
          .groups = {{"Options",
                      {{"IN", kOneWord, "", "A file, a folder or an archive; - is standard input"},
                       {"OUT", kOneWord, "", "Its ending names the format; - is standard output"},
                       {"--to", kValue, "FORMAT", kTargets},
                       {"--unweighted", kNothing, "", "Leave out the weights that the file has"},
                       SpreadsheetFlag(),
                       NoSpreadsheetFlag(),
                       QuietFlag()}},
                     GraphFlags()},
          .run = Convert};
}

}  // namespace edgewise::cli
