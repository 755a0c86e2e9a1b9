#include "coordinator/store/state_reader.h"

#include <map>

#include "common/errors.h"
#include "common/text.h"
#include "coordinator/store/stored_files.h"
#include "coordinator/store/stored_rows.h"

namespace edgewise::coordinator {
namespace {

class StateReader {
 public:
  explicit StateReader(StateLayout& state) : state_(state) {}

  Archive::Contents Read() {
    Database& catalogue = state_.catalogue();
    const std::vector<Database::Row> last = catalogue.Run("SELECT epoch, graph, job FROM last");
    if (last.size() != 1) catalogue.FailForDamage("it has lost its counters");
    contents_ = {static_cast<Epoch>(last[0].Number(0)), static_cast<GraphId>(last[0].Number(1)),
                 static_cast<JobId>(last[0].Number(2))};
    for (const Database::Row& row : catalogue.Run("SELECT id, name, info FROM graphs"))
      ReadGraph(row);
    for (const Database::Row& row : catalogue.Run("SELECT id, request_id, request, end FROM jobs"))
      contents_.jobs.push_back(ReadJob(row));
    return std::move(contents_);
  }

 private:
  void ReadGraph(const Database::Row& row) {
    const std::string name = row.Text(1);  // Empty once it was dropped.
    GraphRecord record{.id = static_cast<GraphId>(row.Number(0)), .info = {name}};
    try {
      record.info = ReadGraphInfo(row.Text(2));
      record.graph =
          std::make_shared<const graph::LabeledGraph>(ReadGraphFile(state_.GraphPath(record.id)));
      if (const std::filesystem::path path = state_.LineagePath(record.id); exists(path))
        record.lineage = ReadLineageFile(path);
    } catch (const Error& error) {
      record.damage = fmt::format(
          "the graph {} is lost, since {}; put back a copy and restart, or load it again with "
          "--replace",
          Quoted(record.info.name), error.what());
      contents_.faults.push_back(record.damage);
    }
    const auto shared = std::make_shared<const GraphRecord>(std::move(record));
    graphs_[shared->id] = shared;
    if (!name.empty()) contents_.graphs.push_back(shared);
  }

  std::shared_ptr<const GraphRecord> FindGraph(GraphId id) const {
    if (!graphs_.contains(id)) Fail(ErrorCode::kDataLoss, "its graph is not in the catalogue");
    if (!graphs_.at(id)->damage.empty()) throw Error(ErrorCode::kDataLoss, graphs_.at(id)->damage);
    return graphs_.at(id);
  }

  JobRecord ReadJob(const Database::Row& row) {
    JobRecord job{.id = static_cast<JobId>(row.Number(0)), .request_id = row.Text(1)};
    try {
      if (!row.Text(3).empty()) ReadEnd(row.Text(3), job);
      ReadRequest(row.Text(2), [this](GraphId id) { return FindGraph(id); }, job);
      job.courses.resize(job.bound.steps.size());
      job.results.resize(job.bound.steps.size());
      for (std::size_t step = 0; step < job.bound.steps.size(); ++step) ReadStep(job, step);
      job.bound.SelectSubgraphs(job.results);
    } catch (const Error& error) {
      const Error loss(ErrorCode::kDataLoss,
                       fmt::format("job {} cannot be read: {}", ToString(job.id), error.what()));
      contents_.faults.emplace_back(loss.what());
      if (!job.final_status) job.ended = WallClock::now();
      job.final_status = {.state = JobState::kFailed, .error = loss};
      job.bound = {.outputs = std::move(job.bound.outputs)};
    }
    return job;
  }

  // Whatever of this is lost can be computed again, to the same bytes.
  void ReadStep(JobRecord& job, std::size_t index) {
    const BoundStep& step = job.bound.steps[index];
    const auto attempt = [&](const std::filesystem::path& path, bool is_due, const auto& read) {
      try {
        if (is_due || exists(path)) read(path);
      } catch (const Error& error) {
        job.loss = fmt::format("{}; job {} computes that again", error.what(), ToString(job.id));
        contents_.faults.push_back(job.loss);
        job.final_status.reset();
      }
    };
    // Without the tables that chose its subgraph, a result has no rows to belong to.
    if (step.subgraph && !step.subgraph->CanSelect(job.results)) return;
    step.Select(job.results);
    attempt(state_.TablesPath(job.id, index), job.final_status.has_value(), [&](const auto& path) {
      job.results[index] = step.ResultWith(ReadTablesFile(path), job.results);
    });
    if (job.results[index]) return;
    attempt(state_.CheckpointPath(job.id, index), /*is_due=*/false,
            [&](const auto& path) { job.courses[index] = ReadCheckpointFile(path, step); });
  }

  StateLayout& state_;
  std::map<GraphId, std::shared_ptr<const GraphRecord>> graphs_;
  Archive::Contents contents_;
};

}  // namespace

Archive::Contents ReadState(StateLayout& state) { return StateReader(state).Read(); }

}  // namespace edgewise::coordinator
