// A file is whole before a row names it, and is removed only after its row is. So whenever the
// process dies, the worst that is left is a file too many, which the next start sweeps away.
#include "coordinator/store/state_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cstdlib>
#include <mutex>

#include "common/digest.h"
#include "common/text.h"
#include "coordinator/store/migration.h"
#include "coordinator/store/state_layout.h"
#include "coordinator/store/state_reader.h"
#include "coordinator/store/stored_graph.h"
#include "coordinator/store/stored_rows.h"

namespace edgewise::coordinator {
namespace {

namespace fs = std::filesystem;

class StateFolder final : public Archive {
 public:
  StateFolder(const fs::path& path, DiskLimit limit, bool is_durable)
      : is_durable_(is_durable), limit_(limit), state_(path) {
    if (!is_durable) Run("PRAGMA synchronous = OFF");
    Migrate(state_);
  }
  StateFolder(const StateFolder&) = delete;
  StateFolder& operator=(const StateFolder&) = delete;
  ~StateFolder() override {
    std::error_code ignored;
    if (!is_durable_) fs::remove_all(scratch_folder().parent_path(), ignored);
  }

  bool is_durable() const override { return is_durable_; }
  bool holds_jobs() const override { return true; }
  fs::path scratch_folder() const override { return state_.data_folder(); }

  Contents Read() override {
    const std::scoped_lock lock(mutex_);
    Contents contents = ReadState(state_, graphs_);
    for (const std::string& line : state_.Sweep(contents.last_graph, contents.last_job))
      contents.faults.push_back(line);
    if (!limit_) limit_ = (fs::space(scratch_folder()).available + ledger().total()) / 2;
    return contents;
  }

  bool IsOverItsLimit() override {
    const std::scoped_lock lock(mutex_);
    const char* const in_catalogue =
        "SELECT (page_count - freelist_count) * page_size "
        "FROM pragma_page_count, pragma_freelist_count, pragma_page_size";
    return ledger().total() + Run(in_catalogue).at(0).Number(0) > *limit_;
  }

  void CheckRoomFor(std::uint64_t bytes) override {
    if (bytes > *limit_) RefuseGraph(bytes, 0);
  }

  GraphRecord::Opener WriteGraph(GraphId id, const std::string& name,
                                 GraphContent content) override {
    const graph::FrozenGraph& graph = content.graph;
    content.digest = graph.Digest();
    const GraphId file = Reserve(id,
                                 DigestOf(content.digest, graph.files, graph.lines,
                                          graph.merged_repeat, graph.zones, graph.kept),
                                 graph.bytes());

    if (const fs::path path = state_.GraphPath(file); file == id || !IsSound(path)) {
      WriteGraphFile(path, content);
      ledger().Note(path);
    }
    if (content.lineage) {
      WriteLineageFile(state_.LineagePath(id), *content.lineage);
      ledger().Note(state_.LineagePath(id));
    }
    return OpenerOf(state_, id, file, name, /*is_sound=*/true);
  }

  void AddGraph(const std::shared_ptr<const GraphRecord>& graph) override {
    Change([&] {
      const auto& [file, digest] = arriving_.at(graph->id);
      const std::vector<Database::Row> replaced =
          Run("UPDATE graphs SET name = NULL WHERE name = ? RETURNING id", {graph->info.name});
      Run("INSERT INTO graphs VALUES (?, ?, ?, ?, ?)",
          {Key(graph->id), graph->info.name, BlobOf(graph->info), Key(file), digest});
      Run("UPDATE last SET graph = max(graph, ?)", {Key(graph->id)});
      for (const Database::Row& row : replaced) RemoveIfUnused(static_cast<GraphId>(row.Number(0)));
    });
    const std::scoped_lock lock(mutex_);
    graphs_[graph->id] = graph;
    arriving_.erase(graph->id);
  }

  void DropGraph(GraphId graph) override {
    Change([&] {
      if (const auto refused = arriving_.extract(graph)) RemoveFiles(graph, refused.mapped().file);
      Run("UPDATE graphs SET name = NULL WHERE id = ?", {Key(graph)});
      RemoveIfUnused(graph);
    });
  }

  void AddJob(const JobRecord& job) override {
    Change([&] {
      Run("INSERT INTO jobs VALUES (?, ?, ?, NULL, NULL)",
          {Key(job.id), job.request_id, RequestBlobOf(job)});
      for (std::int64_t index = 0; const auto& graph : job.work->bound.Graphs())
        Run("INSERT INTO steps VALUES (?, ?, ?)", {Key(job.id), index++, Key(graph->id)});
      Run("UPDATE last SET job = ?", {Key(job.id)});
    });
  }

