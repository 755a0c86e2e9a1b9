#include "coordinator/store/stored_files.h"

#include <array>
#include <ranges>

#include "common/errors.h"
#include "common/match.h"
#include "coordinator/store/record_file.h"
#include "coordinator/store/stored_rows.h"
#include "edgewise/internal/stored.pb.h"

namespace edgewise::coordinator {
namespace {

namespace fs = std::filesystem;

stored::Selection SizesOf(const graph::Selection& selection) {
  stored::Selection sizes;
  sizes.set_vertices(selection.vertices.size());
  sizes.set_edges(selection.edges.size());
  return sizes;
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
    state = file.ReadArray<std::byte>(call.state_bytes()).Copy();
    if (!call.has_subgraph()) continue;
    stage.subgraph = std::make_shared<const graph::Selection>(
        graph::Selection{file.ReadArray<VertexId>(call.subgraph().vertices()).Copy(),
                         file.ReadArray<EdgeId>(call.subgraph().edges()).Copy()});
  }
  return stack;
}

}  // namespace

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
  file.WriteItems(header.SerializeAsString());
  for (int i = 0; i < header.calls_size(); ++i) {
    const auto& [stage, state] = course.calls->calls[i];
    file.WriteItems(state);
    if (!stage.subgraph) continue;
    file.WriteItems(stage.subgraph->vertices);
    file.WriteItems(stage.subgraph->edges);
  }
  file.WriteItems(snapshot.by_vertex);
  file.WriteItems(subtotal.sums.values());
  file.Commit();
}

StepCourse ReadCheckpointFile(const fs::path& path, const BoundStep& step) {
  RecordReader file(path);
  stored::Checkpoint header;
  file.ReadMessage(header);
  StepCourse course;
  if (header.calls_size() > 0)
    course.calls = std::make_shared<const algorithms::CallStack>(ReadCalls(file, header));
  const std::string plan = VersionOf(step, course);
  course.is_on_first_plan = header.plan() != plan;
  if (header.plan() != VersionOf(step, course)) {
    Fail(ErrorCode::kDataLoss, R"({} is of the plan "{}", and this release has "{}")",
         path.string(), header.plan(), plan);
  }
  const std::span<const std::byte> shared = std::as_bytes(std::span(header.snapshot()));
  algorithms::Snapshot snapshot{{shared.begin(), shared.end()},
                                file.ReadArray<std::byte>(header.snapshot_bytes()).Copy()};
  std::vector sums = file.ReadArray<algorithms::fixed_point::Value>(std::nullopt).Copy();
  file.ExpectEnd();
  course.checkpoint = std::make_shared<const algorithms::Checkpoint>(
      algorithms::Checkpoint{{algorithms::TaskSet(header.tasks().begin(), header.tasks().end()),
                              algorithms::FixedSums(std::move(sums))},
                             std::move(snapshot)});
  return course;
}

void WriteTablesFile(const fs::path& path, const FrozenTables& tables) {
  constexpr std::array kTypes = {v1::COLUMN_TYPE_FLOAT64, v1::COLUMN_TYPE_INT64,
                                 v1::COLUMN_TYPE_LARGE_UTF8};
  stored::Tables header;
  for (const FrozenColumns& columns : tables) {
    stored::Tables::Table& table = *header.add_tables();
    table.set_rows(columns.front().size());
    for (const FrozenColumn& column : columns) {
      stored::Tables::Column& entry = *table.add_columns();
      entry.set_type(kTypes.at(column.values.index()));
      entry.set_nullable(column.nullable);
      if (const auto* const text = std::get_if<FrozenStrings>(&column.values))
        entry.set_text_bytes(text->bytes.size());
    }
  }

  RecordWriter file(path);
  file.WriteItems(header.SerializeAsString());
  for (const FrozenColumn& column : tables | std::views::join) {
    if (column.nullable) file.Write(column.validity);
    Match(
        column.values, [&](const auto& numbers) { file.Write(numbers); },
        [&](const FrozenStrings& text) {
          file.Write(text.offsets);
          file.Write(text.bytes);
        });
  }
  file.Commit();
}

FrozenTables ReadTablesFile(const fs::path& path) {
  RecordReader file(path);
  stored::Tables header;
  file.ReadMessage(header);
  FrozenTables tables;
  for (const stored::Tables::Table& table : header.tables()) {
    FrozenColumns& columns = tables.emplace_back();
    const std::uint64_t rows = table.rows();
    for (const stored::Tables::Column& entry : table.columns()) {
      FrozenColumn& column = columns.emplace_back(FrozenColumn{.nullable = entry.nullable()});
      if (column.nullable) column.validity = file.ReadArray<std::uint8_t>((rows + 7) / 8);
      if (entry.type() == v1::COLUMN_TYPE_FLOAT64) {
        column.values = file.ReadArray<double>(rows);
      } else if (entry.type() == v1::COLUMN_TYPE_INT64) {
        column.values = file.ReadArray<std::int64_t>(rows);
      } else {
        column.values = FrozenStrings{file.ReadArray<std::int64_t>(rows + 1),
                                      file.ReadArray<char>(entry.text_bytes())};
      }
    }
  }
  file.ExpectEnd();
  return tables;
}

fs::path JobFiles::Checkpoint(std::size_t step) const {
  return fs::path(prefix) += fmt::format("-{}.checkpoint", step);
}

fs::path JobFiles::Tables(std::size_t step) const {
  return Checkpoint(step).replace_extension(".tables");
}

fs::path JobFiles::Write(const JobWork& work, std::uint32_t step) const {
  if (const std::shared_ptr<const StepResult>& result = work.results[step]) {
    WriteTablesFile(Tables(step), result->tables);
    return Tables(step);
  }
  WriteCheckpointFile(Checkpoint(step), work.bound.steps[step], work.courses[step]);
  return Checkpoint(step);
}

void JobFiles::ReadInto(JobWork& work, bool is_done) const {
  const auto attempt = [&](const fs::path& path, bool is_due, const auto& read) {
    try {
      if (std::error_code missing; is_due || exists(path, missing)) read(path);
    } catch (const Error& error) {
      if (error.code() == ErrorCode::kResourceExhausted) throw;
      work.loss = fmt::format("{}; that is computed again", error.what());
    }
  };
  for (std::size_t i = 0; i < work.results.size(); ++i) {
    // Without the tables that chose its subgraph, a result has no rows to belong to.
    const BoundStep& step = work.bound.steps[i];
    if (step.subgraph && !step.subgraph->CanSelect(work.results)) continue;
    step.Select(work.results);

    attempt(Tables(i), is_done, [&](const fs::path& path) {
      work.results[i] = step.ResultWith(ReadTablesFile(path), work.results);
    });
    if (work.results[i]) continue;
    attempt(Checkpoint(i), /*is_due=*/false,
            [&](const fs::path& path) { work.courses[i] = ReadCheckpointFile(path, step); });
  }
  work.bound.SelectSubgraphs(work.results);
}

}  // namespace edgewise::coordinator
