// A file is whole before a row names it, and is removed only after its row is. So whenever the
// process dies, the worst that is left is a file too many, which the next start sweeps away.
#include "coordinator/store/state_folder.h"

#include <mutex>

#include "coordinator/store/migration.h"
#include "coordinator/store/state_reader.h"
#include "coordinator/store/stored_files.h"
#include "coordinator/store/stored_rows.h"

namespace edgewise::coordinator {
namespace {

namespace fs = std::filesystem;

class StateFolder final : public Archive {
 public:
  explicit StateFolder(const fs::path& path) : state_(path) { Migrate(state_); }

  bool is_durable() const override { return true; }

  Contents Read() override {
    const std::scoped_lock lock(mutex_);
    Contents contents = ReadState(state_);
    for (const std::string& line : state_.Sweep(contents.last_graph, contents.last_job))
      contents.faults.push_back(line);
    return contents;
  }

  void WriteGraph(const GraphRecord& graph) override {
    WriteGraphFile(state_.GraphPath(graph.id), *graph.graph);
    if (graph.lineage) WriteLineageFile(state_.LineagePath(graph.id), *graph.lineage);
  }

  void WriteCheckpoint(JobId job, std::uint32_t index, const BoundStep& step,
                       const StepCourse& course) override {
    WriteCheckpointFile(state_.CheckpointPath(job, index), step, course);
  }

  void WriteResult(JobId job, std::uint32_t step, const Tables& tables) override {
    WriteTablesFile(state_.TablesPath(job, step), tables);
  }

  void AddGraph(const GraphRecord& graph) override {
    Change([&] {
      for (const Database::Row& row :
           Run("UPDATE graphs SET name = NULL WHERE name = ? RETURNING id", {graph.info.name})) {
        RemoveIfUnused(static_cast<GraphId>(row.Number(0)));
      }
      Run("INSERT INTO graphs VALUES (?, ?, ?)",
          {Key(graph.id), graph.info.name, BlobOf(graph.info)});
      Run("UPDATE last SET graph = max(graph, ?)", {Key(graph.id)});
    });
  }

  void DropGraph(GraphId graph) override {
    Change([&] {
      Run("UPDATE graphs SET name = NULL WHERE id = ?", {Key(graph)});
      RemoveIfUnused(graph);
    });
  }

  void AddJob(const JobRecord& job) override {
    Change([&] {
      Run("INSERT INTO jobs VALUES (?, ?, ?, NULL)",
          {Key(job.id), job.request_id, RequestBlobOf(job)});
      for (std::int64_t index = 0; const auto& graph : job.bound.Graphs())
        Run("INSERT INTO steps VALUES (?, ?, ?)", {Key(job.id), index++, Key(graph->id)});
      Run("UPDATE last SET job = ?", {Key(job.id)});
    });
  }

  void EndJob(const JobRecord& job) override {
    Change([&] {
      Run("UPDATE jobs SET end = ? WHERE id = ?", {EndBlobOf(job), Key(job.id)});
      if (job.final_status->state != JobState::kDone) return RemoveSteps(job.id);
      for (std::size_t step = 0; step < job.bound.steps.size(); ++step)
        unwanted_.push_back(state_.CheckpointPath(job.id, step));
    });
  }

  void RemoveJob(JobId job) override {
    Change([&] {
      Run("DELETE FROM jobs WHERE id = ?", {Key(job)});
      RemoveSteps(job);
    });
  }

  void NoteEpoch(Epoch epoch) override {
    Change([&] { Run("UPDATE last SET epoch = ?", {Key(epoch)}); });
  }

 private:
  std::vector<Database::Row> Run(const char* sql, const std::vector<Database::Value>& parameters) {
    return state_.catalogue().Run(sql, parameters);
  }

  void Change(const std::function<void()>& change) {
    const std::scoped_lock lock(mutex_);
    unwanted_.clear();
    state_.catalogue().Transact(change);
    std::error_code ignored;
    for (const fs::path& path : unwanted_) fs::remove(path, ignored);
  }

  void RemoveSteps(JobId job) {
    for (const Database::Row& row :
         Run("DELETE FROM steps WHERE job = ? RETURNING step, graph", {Key(job)})) {
      unwanted_.push_back(state_.CheckpointPath(job, row.Number(0)));
      unwanted_.push_back(state_.TablesPath(job, row.Number(0)));
      RemoveIfUnused(static_cast<GraphId>(row.Number(1)));
    }
  }

  void RemoveIfUnused(GraphId graph) {
    const char* const uses =
        "SELECT 1 FROM steps WHERE graph = ?1 UNION ALL "
        "SELECT 1 FROM graphs WHERE id = ?1 AND name IS NOT NULL LIMIT 1";
    if (!Run(uses, {Key(graph)}).empty()) return;
    Run("DELETE FROM graphs WHERE id = ?", {Key(graph)});
    unwanted_.push_back(state_.GraphPath(graph));
    unwanted_.push_back(state_.LineagePath(graph));
  }

  std::mutex mutex_;  // Over the catalogue, and what follows.
  StateLayout state_;
  std::vector<fs::path> unwanted_;  // The files that go once the change in hand is committed.
};

}  // namespace

std::shared_ptr<Archive> OpenStateFolder(const std::string& path) {
  return std::make_shared<StateFolder>(path);
}

}  // namespace edgewise::coordinator