  // A job has its `work` in the catalogue for as long as another could inherit something from it.
  void WriteStep(JobId job, const JobWork& work, std::uint32_t step) override {
    const JobFiles files = state_.FilesOf(job);
    ledger().Note(files.Write(work, step));
    const std::string key = work.key.empty() ? work.bound.WorkKey() : work.key;

    const std::scoped_lock lock(mutex_);
    const std::vector<Database::Row> rows = Run("SELECT work FROM jobs WHERE id = ?", {Key(job)});
    if (rows.empty()) Erase(files.Tables(step));
    if (rows.empty() || exists(files.Tables(step))) Erase(files.Checkpoint(step));
    if (!rows.empty() && rows[0].Text(0).empty() && !work.is_complete())
      Run("UPDATE jobs SET work = ? WHERE id = ?", {key, Key(job)});
  }

  JobWork ReadJob(JobId job) override {
    std::unique_lock lock(mutex_);
    JobWork work = ReadAsked(state_, graphs_, job);
    JobRecord stored;
    const std::string end = Run("SELECT end FROM jobs WHERE id = ?", {Key(job)}).at(0).Text(0);
    lock.unlock();
    if (!end.empty()) ReadEnd(end, stored);
    state_.FilesOf(job).ReadInto(work, stored.is_done());
    return work;
  }

  void Inherit(JobWork& fresh) override {
    fresh.key = fresh.bound.WorkKey();
    std::unique_lock lock(mutex_);
    const std::vector<Database::Row> earlier =
        Run("SELECT id FROM jobs WHERE work = ? ORDER BY id DESC LIMIT 1", {fresh.key});
    lock.unlock();
    if (!earlier.empty())
      state_.FilesOf(static_cast<JobId>(earlier[0].Number(0))).ReadInto(fresh, /*is_done=*/false);
  }

  // Once some job has done the work, a later one that asks for it again is meant to start anew.
  void EndJob(const JobRecord& job) override {
    Change([&] {
      Run("UPDATE jobs SET end = ? WHERE id = ?", {EndBlobOf(job), Key(job.id)});
      if (!job.is_done()) return;
      Run("UPDATE jobs SET work = NULL WHERE id = ? OR work = ?", {Key(job.id), job.work->key});
    });
  }

  void ReviveJob(JobId job) override {
    Change([&] { Run("UPDATE jobs SET end = NULL WHERE id = ?", {Key(job)}); });
  }

  void RemoveJobs(std::span<const JobId> jobs) override {
    Change([&] {
      for (const JobId job : jobs) {
        Run("DELETE FROM jobs WHERE id = ?", {Key(job)});
        const JobFiles files = state_.FilesOf(job);
        for (const Database::Row& row :
             Run("DELETE FROM steps WHERE job = ? RETURNING step, graph", {Key(job)})) {
          unwanted_.push_back(files.Checkpoint(row.Number(0)));
          unwanted_.push_back(files.Tables(row.Number(0)));
          RemoveIfUnused(static_cast<GraphId>(row.Number(1)));
        }
      }
    });
  }

  void NoteEpoch(Epoch epoch) override {
    Change([&] { Run("UPDATE last SET epoch = ?", {Key(epoch)}); });
  }

 private:
  // A graph between being written and being added. Its file must not go meanwhile.
  struct Arrival {
    GraphId file{};
    std::string digest;
  };

  static bool IsSound(const fs::path& graph) {
    try {
      ReadGraphFile(graph);
      return true;
    } catch (const Error&) {
      return false;
    }
  }

  Ledger& ledger() const { return *state_.ledger(); }

  std::vector<Database::Row> Run(const char* sql,
                                 const std::vector<Database::Value>& parameters = {}) {
    return state_.catalogue().Run(sql, parameters);
  }

  void Change(const std::function<void()>& change) {
    const std::scoped_lock lock(mutex_);
    unwanted_.clear();
    removed_.clear();
    state_.catalogue().Transact(change);
    for (const fs::path& path : unwanted_) Erase(path);
    for (const GraphId graph : removed_) graphs_.erase(graph);
  }

  void Erase(const fs::path& path) const {
    if (std::error_code ignored; fs::remove(path, ignored)) ledger().Note(path);
  }

