#include "coordinator/store/stored_files.h"

#include <cstring>
#include <ranges>

#include "common/errors.h"
#include "common/match.h"
#include "coordinator/store/record_file.h"
#include "coordinator/store/stored_rows.h"
#include "edgewise/internal/stored.pb.h"
#include "protocol/graph_codec.h"
#include "protocol/table_codec.h"

namespace edgewise::coordinator {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kRecordBytes = 1 << 20;

constexpr std::size_t kAllThatIsLeft = ~std::size_t{0};

// An array begins a record of its own.
void WriteArray(RecordWriter& file, const auto& values) {
  const std::string_view bytes(reinterpret_cast<const char*>(values.data()),
                               std::span(values).size_bytes());
  for (std::size_t at = 0; at < bytes.size(); at += kRecordBytes)
    file.Write(bytes.substr(at, kRecordBytes));
}

template <typename Array>
void ReadArray(RecordReader& file, std::size_t count, Array& values) {
  constexpr std::size_t kItemBytes = sizeof(typename Array::value_type);
  values.clear();
  for (std::string record; values.size() < count && file.Read(record);) {
    if (record.size() % kItemBytes != 0) file.FailForDamage("a record ends inside a number");
    const std::size_t first = values.size();
    values.resize(first + record.size() / kItemBytes);
    std::memcpy(&values[first], record.data(), record.size());
  }
  if (count != kAllThatIsLeft && values.size() != count)
    file.FailForDamage("an array is not as long as it should be");
}

void ExpectEnd(RecordReader& file) {
  if (std::string record; file.Read(record)) file.FailForDamage("it goes on after its end");
}

stored::Selection SizesOf(const graph::Selection& selection) {
  stored::Selection sizes;
  sizes.set_vertices(selection.vertices.size());
  sizes.set_edges(selection.edges.size());
  return sizes;
}

void WriteSelection(RecordWriter& file, const graph::Selection& selection) {
  WriteArray(file, selection.vertices);
  WriteArray(file, selection.edges);
}

graph::Selection ReadSelection(RecordReader& file, const stored::Selection& sizes) {
  graph::Selection selection;
  ReadArray(file, sizes.vertices(), selection.vertices);
  ReadArray(file, sizes.edges(), selection.edges);
  return selection;
}

bool ReadMessage(RecordReader& file, google::protobuf::Message& message) {
  std::string record;
  if (!file.Read(record)) return false;
  if (!message.ParseFromString(record)) file.FailForDamage("a record makes no sense");
  return true;
}

template <typename Header>
Header ReadHeader(RecordReader& file) {
  Header header;
  if (!ReadMessage(file, header)) file.FailForDamage("it is empty");
  return header;
}

void Describe(const algorithms::CallStack& stack, stored::Checkpoint& header) {
  header.set_stages_done(stack.stages_done);
  header.set_progress(stack.progress);
  for (const auto& [stage, state] : stack.calls) {
    stored::Call& call = *header.add_calls();
    call.set_algorithm(stage.algorithm);
    *call.mutable_settings() = EncodeSettings(stage.settings);
    call.set_progress(stage.progress);
    call.set_state_bytes(state.size());
    if (stage.subgraph) *call.mutable_subgraph() = SizesOf(*stage.subgraph);
  }
}

algorithms::CallStack ReadCalls(RecordReader& file, const stored::Checkpoint& header) {
  algorithms::CallStack stack{.stages_done = header.stages_done(), .progress = header.progress()};
  for (const stored::Call& call : header.calls()) {
    auto& [stage, state] = stack.calls.emplace_back();
    stage = {call.algorithm(), DecodeSettings(call.settings()), nullptr, call.progress()};
    ReadArray(file, call.state_bytes(), state);
    if (call.has_subgraph())
      stage.subgraph =
          std::make_shared<const graph::Selection>(ReadSelection(file, call.subgraph()));
  }
  return stack;
}

}  // namespace

void WriteGraphFile(const fs::path& path, const graph::LabeledGraph& graph) {
  RecordWriter file(path);
  protocol::WriteGraph(graph, {}, [&](const v1::UploadGraphRequest& part) {
    file.Write(part.SerializeAsString());
    return true;
  });
  file.Commit();
}

graph::LabeledGraph ReadGraphFile(const fs::path& path) {
  RecordReader file(path);
  const protocol::Source<v1::UploadGraphRequest> parts = [&](auto& part) {
    return ReadMessage(file, part);
  };
  try {
    return protocol::ReadGraphBody(protocol::ReadGraphHeader(parts), parts);
  } catch (const Error& error) {
    if (error.code() == ErrorCode::kDataLoss) throw;
    file.FailForDamage(error.what());
  }
}

