#include "protocol/graph_codec.h"

#include <algorithm>

#include "common/errors.h"
#include "common/match.h"
#include "common/text.h"
#include "protocol/api_codec.h"
#include "protocol/kept_codec.h"
#include "protocol/stream.h"

namespace edgewise::protocol {
namespace {

using Request = v1::UploadGraphRequest;

constexpr std::size_t kEdgesPerChunk = kMessageBytes / (2 * kValueBytes);

// Beyond this no weight of up to 19 digits is in the range of a double.
constexpr std::int32_t kMostExponent = 326;
constexpr std::size_t kMostFileBytes = 16 << 20;  // For all names, and 16 more for each.

bool WriteHeader(const graph::LabeledGraph& graph, const UploadOptions& options,
                 const Sink<Request>& sink) {
  Request request;
  v1::GraphHeader& header = *request.mutable_header();
  *header.mutable_graph() = Encode(graph.Info());
  header.mutable_graph()->set_name(options.name);
  header.set_replace(options.replace);
  header.set_merged_repeat(graph.merged_repeat);
  header.set_input_rows(static_cast<std::uint32_t>(graph.kept.rows.size()));
  header.set_srid(graph.kept.srid);
  header.set_id_type(graph.kept.id_type);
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
    request.mutable_file()->set_has_rows(file.has_rows);
    return sink(request);
  });
}

// Takes the parts of an upload, and refuses each as soon as it goes past what the header declares.
class GraphReceiver {
 public:
  GraphReceiver(const v1::GraphHeader& header, const std::filesystem::path& folder)
      : promised_(Decode(header.graph())),
        exponent_(header.weight_exponent()),
        graph_{.merged_repeat = Printable(header.merged_repeat())},
        id_starts_(folder),
        id_text_(folder),
        edges_(folder),
        weights_(folder),
        lines_(folder),
        zones_(folder),
        kept_(header, folder) {
    if (promised_.vertices > graph::kMaxVertices || promised_.edges > graph::kMaxEdges)
      Reject("a graph can have at most {}, and as many vertices",
             Counted(graph::kMaxEdges, "edge"));
    if (exponent_ < -kMostExponent || exponent_ > kMostExponent)
      Reject("the weights' exponent must be from -{0} to {0}, not {1}", kMostExponent, exponent_);
    EndId();
  }

  void Take(const Request& request) {
    switch (request.part_case()) {
      case Request::kVertices: Take(request.vertices()); break;
      case Request::kEdges: Take(request.edges()); break;
      case Request::kFile: Take(request.file()); break;
      case Request::kZones: Take(request.zones()); break;
      case Request::kInputRows: kept_.Take(request.input_rows()); break;
      case Request::kColumn: kept_.Take(request.column()); break;
      default: Reject("after its header, an upload holds only the parts of a graph");
    }
    if (vertex_count_ > promised_.vertices || edge_count_ > promised_.edges) RejectCounts();
  }

  graph::FrozenGraph Finish() && {
    if (vertex_count_ != promised_.vertices || edge_count_ != promised_.edges) RejectCounts();
    graph_.topology = {static_cast<VertexId>(vertex_count_), promised_.directed,
                       std::move(edges_).Finish<graph::Edge>()};
    auto& weights = graph_.topology.weights;
    if (promised_.weights == WeightKind::kExact) {
      weights = graph::FrozenEdges::Exact{std::move(weights_).Finish<std::int64_t>(), exponent_};
    } else if (promised_.weights == WeightKind::kRounded) {
      weights = graph::FrozenEdges::Rounded{std::move(weights_).Finish<double>()};
    }
    graph_.ids = {std::move(id_starts_).Finish<std::int64_t>(), std::move(id_text_).Finish<char>()};
    graph_.lines = std::move(lines_).Finish<std::uint64_t>();
    graph_.zones = std::move(zones_).Finish<VertexId>();
    graph_.kept = std::move(kept_).Finish();
    graph::Validate(graph_);
    return std::move(graph_);
  }

 private:
  void EndId() {
    const std::uint64_t end = id_text_.size();
    id_starts_.Append(std::span(&end, 1));
  }

  void Take(const v1::VertexChunk& chunk) {
    for (const std::string& id : chunk.ids()) {
      graph::CheckId(id);
      id_text_.Append(std::span(id));
      EndId();
    }
    vertex_count_ += chunk.ids_size();
  }

  void Take(const v1::EdgeChunk& chunk) {
    const int count = chunk.sources_size();
    if (chunk.targets_size() != count ||
        chunk.weight_units_size() != (promised_.weights == WeightKind::kExact ? count : 0) ||
        chunk.rounded_weights_size() != (promised_.weights == WeightKind::kRounded ? count : 0))
      Reject("each edge needs a source, a target, and a weight of the kind that the header names");
    if (lines_.size() / sizeof(std::uint64_t) + chunk.lines_size() > promised_.edges)
      Reject("the upload has more line numbers than its {}", Counted(promised_.edges, "edge"));

    std::vector<graph::Edge> edges(count);
    for (int i = 0; i < count; ++i) edges[i] = {chunk.sources(i), chunk.targets(i)};
    edges_.Append(std::span(edges));
    edge_count_ += count;
    const auto items = [](const auto& field) { return std::span(field.data(), field.size()); };
    weights_.Append(items(chunk.weight_units()));
    weights_.Append(items(chunk.rounded_weights()));
    lines_.Append(items(chunk.lines()));
  }

  void Take(const v1::ZoneChunk& chunk) {
    zones_.Append(std::span(chunk.vertices().data(), chunk.vertices().size()));
    if (zones_.size() / sizeof(VertexId) > promised_.vertices)
      Reject("the upload has more zones than vertices");
  }

  void Take(const v1::InputFile& file) {
    file_bytes_ += file.name().size() + kValueBytes;
    if (file_bytes_ > kMostFileBytes)
      Reject("the names of an upload's files can have {} at most", ByteSize(kMostFileBytes));
    graph_.files.push_back({file.name(), file.lines_before(), file.has_rows()});
  }

  [[noreturn]] void RejectCounts() const {
    Reject("the upload declares {} and {}, but holds {} and {}",
           Counted(promised_.vertices, "vertex", "vertices"), Counted(promised_.edges, "edge"),
           vertex_count_, edge_count_);
  }

  const GraphInfo promised_;
  const std::int32_t exponent_;
  graph::FrozenGraph graph_;
  std::uint64_t vertex_count_ = 0;
  std::uint64_t edge_count_ = 0;
  std::size_t file_bytes_ = 0;
  Spool id_starts_;
  Spool id_text_;
  Spool edges_;
  Spool weights_;
  Spool lines_;
  Spool zones_;
  KeptReceiver kept_;
};

}  // namespace

void WriteGraph(const graph::LabeledGraph& graph, const UploadOptions& options,
                const Sink<Request>& sink) {
  const auto zones = [](Request& request) { return request.mutable_zones()->mutable_vertices(); };
  if (WriteHeader(graph, options, sink) && WriteFiles(graph.origins, sink) &&
      WriteVertices(graph.ids, sink) && WriteEdges(graph, sink) &&
      WriteNumbers(graph.zones, zones, sink)) {
    WriteKeptInput(graph.kept, sink);
  }
}

graph::FrozenGraph ReadGraphBody(const v1::GraphHeader& header, const Source<Request>& source,
                                 const std::filesystem::path& folder) {
  GraphReceiver receiver(header, folder);
  for (Request request; source(request);) receiver.Take(request);
  return std::move(receiver).Finish();
}

}  // namespace edgewise::protocol
