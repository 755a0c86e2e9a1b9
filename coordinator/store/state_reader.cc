#include "coordinator/store/state_reader.h"

#include <mutex>

#include "common/errors.h"
#include "common/text.h"
#include "coordinator/store/stored_graph.h"
#include "coordinator/store/stored_rows.h"

namespace edgewise::coordinator {
namespace {

namespace fs = std::filesystem;

class GraphFiles {
 public:
  GraphFiles(const StateLayout& state, GraphId id, GraphId file, std::string name, bool is_sound)
      : graph_(state.GraphPath(file)),
        lineage_(state.LineagePath(id)),
        name_(std::move(name)),
        ledger_(state.ledger()) {
    if (is_sound) sound_since_ = Written();
  }

  std::shared_ptr<const GraphContent> Open() {
    const std::scoped_lock lock(mutex_);
    try {
      const bool checks_sums = sound_since_ != Written();
      GraphContent content = ReadGraphFile(graph_, checks_sums);
      if (content.digest.empty()) Upgrade(content);
      if (exists(lineage_)) content.lineage = ReadLineageFile(lineage_, checks_sums);
      sound_since_ = Written();
      return std::make_shared<const GraphContent>(std::move(content));
    } catch (const Error& error) {
      if (error.code() != ErrorCode::kDataLoss) throw;
      Fail(error.code(),
           "the graph {} is lost, since {}; put back a copy, or load it again with --replace",
           Quoted(name_), error.what());
    }
  }

 private:
  fs::file_time_type Written() const {
    std::error_code missing;
    return fs::last_write_time(graph_, missing);
  }

  // So that it need not be unpacked the next time.
  void Upgrade(GraphContent& content) {
    content.digest = content.graph.Digest();
    try {
      WriteGraphFile(graph_, content);
      ledger_->Note(graph_);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): without room, the old file serves
    }
  }

  const fs::path graph_;
  const fs::path lineage_;
  const std::string name_;
  const std::shared_ptr<Ledger> ledger_;
  std::mutex mutex_;
  std::optional<fs::file_time_type> sound_since_;
};

class StateReader {
 public:
  StateReader(StateLayout& state, GraphsById& graphs) : state_(state), graphs_(graphs) {}

  Archive::Contents Read() {
    Database& catalogue = state_.catalogue();
    const std::vector<Database::Row> last = catalogue.Run("SELECT epoch, graph, job FROM last");
    if (last.size() != 1) catalogue.FailForDamage("it has lost its counters");
    contents_ = {static_cast<Epoch>(last[0].Number(0)), static_cast<GraphId>(last[0].Number(1)),
                 static_cast<JobId>(last[0].Number(2))};

    for (const Database::Row& row : catalogue.Run("SELECT id, name, info, file FROM graphs"))
      ReadGraph(row);
    for (const Database::Row& row : catalogue.Run("SELECT id, request_id, end FROM jobs"))
      contents_.jobs.push_back(ReadJob(row));
    return std::move(contents_);
  }

 private:
  void ReadGraph(const Database::Row& row) {
    const auto id = static_cast<GraphId>(row.Number(0));
    const std::string name = row.Text(1);  // Empty once it was dropped.
    try {
      const GraphInfo info = ReadGraphInfo(row.Text(2));
      graphs_[id] = std::make_shared<const GraphRecord>(
          id, info, OpenerOf(state_, id, static_cast<GraphId>(row.Number(3)), info.name));
    } catch (const Error& error) {
      const std::string& loss = contents_.faults.emplace_back(
          fmt::format("the graph {} is lost, since {}; load it again with --replace", Quoted(name),
                      error.what()));
      graphs_[id] = std::make_shared<const GraphRecord>(
          id, GraphInfo{name}, [loss]() -> std::shared_ptr<const GraphContent> {
            throw Error(ErrorCode::kDataLoss, loss);
          });
    }
    if (!name.empty()) contents_.graphs.push_back(graphs_[id]);
  }

  JobRecord ReadJob(const Database::Row& row) {
    JobRecord job{.id = static_cast<JobId>(row.Number(0)), .request_id = row.Text(1)};
    job.is_end_stored = !row.Text(2).empty();
    try {
      if (job.is_end_stored) ReadEnd(row.Text(2), job);
      if (job.status.description.empty()) ReadRest(job);
    } catch (const Error& error) {
      const Error loss(ErrorCode::kDataLoss,
                       fmt::format("job {} cannot be read: {}", ToString(job.id), error.what()));
      contents_.faults.emplace_back(loss.what());
      if (!job.has_ended()) job.ended = WallClock::now();
      job.status.state = JobState::kFailed;
      job.status.error = loss;
      job.work.reset();
    }
    job.status.id = ToString(job.id);
    return job;
  }

  // Of a job that is to go on, or whose end an earlier format has stored without its description.
  void ReadRest(JobRecord& job) {
    Database& catalogue = state_.catalogue();
    ReadSummary(catalogue.Run("SELECT request FROM jobs WHERE id = ?", {Key(job.id)}).at(0).Text(0),
                job.status);
    if (job.has_ended() && !job.is_done()) return;

    JobWork work = ReadAsked(state_, graphs_, job.id);
    if (job.is_done() && work.bound.subgraphs.empty()) return;
    state_.FilesOf(job.id).ReadInto(work, job.is_done());
    if (job.is_done()) {
      job.status.graphs = work.KnownGraphs();
      catalogue.Run("UPDATE jobs SET end = ? WHERE id = ?", {EndBlobOf(job), Key(job.id)});
      return;
    }
    if (!work.loss.empty()) contents_.faults.push_back(work.loss);
    work.is_from_before = true;
    job.work = std::make_unique<JobWork>(std::move(work));
  }

  StateLayout& state_;
  GraphsById& graphs_;
  Archive::Contents contents_;
};

}  // namespace

Archive::Contents ReadState(StateLayout& state, GraphsById& graphs) {
  return StateReader(state, graphs).Read();
}

GraphRecord::Opener OpenerOf(const StateLayout& state, GraphId id, GraphId file,
                             const std::string& name, bool is_sound) {
  return [files = std::make_shared<GraphFiles>(state, id, file, name, is_sound)] {
    return files->Open();
  };
}

JobWork ReadAsked(StateLayout& state, const GraphsById& graphs, JobId id) {
  const std::vector<Database::Row> rows = state.catalogue().Run(
      "SELECT request, work FROM jobs WHERE id = ?1 AND EXISTS (SELECT 1 FROM steps WHERE job = "
      "?1)",
      {Key(id)});
  if (rows.empty())
    Fail(ErrorCode::kDataLoss, "the graph of job {} was not kept; run it anew", ToString(id));
  JobWork work(ReadRequest(rows[0].Text(0), [&](GraphId graph) {
    if (!graphs.contains(graph)) Fail(ErrorCode::kDataLoss, "its graph is not in the catalogue");
    return graphs.at(graph);
  }));
  work.key = rows[0].Text(1);
  return work;
}

}  // namespace edgewise::coordinator
