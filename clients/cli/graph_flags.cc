#include "clients/cli/graph_flags.h"

#include <map>

#include "clients/cli/console.h"
#include "common/errors.h"
#include "common/text.h"

namespace edgewise::cli {
namespace {

std::optional<char> DelimiterOf(const Arguments& arguments) {
  if (!arguments.Has("--delimiter")) return std::nullopt;
  const std::map<std::string, char> names = {{"blank", ' '}, {"space", ' '}, {"tab", '\t'},
                                             {"\\t", '\t'},  {"comma", ','}, {"semicolon", ';'},
                                             {"bar", '|'}};
  const std::string text = arguments.Text("--delimiter");
  if (names.contains(text)) return names.at(text);
  if (text.size() != 1)
    Reject("--delimiter takes one ASCII character, or blank, tab, comma, semicolon or bar; not {}",
           Quoted(text));
  return text.front();
}

}  // namespace

ParameterGroup GraphFlags() {
  using enum Takes;
  return {
      "Reading",
      {{"--directed", kNothing, "", "Edges lead from source to target only"},
       {"--undirected", kNothing, "", "Edges lead both ways (the default)"},
       {"--weighted", kNothing, "", "Take lengths from the column named weight, or else the third"},
       {"--multigraph", kNothing, "", "Keep repeated edges apart, instead of merging them"},
       {"--source-column", kValue, "C", "A name in the header, or a position from 1"},
       {"--target-column", kValue, "C", "Likewise"},
       {"--weight-column", kValue, "C", "Likewise; implies --weighted"},
       {"--delimiter", kValue, "D", "A character, blank or tab (default: detected)"},
       {"--header", kNothing, "", "The first row is a header (default: detected)"},
       {"--no-header", kNothing, "", "The first row is an edge"},
       {"--format", kValue, "edgelist", "Read as an edge list, whatever the file looks like"},
       {"--vertices", kValue, "FILE", "Add these vertices first, an id a line"}}};
}

Graph ReadGraphFiles(const Arguments& arguments) {
  const ReadResult read = ReadGraph(arguments.Words("FILE"),
                                    {.directed = arguments.Either("--directed", "--undirected"),
                                     .weighted = arguments.Has("--weighted"),
                                     .multigraph = arguments.Has("--multigraph"),
                                     .format = arguments.Text("--format"),
                                     .delimiter = DelimiterOf(arguments),
                                     .header = arguments.Either("--header", "--no-header"),
                                     .source_column = arguments.Text("--source-column"),
                                     .target_column = arguments.Text("--target-column"),
                                     .weight_column = arguments.Text("--weight-column"),
                                     .vertices_file = arguments.Text("--vertices")});
  for (const std::string& note : read.notes) Console(arguments).Note(note);
  for (const std::string& warning : read.warnings) Console::Warn(warning);
  return read.graph;
}

void CheckFlagsFit(const Arguments& arguments, const GraphInfo& stored) {
  const bool weighted = stored.weights != WeightKind::kNone;
  for (const Parameter& flag : GraphFlags().parameters) {
    const bool is_so = flag.name == (stored.directed ? "--directed" : "--undirected") ||
                       (weighted && flag.name == "--weighted");
    if (arguments.Has(flag.name) && !is_so) {
      Reject("{} cannot change the stored graph {}, which is {} and {}; pass it to `edgewise load`",
             flag.name, Quoted(stored.name), stored.directed ? "directed" : "undirected",
             weighted ? "weighted" : "unweighted");
    }
  }
}

}  // namespace edgewise::cli
