#include "protocol/graph_codec.h"

#include <algorithm>

#include "common/errors.h"
#include "common/match.h"
#include "common/text.h"
#include "protocol/api_codec.h"
#include "protocol/stream.h"

namespace edgewise::protocol {
namespace {

using Request = v1::UploadGraphRequest;

constexpr std::size_t kEdgesPerChunk = kMessageBytes / (2 * kValueBytes);

bool WriteHeader(const graph::LabeledGraph& graph, const UploadOptions& options,
                 const Sink<Request>& sink) {
  Request request;
  v1::GraphHeader& header = *request.mutable_header();
  *header.mutable_graph() = Encode(graph.Info());
  header.mutable_graph()->set_name(options.name);
  header.set_replace(options.replace);
  header.set_merged_repeat(graph.merged_repeat);
  if (const auto* exact = std::get_if<graph::ExactWeights>(&graph.topology.weights)) {
    header.set_weight_exponent(exact->exponent);
  }
  return sink(request);
}

bool WriteVertices(const graph::IdTable& ids, const Sink<Request>& sink) {
  for (VertexId v = 0; v < ids.size();) {
    Request request;
    for (std::size_t bytes = 0; v < ids.size() && bytes < kMessageBytes; ++v) {
      request.mutable_vertices()->add_ids(ids[v].data(), ids[v].size());
      bytes += ids[v].size() + kValueBytes;
    }
    if (!sink(request)) return false;
  }
  return true;
}

bool WriteEdges(const graph::LabeledGraph& graph, const Sink<Request>& sink) {
  const std::vector<graph::Edge>& edges = graph.topology.edges;
  for (std::size_t begin = 0; begin < edges.size(); begin += kEdgesPerChunk) {
    const std::size_t end = std::min(edges.size(), begin + kEdgesPerChunk);
    const auto copy = [&](const auto& all, auto* field) {
      if (!all.empty()) field->Assign(all.begin() + begin, all.begin() + end);
    };
    Request request;
    v1::EdgeChunk& chunk = *request.mutable_edges();
    for (std::size_t i = begin; i < end; ++i) {
      chunk.add_sources(edges[i].source);
      chunk.add_targets(edges[i].target);
    }
    Match(
        graph.topology.weights, [](std::monostate) {},
        [&](const graph::ExactWeights& exact) { copy(exact.values, chunk.mutable_weight_units()); },
        [&](const graph::RoundedWeights& rounded) {
          copy(rounded.values, chunk.mutable_rounded_weights());
        });
    copy(graph.origins.lines, chunk.mutable_lines());
    if (!sink(request)) return false;
  }
  return true;
}

bool WriteFiles(const graph::Origins& origins, const Sink<Request>& sink) {
  return std::ranges::all_of(origins.files, [&](const graph::Origins::File& file) {
    Request request;
    request.mutable_file()->set_name(file.name);
    request.mutable_file()->set_lines_before(file.lines_before);
    return sink(request);
  });
}

graph::Weights NoWeightsYet(WeightKind kind, std::int32_t exponent) {
  if (kind == WeightKind::kExact) return graph::ExactWeights{.exponent = exponent};
  if (kind == WeightKind::kRounded) return graph::RoundedWeights();
  return {};
}

void AppendEdges(const v1::EdgeChunk& chunk, graph::LabeledGraph& graph) {
  const int count = chunk.sources_size();
  const WeightKind kind = graph::KindOf(graph.topology.weights);
  if (chunk.targets_size() != count ||
      chunk.weight_units_size() != (kind == WeightKind::kExact ? count : 0) ||
      chunk.rounded_weights_size() != (kind == WeightKind::kRounded ? count : 0)) {
    Reject("each edge needs a source, a target, and a weight of the kind that the header names");
  }
  for (int i = 0; i < count; ++i)
    graph.topology.edges.push_back({chunk.sources(i), chunk.targets(i)});
  const auto append = [](auto& all, const auto& more) {
    all.insert(all.end(), more.begin(), more.end());
  };
  Match(
      graph.topology.weights, [](std::monostate) {},
      [&](graph::ExactWeights& exact) { append(exact.values, chunk.weight_units()); },
      [&](graph::RoundedWeights& rounded) { append(rounded.values, chunk.rounded_weights()); });
  append(graph.origins.lines, chunk.lines());
}

[[noreturn]] void RejectCounts(const GraphInfo& promised, const graph::LabeledGraph& graph) {
  Reject("the upload declares {} and {}, but holds {} and {}",
         Counted(promised.vertices, "vertex", "vertices"), Counted(promised.edges, "edge"),
         graph.ids.size(), graph.topology.edges.size());
}

}  // namespace

void WriteGraph(const graph::LabeledGraph& graph, const UploadOptions& options,
                const Sink<Request>& sink) {
  if (WriteHeader(graph, options, sink) && WriteFiles(graph.origins, sink) &&
      WriteVertices(graph.ids, sink)) {
    WriteEdges(graph, sink);
  }
}

v1::GraphHeader ReadGraphHeader(const Source<Request>& source) {
  Request request;
  if (!source(request) || !request.has_header()) Reject("an upload must start with its header");
  return request.header();
}

graph::LabeledGraph ReadGraphBody(const v1::GraphHeader& header, const Source<Request>& source) {
  const GraphInfo promised = Decode(header.graph());
  if (promised.vertices > graph::kMaxVertices || promised.edges > graph::kMaxEdges) {
    Reject("a graph can have at most {}, and as many vertices", Counted(graph::kMaxEdges, "edge"));
  }
  graph::LabeledGraph graph{
      .topology = {.vertex_count = static_cast<VertexId>(promised.vertices),
                   .directed = promised.directed,
                   .weights = NoWeightsYet(promised.weights, header.weight_exponent())},
      .merged_repeat = Printable(header.merged_repeat())};
  for (Request request; source(request);) {
    switch (request.part_case()) {
      case Request::kVertices:
        for (const std::string& id : request.vertices().ids()) graph.ids.Append(id);
        break;
      case Request::kEdges: AppendEdges(request.edges(), graph); break;
      case Request::kFile:
        graph.origins.files.push_back({request.file().name(), request.file().lines_before()});
        break;
      default: Reject("after its header, an upload holds only vertices, edges and files");
    }
    if (graph.ids.size() > promised.vertices || graph.topology.edges.size() > promised.edges) break;
  }
  if (graph.ids.size() != promised.vertices || graph.topology.edges.size() != promised.edges) {
    RejectCounts(promised, graph);
  }
  graph::Validate(graph);
  return graph;
}

}  // namespace edgewise::protocol
