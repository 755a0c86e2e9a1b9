#include "graph/io/graph_reader.h"

#include <algorithm>
#include <filesystem>
#include <new>
#include <utility>

#include "common/errors.h"
#include "common/text.h"
#include "graph/io/columnar/formats.h"
#include "graph/io/line_reader.h"
#include "graph/io/vertex_list.h"

namespace edgewise::graph {
namespace {

void CheckOptions(const std::vector<std::string>& paths, const ReadOptions& options) {
  if (paths.empty()) Reject("no file to read a graph from");
  if (std::ranges::count(paths, "-") + (options.vertices_file == "-" ? 1 : 0) > 1) {
    Reject("standard input can be read only once");
  }
  if (const char c = options.delimiter.value_or(','); c == '"' || c == '\n' || c == '\r') {
    Reject("{} cannot be a delimiter", Quoted(std::string(1, c)));
  }
  if (const char c = options.decimal_mark.value_or('.'); c != '.' && c != ',') {
    Reject("the decimal mark is a point or a comma, not {}", Quoted(std::string(1, c)));
  }
}

// Of SNAP's parts, only the first has the comments that tell it from any other edge list.
const Format* FamilyOf(const Format* format) { return format == &kSnap ? &kEdgeList : format; }

std::string DescribeShape(const AssembledGraph& assembled) {
  const GraphInfo info = assembled.graph.Info();
  std::string text =
      fmt::format("read {} and {}: {}, {}", Counted(info.vertices, "vertex", "vertices"),
                  Counted(info.edges, "edge"), info.directed ? "directed" : "undirected",
                  info.weights != WeightKind::kNone ? "weighted" : "unweighted");
  if (assembled.self_loops > 0) text += ", with " + Counted(assembled.self_loops, "self loop");
  return text;
}

std::string DescribeRepeats(std::uint64_t count, const GraphOptions& options) {
  constexpr std::array kByRule = {", keeping the least weight", ", keeping the least weight",
                                  ", keeping the greatest weight", ", adding up the weights"};
  if (options.multigraph) return "kept " + Counted(count, "parallel edge");
  return fmt::format("merged {} into earlier rows{} (--multigraph keeps them apart)",
                     Counted(count, "repeated edge"),
                     options.weighted ? kByRule[static_cast<int>(options.repeats)] : "");
}

std::string DescribeRounding(const AssembledGraph& assembled) {
  const std::string cause = assembled.first_rounded_float
                                ? assembled.graph.origins.Locate(*assembled.first_rounded_float) +
                                      "a weight is a rounded binary float"
                                : "the weights span too many digits";
  return cause + ", so path lengths are not exact: they tie within --tie-tolerance";
}

void NoteKept(const KeptInput& kept, Remarks& notes) {
  if (const std::size_t count = kept.of_rows.size() + kept.of_vertices.size(); count > 0) {
    notes.Add(fmt::format("kept {} for later results (--keep-columns names fewer, or none)",
                          Counted(count, "column")));
  }
}

// The first flag that is set, and that is not among those that a format `takes`.
std::string_view IdleFlag(const ReadOptions& options, unsigned takes) {
  const std::array<std::tuple<bool, Format::Takes, std::string_view>, 10> flags = {{
      {!options.source_column.empty(), Format::kEnds, "--source-column"},
      {!options.target_column.empty(), Format::kEnds, "--target-column"},
      {!options.weight_column.empty(), Format::kWeightColumn, "--weight-column"},
      {options.delimiter.has_value(), Format::kDelimiter, "--delimiter"},
      {options.skip_lines.has_value(), Format::kDelimiter, "--skip-lines"},
      {options.comments.has_value(), Format::kDelimiter,
       options.comments == true ? "--comments" : "--no-comments"},
      {options.header.has_value(), Format::kHeader,
       options.header == true ? "--header" : "--no-header"},
      {options.decimal_mark.has_value(), Format::kHeader, "--decimal-mark"},
      {options.ids == IdRule::kLoose, Format::kIds, "--ids loose"},
      {options.zero_edges.has_value(), Format::kZeros,
       options.zero_edges == true ? "--zero-edges" : "--no-zero-edges"},
  }};
  for (const auto& [is_set, needs, flag] : flags) {
    if (is_set && (takes & needs) == 0) return flag;
  }
  return {};
}

void CheckFlagsApply(const ReadOptions& options, unsigned takes, const std::string& file,
                     std::string_view format) {
  if (const std::string_view flag = IdleFlag(options, takes); !flag.empty())
    Reject("{}: the format is {}, on which {} has no effect; drop it", file, format, flag);
}

void CheckWeightOptions(const ReadOptions& options, const GraphOptions& graph) {
  CheckRepeatRule(graph);
  if (options.decimal_mark && !graph.weighted)
    Reject("--decimal-mark is for weights; pass --weighted, or drop it");
}

ReadResult ReadAll(const std::vector<std::string>& paths, const ReadOptions& options,
                   Replaced& replaced) {
  GraphReader reader(options, &replaced);
  if (!options.vertices_file.empty()) {
    const Format* const format = FormatByEnding(options.vertices_file);
    reader.reading().graph.BeginFile(options.vertices_file,
                                     format != nullptr && format->is_columnar);
    VertexAdder add(reader.reading());
    ForEachListedVertex(options.vertices_file, options.encoding, reader.reading().keeper.is_on(),
                        [&](const ListedVertex& vertex) {
                          if (!vertex.may_be_header) add(vertex);
                        });
  }
  for (const std::string& path : WithGraphalyticsCompanions(paths, options)) reader.Read(path);
  return std::move(reader).Finish();
}

bool CanBeReadAgain(const std::string& path) {
  std::error_code missing;
  return path.empty() || (path != "-" && !std::filesystem::is_other(path, missing));
}

}  // namespace

GraphReader::GraphReader(const ReadOptions& options, Replaced* replaced)
    : reading_(options),
      replaced_(replaced),
      given_format_(options.format.empty() ? nullptr : &FormatNamed(options.format)) {
  if (!options.weighted_if_stated) CheckWeightOptions(options, reading_.graph.options());
}

void GraphReader::ReadParts(auto& source, const std::string& name) {
  const Format* first_format = nullptr;
  std::string first_name;
  const auto check_fits = [&](const Format* format, const std::string& file) {
    if (first_format == nullptr) {
      first_format = format;
      first_name = file;
    } else if (FamilyOf(format) != FamilyOf(first_format)) {
      Reject("{} and {} are no parts of one graph, since their formats are {} and {}; {}",
             first_name, file, first_format->name, format->name,
             "unpack or name the file that you mean");
    }
  };
  const auto read_part = [&](Input& bytes) {
    bytes.StopWith(reading_.options.stop);
    if (const std::optional<Container> container = FindContainer(bytes, given_format_)) {
      const Format& format = FormatOf(*container);
      if (given_format_ != nullptr && given_format_ != &format && given_format_ != &kEdgeList &&
          given_format_ != &kMatrix)
        Reject("{}: the format is {}, not {}", bytes.name(), format.name, given_format_->name);
      check_fits(&format, bytes.name());
      return ReadPart(bytes.name(), format,
                      [&] { ReadColumnarGraph({bytes, *container, name}, reading_); });
    }
    LineReader file(bytes, reading_.options.encoding);
    const auto [format, is_by_name] =
        given_format_ != nullptr ? Detected{given_format_} : DetectFormat(file);
    if (format == &kEdgeList && file.text().Peek(1).empty()) return;
    check_fits(format, file.name());
    try {
      ReadText(file, *format);
    } catch (const Error& error) {
      if (!is_by_name) throw;
      Fail(error.code(), "{}\n  Its name says that it is {}; --format names another.", error.what(),
           format->name);
    }
  };
  const std::vector<std::string> left_out = ForEachPart(source, read_part, replaced_);
  if (left_out.empty()) return;
  reading_.findings.notes.Add(
      name,
      fmt::format("left out {}{}, as no part of the graph", Quoted(left_out.front()),
                  left_out.size() > 1 ? " and " + Counted(left_out.size() - 1, "more file") : ""));
}

void GraphReader::Read(const std::string& path) { ReadParts(path, Printable(path)); }

void GraphReader::Read(Input& input) { ReadParts(input, input.name()); }

void GraphReader::ReadText(LineReader& file, const Format& format) {
  ReadPart(file.name(), format, [&] {
    &format == &kGraphalytics ? graphalytics_.Read(file) : format.read(file, reading_);
  });
}

void GraphReader::ReadPart(const std::string& file, const Format& format,
                           const std::function<void()>& read) {
  // A column must be in each file. The other flags need only apply to one.
  constexpr unsigned kOfOneFile = ~(Format::kEnds | Format::kWeightColumn);
  CheckFlagsApply(reading_.options, format.takes | kOfOneFile, file, format.name);
  reading_.format = &format;
  read();
  const Format& found = *reading_.format;
  CheckFlagsApply(reading_.options, found.takes | kOfOneFile, file, found.name);
  if (&found != &kEdgeList)
    reading_.findings.notes.Add(file, fmt::format("the format is {}", found.name));
  formats_.insert(found.name);
  taken_ |= found.takes;
  last_file_ = file;
}

ReadResult GraphReader::Finish() && {
  if (formats_.contains(kSnap.name)) formats_.erase(kEdgeList.name);
  const std::string format(formats_.empty()       ? kEdgeList.name
                           : formats_.size() == 1 ? *formats_.begin()
                                                  : "mixed");
  if (!formats_.empty()) CheckFlagsApply(reading_.options, taken_, last_file_, format);
  graphalytics_.Finish();
  reading_.RunLastChecks();
  const ReadOptions& reading_options = reading_.options;
  const GraphOptions options = reading_.graph.options();
  CheckWeightOptions(reading_.options, options);
  auto [notes, weights_left_out] = std::move(reading_.findings);
  AssembledGraph assembled = std::move(reading_).Finish();

  const EdgeList& topology = assembled.graph.topology;
  if (options.directed && !topology.directed)
    notes.Add("a comment calls the graph directed, but each edge stands both ways");
  notes.Add(DescribeShape(assembled));
  if (assembled.merged_ids > 0)
    notes.Add(fmt::format("took {} for earlier ones that look alike",
                          Counted(assembled.merged_ids, "id")));
  if (assembled.repeated_edges > 0) notes.Add(DescribeRepeats(assembled.repeated_edges, options));
  if (KindOf(topology.weights) == WeightKind::kRounded) notes.Add(DescribeRounding(assembled));
  if (reading_options.keep_columns_if_named) NoteKept(assembled.graph.kept, notes);
  std::vector<std::string> warnings;
  if (topology.edges.empty()) warnings.emplace_back("the graph has no edges");
  return {.graph = GraphAccess::Wrap(std::move(assembled.graph)),
          .self_loops = assembled.self_loops,
          .repeated_edges = assembled.repeated_edges,
          .notes = notes.List(),
          .warnings = std::move(warnings),
          .format = format,
          .weights_left_out = weights_left_out};
}

}  // namespace edgewise::graph

namespace edgewise {

ReadResult ReadGraph(const std::vector<std::string>& paths, const ReadOptions& options) {
  graph::CheckOptions(paths, options);
  const bool can_start_over = std::ranges::all_of(paths, graph::CanBeReadAgain) &&
                              graph::CanBeReadAgain(options.vertices_file);
  for (graph::Replaced replaced;;) {
    const std::size_t known = replaced.size();
    try {
      return graph::ReadAll(paths, options, replaced);
    } catch (const Error&) {
      if (replaced.size() == known || !can_start_over) throw;
    } catch (const std::bad_alloc&) {
      Fail(ErrorCode::kResourceExhausted,
           "out of memory while reading {}{}; free some, or read it on a machine with more",
           paths.front() == "-" ? "standard input" : Printable(paths.front()),
           paths.size() > 1 ? " and " + Counted(paths.size() - 1, "more file") : "");
    }
  }
}

}  // namespace edgewise
