#include "coordinator/store/stored_graph.h"

#include "common/match.h"
#include "coordinator/store/record_file.h"
#include "edgewise/internal/stored.pb.h"
#include "protocol/api_codec.h"
#include "protocol/graph_codec.h"

namespace edgewise::coordinator {
namespace {

graph::FrozenGraph ReadUpload(RecordReader& file, const std::filesystem::path& folder) {
  const protocol::Source<v1::UploadGraphRequest> parts = [&](auto& part) {
    return file.ReadMessage(part);
  };
  try {
    return protocol::ReadGraphBody(protocol::ReadHeader(parts), parts, folder);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kInvalidArgument) throw;
    file.FailForDamage(error.what());
  }
}

using StoredColumns = google::protobuf::RepeatedPtrField<stored::Graph::Column>;

std::vector<graph::KeptColumn> ReadKept(RecordReader& file, const StoredColumns& sizes,
                                        std::uint64_t cells) {
  std::vector<graph::KeptColumn> columns;
  for (const stored::Graph::Column& column : sizes) {
    columns.push_back(
        {column.name(),
         {file.ReadArray<std::int64_t>(cells + 1), file.ReadArray<char>(column.text_bytes())},
         column.arrow_type()});
  }
  return columns;
}

void ListKept(const std::vector<graph::KeptColumn>& columns, StoredColumns* sizes) {
  for (const auto& [name, cells, type] : columns) {
    stored::Graph::Column& column = *sizes->Add();
    column.set_name(name);
    column.set_arrow_type(type);
    column.set_text_bytes(cells.bytes.size());
  }
}

void WriteKept(RecordWriter& file, const std::vector<graph::KeptColumn>& columns) {
  for (const graph::KeptColumn& column : columns) {
    file.Write(column.cells.offsets);
    file.Write(column.cells.bytes);
  }
}

GraphContent ReadArrays(RecordReader& file) {
  stored::Graph sizes;
  file.ReadMessage(sizes);
  const GraphInfo info = protocol::Decode(sizes.header().graph());

  graph::FrozenGraph graph{.merged_repeat = sizes.header().merged_repeat()};
  for (const v1::InputFile& input : sizes.files())
    graph.files.push_back({input.name(), input.lines_before(), input.has_rows()});
  graph.ids = {file.ReadArray<std::int64_t>(info.vertices + 1),
               file.ReadArray<char>(sizes.id_bytes())};
  graph.topology = {static_cast<VertexId>(info.vertices), info.directed,
                    file.ReadArray<graph::Edge>(info.edges)};
  if (info.weights == WeightKind::kExact) {
    graph.topology.weights = graph::FrozenEdges::Exact{file.ReadArray<std::int64_t>(info.edges),
                                                       sizes.header().weight_exponent()};
  } else if (info.weights == WeightKind::kRounded) {
    graph.topology.weights = graph::FrozenEdges::Rounded{file.ReadArray<double>(info.edges)};
  }
  graph.lines = file.ReadArray<std::uint64_t>(sizes.lines());
  if (sizes.zones() > 0) graph.zones = file.ReadArray<VertexId>(sizes.zones());
  const std::uint64_t rows = sizes.header().input_rows();
  if (rows > 0) graph.kept.rows = file.ReadArray<graph::InputRow>(rows);
  graph.kept.of_rows = ReadKept(file, sizes.columns_of_rows(), rows);
  graph.kept.of_vertices = ReadKept(file, sizes.columns_of_vertices(), info.vertices);
  graph.kept.srid = sizes.header().srid();
  graph.kept.id_type = sizes.header().id_type();
  return {.graph = std::move(graph), .digest = sizes.digest()};
}

}  // namespace

void WriteGraphFile(const std::filesystem::path& path, const GraphContent& content) {
  const graph::FrozenGraph& graph = content.graph;
  stored::Graph sizes;
  v1::GraphHeader& header = *sizes.mutable_header();
  *header.mutable_graph() = protocol::Encode(graph.Info());
  header.set_merged_repeat(graph.merged_repeat);
  if (const auto* const exact = std::get_if<graph::FrozenEdges::Exact>(&graph.topology.weights))
    header.set_weight_exponent(exact->exponent);
  for (const auto& [name, lines_before, has_rows] : graph.files) {
    v1::InputFile& input = *sizes.add_files();
    input.set_name(name);
    input.set_lines_before(lines_before);
    input.set_has_rows(has_rows);
  }
  sizes.set_id_bytes(graph.ids.bytes.size());
  sizes.set_lines(graph.lines.size());
  sizes.set_digest(content.digest);
  sizes.set_zones(graph.zones.size());
  header.set_input_rows(static_cast<std::uint32_t>(graph.kept.rows.size()));
  header.set_srid(graph.kept.srid);
  header.set_id_type(graph.kept.id_type);
  ListKept(graph.kept.of_rows, sizes.mutable_columns_of_rows());
  ListKept(graph.kept.of_vertices, sizes.mutable_columns_of_vertices());

  RecordWriter file(path);
  file.WriteItems(sizes.SerializeAsString());
  file.Write(graph.ids.offsets);
  file.Write(graph.ids.bytes);
  file.Write(graph.topology.edges);
  Match(
      graph.topology.weights, [](std::monostate) {},
      [&](const auto& weights) { file.Write(weights.values); });
  file.Write(graph.lines);
  if (!graph.zones.empty()) file.Write(graph.zones);
  if (!graph.kept.rows.empty()) file.Write(graph.kept.rows);
  WriteKept(file, graph.kept.of_rows);
  WriteKept(file, graph.kept.of_vertices);
  file.Commit();
}

GraphContent ReadGraphFile(const std::filesystem::path& path, bool checks_sums) {
  RecordReader file(path, checks_sums);
  GraphContent content =
      file.is_cut_up() ? GraphContent{ReadUpload(file, path.parent_path())} : ReadArrays(file);
  file.ExpectEnd();
  return content;
}

void WriteLineageFile(const std::filesystem::path& path, const Lineage& lineage) {
  stored::Lineage header;
  header.set_root(Raw(lineage.root));
  header.mutable_of_root()->set_vertices(lineage.vertices.size());
  header.mutable_of_root()->set_edges(lineage.edges.size());

  RecordWriter file(path);
  file.WriteItems(header.SerializeAsString());
  file.Write(lineage.vertices);
  file.Write(lineage.edges);
  file.Commit();
}

Lineage ReadLineageFile(const std::filesystem::path& path, bool checks_sums) {
  RecordReader file(path, checks_sums);
  stored::Lineage header;
  file.ReadMessage(header);
  Lineage lineage{GraphId{header.root()}, file.ReadArray<VertexId>(header.of_root().vertices()),
                  file.ReadArray<EdgeId>(header.of_root().edges())};
  file.ExpectEnd();
  return lineage;
}

}  // namespace edgewise::coordinator
