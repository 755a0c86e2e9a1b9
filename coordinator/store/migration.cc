#include "coordinator/store/migration.h"

#include <cmath>
#include <map>
#include <utility>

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
      const std::filesystem::path path = state.TablesPath(id, step);
      UnlessDamaged([&] {
        std::vector<double> values =
            ReadDoublesFile(std::filesystem::path(path).replace_extension(".result"));
        WriteTablesFile(path,
                        OneTable(OneColumn(Typed(std::move(values), job.steps(step).algorithm()))));
      });
    }
  }
  catalogue.Transact([&] {
    for (const auto& [id, request] : requests)
      catalogue.Run("UPDATE jobs SET request = ? WHERE id = ?", {request, Key(id)});
    catalogue.Run("PRAGMA user_version = 2");
  });
}

}  // namespace

void Migrate(StateLayout& state) {
  if (state.catalogue().Run("PRAGMA user_version").at(0).Number(0) == 1) FromFormat1(state);
}

}  // namespace edgewise::coordinator
