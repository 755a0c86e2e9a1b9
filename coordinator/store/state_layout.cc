#include "coordinator/store/state_layout.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <set>
#include <utility>

#include "common/errors.h"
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
  if (fs::create_directories(folder, error)) fs::permissions(folder, fs::perms::owner_all, error);
  FileDescriptor lock(open((folder / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (!lock)
    FailWithErrno(error ? error.value() : errno, "cannot keep state in " + folder.string());
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) FailWithErrno(errno, "cannot lock " + folder.string());
    Fail(ErrorCode::kUnavailable,
         "{} is in use by another coordinator; stop that one, or choose another --state-dir",
         folder.string());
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

void StateLayout::CreateTables() {
  catalogue_.Transact([this] {
    for (const std::string& sql : {
             fmt::format("PRAGMA application_id = {}", kApplicationId),
             fmt::format("PRAGMA user_version = {}", kFormatVersion),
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

fs::path StateLayout::GraphPath(GraphId graph) const {
  return folder_ / kData / fmt::format("{}.graph", Raw(graph));
}

fs::path StateLayout::LineagePath(GraphId graph) const {
  return GraphPath(graph).replace_extension(".lineage");
}

fs::path StateLayout::CheckpointPath(JobId job, std::size_t step) const {
  return folder_ / kData / fmt::format("{}-{}.checkpoint", ToString(job), step);
}

fs::path StateLayout::TablesPath(JobId job, std::size_t step) const {
  return CheckpointPath(job, step).replace_extension(".tables");
}

std::vector<std::string> StateLayout::Sweep(GraphId last_graph, JobId last_job) {
  std::set<fs::path> wanted;
  for (const Database::Row& row : catalogue_.Run("SELECT id FROM graphs")) {
    const auto graph = static_cast<GraphId>(row.Number(0));
    wanted.insert({GraphPath(graph), LineagePath(graph)});
  }
  for (const Database::Row& row : catalogue_.Run("SELECT job, step FROM steps")) {
    const auto job = static_cast<JobId>(row.Number(0));
    wanted.insert({CheckpointPath(job, row.Number(1)), TablesPath(job, row.Number(1))});
  }
  const std::set<fs::path> endings = {".graph",  ".lineage", ".checkpoint",
                                      ".tables", ".result",  ".part"};
  std::vector<std::string> lines;
  for (const fs::path& path : fs::directory_iterator(folder_ / kData)) {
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
