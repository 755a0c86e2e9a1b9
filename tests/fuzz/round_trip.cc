#include "tests/fuzz/round_trip.h"

#include <fmt/format.h>

#include <algorithm>
#include <bitset>
#include <optional>

#include "common/text.h"
#include "graph/frozen_graph.h"
#include "graph/io/graph_reader.h"
#include "graph/io/output.h"

namespace edgewise::test {
namespace {

constexpr std::uint64_t kMaxUnlistedInMemory = 1000;

ReadOptions OptionsOf(std::string_view format, char last_byte) {
  const std::bitset<8> bits(last_byte ^ '\n');
  ReadOptions options{.weighted = bits[0], .multigraph = bits[1]};
  if (format != "any") options.format = format;
  if (bits[2]) options.directed = bits[3];
  if (bits[4]) options.header = bits[3];
  if (bits[5]) options.weight_column = bits[3] ? "km" : "4";
  if (bits[6]) options.encoding = bits[3] ? "UTF-16" : "CP932";
  if (bits[7]) options.delimiter = bits[3] ? ';' : ' ';
  if (bits[3] && bits.count() == 1)
    options = {.format = options.format, .weighted_if_stated = true};
  if (bits[3] && bits[0] && !bits[1]) options.repeats = RepeatRule::kSum;
  if (bits[3] && bits[2]) options.ids = IdRule::kLoose;
  return options;
}

std::vector<NamedBytes> FilesOf(std::string_view format, std::string_view bytes) {
  if (format != graph::kGraphalytics.name) return {{"input", bytes}};
  std::vector<NamedBytes> files;
  for (const char* const name : {"input.e", "input.v", "input.properties"}) {
    const std::size_t end = bytes.find('\f');
    files.push_back({name, bytes.substr(0, end)});
    if (end == std::string_view::npos) break;
    bytes.remove_prefix(end + 1);
  }
  return files;
}

// Those that have no writer go through the edge list.
std::string CheckRoundTrip(const ReadResult& read, ReadOptions options) {
  const graph::Format& own = graph::FormatNamed(read.format);
  const graph::Format& format = own.write != nullptr ? own : graph::kEdgeList;
  const GraphInfo info = read.graph.info();
  if (&format == &graph::kMetis && info.directed) return {};
  const std::string text = Written(format, read.graph);
  options = {.directed = info.directed,
             .weighted = info.weights != WeightKind::kNone,
             .multigraph = options.multigraph,
             .format = std::string(format.name),
             .ids = IdRule::kExact};
  if (&format == &graph::kMatrixMarket) options.zero_edges = true;
  const ReadResult again = ReadBytes({{"output", text}}, options);
  const bool is_same = SortedEdges(again.graph) == SortedEdges(read.graph) &&
                       (&format == &graph::kEdgeList || format.is_columnar ||
                        again.graph.info().vertices == info.vertices);
  return is_same ? "" : "another graph comes back from " + Printable(text);
}

}  // namespace

ReadResult ReadBytes(const std::vector<NamedBytes>& files, const ReadOptions& options) {
  graph::GraphReader reader(options);
  reader.reading().max_unlisted_vertices = kMaxUnlistedInMemory;
  for (const NamedBytes& file : files) {
    graph::Input input(file.name, [rest = file.bytes](std::span<char> out) mutable {
      const std::size_t count = rest.copy(out.data(), out.size());
      rest.remove_prefix(count);
      return count;
    });
    reader.Read(input);
  }
  return std::move(reader).Finish();
}

std::string Written(const graph::Format& format, const Graph& graph) {
  std::string text;
  graph::Output out([&](std::string_view more) { text += more; });
  format.write(graph::GraphAccess::Unwrap(graph), out);
  out.Flush();
  return text;
}

std::vector<std::string> SortedEdges(const Graph& graph) {
  const graph::EdgeList& topology = graph::GraphAccess::Unwrap(graph).topology;
  const graph::IdTable& ids = graph::GraphAccess::Unwrap(graph).ids;
  std::vector<std::string> edges;
  for (EdgeId e = 0; e < topology.edge_count(); ++e) {
    std::string_view source = ids[topology.edges[e].source];
    std::string_view target = ids[topology.edges[e].target];
    if (!topology.directed && target < source) std::swap(source, target);
    const double weight = graph::IsWeighted(topology)
                              ? graph::ParseWeight(graph::WeightText(topology, e)).nearest
                              : 1;
    edges.push_back(
        fmt::format("{} {} {}: {}", source, topology.directed ? '>' : '-', target, weight));
  }
  std::ranges::sort(edges);
  return edges;
}

std::string FindBrokenPromise(std::string_view format, std::string_view bytes) {
  const ReadOptions options = OptionsOf(format, bytes.empty() ? '\n' : bytes.back());
  std::optional<ReadResult> read;
  try {
    read = ReadBytes(FilesOf(format, bytes.substr(0, bytes.size() - 1)), options);
    graph::Validate(graph::FrozenGraph::Of(graph::GraphAccess::Share(read->graph)));
    for (const auto* const remarks : {&read->notes, &read->warnings}) {
      for (const std::string& text : *remarks) {
        if (Printable(text) != text) return "a remark is not printable: " + Printable(text);
      }
    }
    return CheckRoundTrip(*read, options);
  } catch (const Error& error) {
    std::string text = error.what();
    std::erase(text, '\n');
    const bool is_fair = !read && error.code() == ErrorCode::kInvalidArgument &&
                         Printable(text) == text &&
                         (text.starts_with("input") || text.starts_with("--"));
    return is_fair ? "" : "a wrong error: " + Printable(text);
  }
}

}  // namespace edgewise::test