void WriteLineageFile(const fs::path& path, const Lineage& lineage) {
  stored::Lineage header;
  header.set_root(Raw(lineage.root));
  *header.mutable_of_root() = SizesOf(lineage.of_root);
  RecordWriter file(path);
  file.Write(header.SerializeAsString());
  WriteSelection(file, lineage.of_root);
  file.Commit();
}

Lineage ReadLineageFile(const fs::path& path) {
  RecordReader file(path);
  const auto header = ReadHeader<stored::Lineage>(file);
  Lineage lineage{GraphId{header.root()}, ReadSelection(file, header.of_root())};
  ExpectEnd(file);
  return lineage;
}

void WriteCheckpointFile(const fs::path& path, const BoundStep& step, const StepCourse& course) {
  const algorithms::Checkpoint none;
  const auto& [subtotal, snapshot] = course.checkpoint ? *course.checkpoint : none;
  stored::Checkpoint header;
  header.set_plan(VersionOf(step, course));
  header.set_tasks(subtotal.tasks.data(), subtotal.tasks.size());
  header.set_snapshot(snapshot.shared.data(), snapshot.shared.size());
  header.set_snapshot_bytes(snapshot.by_vertex.size());
  if (course.calls) Describe(*course.calls, header);

  RecordWriter file(path);
  file.Write(header.SerializeAsString());
  for (int i = 0; i < header.calls_size(); ++i) {
    const auto& [stage, state] = course.calls->calls[i];
    WriteArray(file, state);
    if (stage.subgraph) WriteSelection(file, *stage.subgraph);
  }
  WriteArray(file, snapshot.by_vertex);
  WriteArray(file, subtotal.sums.values());
  file.Commit();
}

StepCourse ReadCheckpointFile(const fs::path& path, const BoundStep& step) {
  RecordReader file(path);
  const auto header = ReadHeader<stored::Checkpoint>(file);
  StepCourse course;
  if (header.calls_size() > 0)
    course.calls = std::make_shared<const algorithms::CallStack>(ReadCalls(file, header));
  if (const std::string plan = VersionOf(step, course); header.plan() != plan) {
    Fail(ErrorCode::kDataLoss, R"({} is of the plan "{}", and this release has "{}")",
         path.string(), header.plan(), plan);
  }
  const std::span<const std::byte> shared = std::as_bytes(std::span(header.snapshot()));
  algorithms::Snapshot snapshot{{shared.begin(), shared.end()}};
  ReadArray(file, header.snapshot_bytes(), snapshot.by_vertex);
  std::vector<algorithms::fixed_point::Value> sums;
  ReadArray(file, kAllThatIsLeft, sums);
  course.checkpoint = std::make_shared<const algorithms::Checkpoint>(
      algorithms::Checkpoint{{algorithms::TaskSet(header.tasks().begin(), header.tasks().end()),
                              algorithms::FixedSums(std::move(sums))},
                             std::move(snapshot)});
  return course;
}

void WriteTablesFile(const fs::path& path, const Tables& tables) {
  stored::Tables header;
  for (const Columns& columns : tables) {
    stored::Tables::Table& table = *header.add_tables();
    table.set_rows(columns.front().size());
    for (const TypedColumn& column : columns) {
      stored::Tables::Column& entry = *table.add_columns();
      entry.set_type(protocol::TypeOf(column));
      entry.set_nullable(column.nullable);
      if (const auto* const text = std::get_if<Strings>(&column.values))
        entry.set_text_bytes(text->bytes.size());
    }
  }
  RecordWriter file(path);
  file.Write(header.SerializeAsString());
  for (const TypedColumn& column : tables | std::views::join) {
    WriteArray(file, column.validity);
    Match(
        column.values, [&](const auto& numbers) { WriteArray(file, numbers); },
        [&](const Strings& text) {
          WriteArray(file, text.offsets);
          WriteArray(file, text.bytes);
        });
  }
  file.Commit();
}

Tables ReadTablesFile(const fs::path& path) {
  RecordReader file(path);
  const auto header = ReadHeader<stored::Tables>(file);
  Tables tables;
  for (const stored::Tables::Table& table : header.tables()) {
    Columns& columns = tables.emplace_back();
    for (const stored::Tables::Column& entry : table.columns()) {
      TypedColumn& column = columns.emplace_back(protocol::ColumnOfType(entry.type()));
      column.nullable = entry.nullable();
      if (column.nullable) ReadArray(file, (table.rows() + 7) / 8, column.validity);
      Match(
          column.values, [&](auto& numbers) { ReadArray(file, table.rows(), numbers); },
          [&](Strings& text) {
            ReadArray(file, table.rows() + 1, text.offsets);
            ReadArray(file, entry.text_bytes(), text.bytes);
          });
    }
  }
  ExpectEnd(file);
  return tables;
}

std::vector<double> ReadDoublesFile(const fs::path& path) {
  RecordReader file(path);
  std::vector<double> values;
  ReadArray(file, kAllThatIsLeft, values);
  return values;
}

}  // namespace edgewise::coordinator
