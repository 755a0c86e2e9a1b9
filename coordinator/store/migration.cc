#include "coordinator/store/migration.h"

#include <cmath>
#include <map>
#include <utility>

#include "coordinator/store/record_file.h"
#include "coordinator/store/stored_files.h"
#include "coordinator/store/stored_rows.h"

namespace edgewise::coordinator {
namespace {

// In format 1 every result was a double for each row, and NaN stood for none.
TypedColumn Typed(std::vector<double> values, const std::string& algorithm) {
  if (algorithm != "bfs" && algorithm != "components" && algorithm != "label-propagation")
    return {std::move(values)};
  TypedColumn column{TypedColumn::Integers()};
  for (const double value : values) {
    std::get<TypedColumn::Integers>(column.values)
        .push_back(std::isnan(value) ? 0 : static_cast<std::int64_t>(value));
  }
  if (algorithm == "bfs")
    MarkRows(column, [&](std::size_t row) { return !std::isnan(values[row]); });
  return column;
}

void MoveTop(stored::Rows& rows) {
  if (rows.has_top()) rows.add_tops()->set_count(rows.top());
  rows.clear_top();
}

// Each subgraph was there for the sake of some step, and had that one's stored graph.
void UpgradeRequest(stored::Job& job) {
  std::map<std::string, std::uint64_t> graphs;
  for (const stored::Step& step : job.steps()) graphs[step.subgraph()] = step.graph();
  for (int i = job.subgraphs_size(); i-- > 0;) {
    stored::Subgraph& subgraph = *job.mutable_subgraphs(i);
    subgraph.set_graph(graphs[subgraph.parent()] = graphs[subgraph.name()]);
    if (subgraph.has_by_score()) MoveTop(*subgraph.mutable_by_score());
  }
  for (stored::Output& output : *job.mutable_outputs()) MoveTop(*output.mutable_rows());
}

// What is damaged is passed over. Reading the folder then says so, as it would have before.
void UnlessDamaged(const auto& action) {
  try {
    action();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::kDataLoss) throw;
  }
}

void FromFormat1(StateLayout& state) {
  Database& catalogue = state.catalogue();
  std::map<JobId, std::string> requests;
  for (const Database::Row& row : catalogue.Run("SELECT id, request FROM jobs")) {
    const auto id = static_cast<JobId>(row.Number(0));
    stored::Job job;
    UnlessDamaged([&] {
      ReadBlob(row.Text(1), job);
      UpgradeRequest(job);
      requests[id] = BlobOf(job);
    });
    for (int step = 0; step < job.steps_size(); ++step) {
      const std::filesystem::path path = state.FilesOf(id).Tables(step);
      UnlessDamaged([&] {
        RecordReader file(std::filesystem::path(path).replace_extension(".result"));
        TypedColumn column =
            Typed(file.ReadArray<double>(std::nullopt).Copy(), job.steps(step).algorithm());
        file.ExpectEnd();
        WriteTablesFile(path, Freeze(OneTable(OneColumn(std::move(column)))));
      });
    }
  }
  catalogue.Transact([&] {
    for (const auto& [id, request] : requests)
      catalogue.Run("UPDATE jobs SET request = ? WHERE id = ?", {request, Key(id)});
    catalogue.Run("PRAGMA user_version = 2");
  });
}

void FromFormat2(Database& catalogue) {
  catalogue.Transact([&] {
    for (const char* sql : {
             "ALTER TABLE graphs ADD COLUMN file INTEGER",
             "ALTER TABLE graphs ADD COLUMN digest BLOB",
             "ALTER TABLE jobs ADD COLUMN work BLOB",
             "UPDATE graphs SET file = id",
             "CREATE INDEX graphs_by_file ON graphs (file)",
             "CREATE INDEX graphs_by_digest ON graphs (digest)",
             "CREATE INDEX jobs_by_work ON jobs (work) WHERE work IS NOT NULL",
             "PRAGMA user_version = 3",
         }) {
      catalogue.Run(sql);
    }
  });
}

}  // namespace

void Migrate(StateLayout& state) {
  const auto format = [&] { return state.catalogue().Run("PRAGMA user_version").at(0).Number(0); };
  if (format() == 1) FromFormat1(state);
  if (format() == 2) FromFormat2(state.catalogue());
  if (format() == 3) state.catalogue().Run("PRAGMA user_version = 4");  // It only adds.
}

}  // namespace edgewise::coordinator
