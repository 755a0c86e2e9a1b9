#include "clients/cli/flags/graph_flags.h"

#include <fmt/ranges.h>

#include <map>
#include <ranges>

#include "clients/cli/flags/algorithm_flags.h"
#include "clients/cli/output/console.h"
#include "clients/cli/process/memory_cap.h"
#include "common/cores.h"
#include "common/errors.h"
#include "common/machine.h"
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

std::optional<char> DecimalMarkOf(const Arguments& arguments) {
  if (!arguments.Has("--decimal-mark")) return std::nullopt;
  const std::string text = arguments.Text("--decimal-mark");
  if (text == "point" || text == ".") return '.';
  if (text == "comma" || text == ",") return ',';
  Reject("--decimal-mark takes point or comma, not {}", Quoted(text));
}

template <typename Rule>
Rule RuleOf(const Arguments& arguments, const std::string& flag,
            const std::map<std::string, Rule>& rules) {
  if (!arguments.Has(flag)) return Rule::kUnset;
  if (const auto rule = rules.find(arguments.Text(flag)); rule != rules.end()) return rule->second;
  Reject("{} takes {}, not {}", flag, fmt::join(std::views::keys(rules), " or "),
         Quoted(arguments.Text(flag)));
}

}  // namespace

std::vector<std::string> KeptColumnsOf(const Arguments& arguments) {
  if (!arguments.Has("--keep-columns") || arguments.Text("--keep-columns") == "none") return {};
  std::vector<std::string> names = arguments.List("--keep-columns");
  if (names.empty() || std::ranges::count(names, "") > 0)
    Reject("--keep-columns takes all, or names or positions between commas");
  return names;
}

ReadOptions ReadOptionsOf(const Arguments& arguments) {
  return {.directed = arguments.Either("--directed", "--undirected"),
          .weighted = arguments.Has("--weighted"),
          .multigraph = arguments.Has("--multigraph"),
          .format = arguments.Text("--format"),
          .delimiter = DelimiterOf(arguments),
          .header = arguments.Either("--header", "--no-header"),
          .source_column = arguments.Text("--source-column"),
          .target_column = arguments.Text("--target-column"),
          .weight_column = arguments.Text("--weight-column"),
          .vertices_file = arguments.Text("--vertices"),
          .encoding = arguments.Text("--encoding"),
          .decimal_mark = DecimalMarkOf(arguments),
          .skip_lines = arguments.Integer("--skip-lines", 0),
          .ids = RuleOf<IdRule>(arguments, "--ids",
                                {{"exact", IdRule::kExact}, {"loose", IdRule::kLoose}}),
          .repeats = RuleOf<RepeatRule>(
              arguments, "--repeats",
              {{"min", RepeatRule::kMin}, {"max", RepeatRule::kMax}, {"sum", RepeatRule::kSum}}),
          .comments = arguments.Either("--comments", "--no-comments"),
          .zero_edges = arguments.Either("--zero-edges", "--no-zero-edges"),
          .keep_columns = KeptColumnsOf(arguments),
          .threads = static_cast<int>(arguments.Integer("--threads", 1, kMaxThreads).value_or(0))};
}

Parameter GraphFiles() {
  return {"FILE", Takes::kWords, "",
          "Files, folders or archives of one graph; - is standard input"};
}

ParameterGroup GraphFlags() {
  using enum Takes;
  return {
      "Reading (a file that could be read in two ways is refused, with the flag for each)",
      {{"--directed", kNothing, "", "Edges lead from source to target only"},
       {"--undirected", kNothing, "",
        "Edges lead both ways (default: as the format says, else this)"},
       {"--weighted", kNothing, "",
        "Take the column named weight, or else the only one of numbers"},
       {"--multigraph", kNothing, "", "Keep repeated edges apart, instead of merging them"},
       {"--repeats", kValue, "R",
        "Merge their weights by min, max or sum (default for lengths: min)"},
       {"--ids", kValue, "RULE", "Ids that look alike are two vertices if exact, and one if loose"},
       {"--source-column", kValue, "C", "A name in the header, or a position from 1"},
       {"--target-column", kValue, "C", "Likewise"},
       {"--weight-column", kValue, "C", "Likewise; implies --weighted"},
       {"--delimiter", kValue, "D", "A character, blank or tab"},
       {"--header", kNothing, "", "The first row is a header"},
       {"--no-header", kNothing, "", "The first row is an edge"},
       {"--skip-lines", kValue, "N", "The first N lines are a title"},
       {"--comments", kNothing, "", "Every line that starts with # or % is a comment"},
       {"--no-comments", kNothing, "", "None is"},
       {"--zero-edges", kNothing, "", "A 0 that a sparse matrix stores is an edge"},
       {"--no-zero-edges", kNothing, "", "It is none"},
       {"--decimal-mark", kValue, "M", "point or comma"},
       {"--encoding", kValue, "E",
        "As iconv names it (default: UTF-8, or as a byte order mark says)"},
       {"--format", kValue, "F",
        "edgelist, parquet, arrow, matrix, adjacency-list, sif, lgl, snap, konect, matrix-market, "
        "metis, dimacs, "
        "tntp, pajek, gml, graphml, gexf, node-link or graphalytics"},
       {"--vertices", kValue, "FILE",
        "Add these vertices first: an id a line, or a table of them"}}};
}

ReadResult ReadAndTell(const Arguments& arguments, const std::vector<std::string>& paths,
                       const ReadOptions& options) {
  ReadResult read = [&] {
    try {
      const MemoryCap cap(MemoryCap::Available());
      return ReadGraph(paths, options);
    } catch (const Error& error) {
      if (error.code() != ErrorCode::kResourceExhausted) throw;
      throw Error(error.code(), error.what() + DescribeUlimits());
    }
  }();
  for (const std::string& note : read.notes) Console(arguments).Note(note);
  for (const std::string& warning : read.warnings) Console::Warn(warning);
  return read;
}

void CheckFlagsFit(const Arguments& arguments, const GraphInfo& stored) {
  const bool weighted = stored.weights != WeightKind::kNone;
  for (const Parameter& flag : GraphFlags().parameters) {
    const bool is_so = flag.name == (stored.directed ? "--directed" : "--undirected") ||
                       (weighted && flag.name == "--weighted");
    const bool is_for_options = flag.name == "--encoding" && !FilesOfOptions(arguments).empty();
    if (arguments.Has(flag.name) && !is_so && !is_for_options) {
      Reject("{} cannot change the stored graph {}, which is {} and {}; pass it to `edgewise load`",
             flag.name, Quoted(stored.name), stored.directed ? "directed" : "undirected",
             weighted ? "weighted" : "unweighted");
    }
  }
}

}  // namespace edgewise::cli