  // Returns the file that the graph is to have: that of an equal one, or else its own.
  GraphId Reserve(GraphId id, const std::string& digest, std::uint64_t bytes) {
    const std::scoped_lock lock(mutex_);
    GraphId file = id;
    for (const Database::Row& row :
         Run("SELECT file FROM graphs WHERE digest = ? LIMIT 1", {digest}))
      file = static_cast<GraphId>(row.Number(0));
    for (const auto& [other, arrival] : arriving_) {
      if (arrival.digest == digest) file = arrival.file;
    }

    if (file == id && ledger().total() + bytes > *limit_) {
      const char* const needed =
          "SELECT DISTINCT file FROM graphs WHERE name IS NOT NULL OR id IN "
          "(SELECT graph FROM steps JOIN jobs ON jobs.id = job WHERE end IS NULL)";
      std::uint64_t held = 0;
      for (const Database::Row& row : Run(needed))
        held += ledger().BytesOf(state_.GraphPath(static_cast<GraphId>(row.Number(0))));
      if (held + bytes > *limit_) RefuseGraph(bytes, held);
    }
    arriving_[id] = {file, digest};
    return file;
  }

  [[noreturn]] void RefuseGraph(std::uint64_t bytes, std::uint64_t held) const {
    Fail(ErrorCode::kResourceExhausted,
         "the graph needs {} on the coordinator's disk, whose --disk-limit is {}{}",
         ByteSize(bytes), ByteSize(*limit_),
         held > 0 ? fmt::format("; other graphs have {} of that, so drop some", ByteSize(held))
                  : "");
  }

  void RemoveIfUnused(GraphId graph) {
    const char* const removal =
        "DELETE FROM graphs WHERE id = ?1 AND name IS NULL AND "
        "NOT EXISTS (SELECT 1 FROM steps WHERE graph = ?1) RETURNING file";
    for (const Database::Row& row : Run(removal, {Key(graph)}))
      RemoveFiles(graph, static_cast<GraphId>(row.Number(0)));
  }

  void RemoveFiles(GraphId graph, GraphId file) {
    removed_.push_back(graph);
    unwanted_.push_back(state_.LineagePath(graph));
    const auto has_it = [&](const auto& entry) { return entry.second.file == file; };
    if (std::ranges::none_of(arriving_, has_it) &&
        Run("SELECT 1 FROM graphs WHERE file = ? LIMIT 1", {Key(file)}).empty())
      unwanted_.push_back(state_.GraphPath(file));
  }

  const bool is_durable_;
  DiskLimit limit_;   // Set once the folder is read.
  std::mutex mutex_;  // Over the catalogue, and what follows.
  StateLayout state_;
  GraphsById graphs_;
  std::map<GraphId, Arrival> arriving_;
  // What goes once the change in hand is committed.
  std::vector<fs::path> unwanted_;
  std::vector<GraphId> removed_;
};

constexpr std::string_view kTemporaryPrefix = "edgewise-no-state-";

// One has its catalogue only once it is locked.
void RemoveIfAbandoned(const fs::path& folder) {
  struct stat status{};
  std::error_code ignored;
  if (lstat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) ||
      status.st_uid != getuid() || !exists(folder / "catalogue.sqlite", ignored))
    return;
  const FileDescriptor lock(open((folder / "lock").c_str(), O_RDWR | O_CLOEXEC));
  if (lock && flock(lock.get(), LOCK_EX | LOCK_NB) == 0) fs::remove_all(folder, ignored);
}

}  // namespace

std::shared_ptr<Archive> OpenStateFolder(const fs::path& path, DiskLimit limit) {
  return std::make_shared<StateFolder>(path, limit, /*is_durable=*/true);
}

std::shared_ptr<Archive> OpenFreeStateFolder(const fs::path& path, DiskLimit limit) {
  for (int number = 1;; ++number) {
    try {
      return OpenStateFolder(number == 1 ? path : fs::path(path) += fmt::format(".{}", number),
                             limit);
    } catch (const FolderInUse&) {  // NOLINT(bugprone-empty-catch): the next one is tried
    }
  }
}

std::shared_ptr<Archive> OpenTemporaryStateFolder(DiskLimit limit) {
  const fs::path parent = fs::temp_directory_path();
  for (const fs::path& path : fs::directory_iterator(parent)) {
    if (path.filename().string().starts_with(kTemporaryPrefix)) RemoveIfAbandoned(path);
  }
  std::string pattern = parent / (std::string(kTemporaryPrefix) + "XXXXXX");
  if (mkdtemp(pattern.data()) == nullptr) FailWithErrno(errno, "cannot make a temporary folder");
  return std::make_shared<StateFolder>(pattern, limit, /*is_durable=*/false);
}

}  // namespace edgewise::coordinator
