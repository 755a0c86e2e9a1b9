#include "coordinator/store/state_layout.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <set>
#include <utility>

#include "common/errors.h"
#include "common/machine.h"
#include "coordinator/store/record_file.h"

namespace edgewise::coordinator {
namespace {

namespace fs = std::filesystem;

constexpr const char* kCatalogue = "catalogue.sqlite";
constexpr const char* kData = "data";
constexpr std::int64_t kApplicationId = 0x65646777;  // "edgw"

bool HasData(const fs::path& folder) {
  std::error_code missing;
  return fs::directory_iterator(folder / kData, missing) != fs::directory_iterator();
}

// The lock goes with the process, however that ends.
FileDescriptor Lock(const fs::path& folder) {
  std::error_code error;
  try {
    MakePrivateFolder(folder);
  } catch (const Error& cause) {
    Fail(cause.code(), "{}; choose another --state-dir, or pass --no-state", cause.what());
  }
  FileDescriptor lock(open((folder / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!lock) FailWithErrno(errno, "cannot keep state in " + folder.string());
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) FailWithErrno(errno, "cannot lock " + folder.string());
    throw FolderInUse(
        ErrorCode::kUnavailable,
        folder.string() +
            " is in use by another coordinator; stop that one, or choose another --state-dir");
  }
  if (HasData(folder) && (fs::file_size(folder / kCatalogue, error) == 0 || error)) {
    Fail(ErrorCode::kDataLoss,
         "{} has data, but its {} is missing or empty; put back a copy of the folder, or choose "
         "another "
         "--state-dir",
         folder.string(), kCatalogue);
  }
  // Graphs are for those who may use the cluster, whoever else may enter the folder.
  const FileDescriptor catalogue(
      open((folder / kCatalogue).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!catalogue || (mkdir((folder / kData).c_str(), 0700) != 0 && errno != EEXIST))
    FailWithErrno(errno, "cannot keep state in " + folder.string());
  return lock;
}

}  // namespace

void Ledger::Note(const fs::path& path) {
  const std::scoped_lock lock(mutex_);
  std::error_code missing;
  const std::uint64_t size = fs::file_size(path, missing);
  if (const auto before = sizes_.extract(path.filename())) total_ -= before.mapped();
  if (!missing) total_ += sizes_[path.filename()] = size;
}

std::uint64_t Ledger::BytesOf(const fs::path& path) const {
  const std::scoped_lock lock(mutex_);
  const auto found = sizes_.find(path.filename());
  return found != sizes_.end() ? found->second : 0;
}

std::uint64_t Ledger::total() const {
  const std::scoped_lock lock(mutex_);
  return total_;
}

StateLayout::StateLayout(const fs::path& folder)
    : folder_(folder), lock_(Lock(folder)), catalogue_(folder / kCatalogue) {
  const auto ask = [this](const char* sql) { return catalogue_.Run(sql).at(0); };
  const std::int64_t version = ask("PRAGMA user_version").Number(0);
  const bool is_new =
      version == 0 && !HasData(folder) && ask("SELECT count(*) FROM sqlite_schema").Number(0) == 0;
  if (!is_new) {
    if (std::cmp_greater(version, kFormatVersion)) FailForLaterFormat(folder, version);
    if (version < 1 || ask("PRAGMA application_id").Number(0) != kApplicationId)
      catalogue_.FailForDamage("it is no catalogue of edgewise");
    if (ask("PRAGMA integrity_check").Text(0) != "ok")
      catalogue_.FailForDamage("it is not consistent");
  }
  // A journal that stays has its room, so a graph can be dropped when the disk is full. And unlike
  // a write-ahead log it works on network file systems.
  catalogue_.Run("PRAGMA journal_mode = PERSIST");
  if (is_new) CreateTables();
}

// Those of format 2. A new folder comes by the rest as an old one does, so the two cannot differ.
void StateLayout::CreateTables() {
  catalogue_.Transact([this] {
    for (const std::string& sql : {
             fmt::format("PRAGMA application_id = {}", kApplicationId),
             std::string("PRAGMA user_version = 2"),
             std::string("CREATE TABLE last (epoch INTEGER, graph INTEGER, job INTEGER)"),
             std::string("INSERT INTO last VALUES (0, 0, 0)"),
             std::string(
                 "CREATE TABLE graphs (id INTEGER PRIMARY KEY, name BLOB UNIQUE, info BLOB)"),
             std::string("CREATE TABLE jobs (id INTEGER PRIMARY KEY, request_id BLOB, request "
                         "BLOB, end BLOB)"),
             std::string("CREATE TABLE steps (job INTEGER, step INTEGER, graph INTEGER, PRIMARY "
                         "KEY (job, step))"),
             std::string("CREATE INDEX steps_by_graph ON steps (graph)"),
         }) {
      catalogue_.Run(sql);
    }
  });
}

fs::path StateLayout::data_folder() const { return folder_ / kData; }

fs::path StateLayout::GraphPath(GraphId file) const {
  return data_folder() / fmt::format("{}.graph", Raw(file));
}

fs::path StateLayout::LineagePath(GraphId graph) const {
  return GraphPath(graph).replace_extension(".lineage");
}

std::vector<std::string> StateLayout::Sweep(GraphId last_graph, JobId last_job) {
  std::set<fs::path> wanted;
  for (const Database::Row& row : catalogue_.Run("SELECT file, id FROM graphs")) {
    wanted.insert({GraphPath(static_cast<GraphId>(row.Number(0))),
                   LineagePath(static_cast<GraphId>(row.Number(1)))});
  }
  for (const Database::Row& row : catalogue_.Run("SELECT job, step FROM steps")) {
    const JobFiles files = FilesOf(static_cast<JobId>(row.Number(0)));
    wanted.insert({files.Checkpoint(row.Number(1)), files.Tables(row.Number(1))});
  }
  const std::set<fs::path> endings = {".graph",  ".lineage", ".checkpoint",
                                      ".tables", ".result",  ".part"};
  std::vector<std::string> lines;
  for (const fs::path& path : fs::directory_iterator(folder_ / kData)) {
    if (wanted.contains(path)) ledger_->Note(path);
    if (!endings.contains(path.extension()) || wanted.contains(path)) continue;
    const bool is_graph = path.extension() == ".graph" || path.extension() == ".lineage";
    const std::uint64_t id = std::strtoull(path.filename().c_str(), nullptr, is_graph ? 10 : 16);
    std::error_code ignored;
    if (id <= (is_graph ? Raw(last_graph) : Raw(last_job))) {
      fs::remove(path, ignored);
      continue;
    }
    const fs::path aside = folder_ / "unlisted";
    fs::create_directory(aside, folder_ / kData, ignored);
    fs::rename(path, aside / path.filename(), ignored);
    lines.push_back(fmt::format("the catalogue does not list {}, so it is now in {}",
                                path.filename().string(), aside.string()));
  }
  return lines;
}

}  // namespace edgewise::coordinator
