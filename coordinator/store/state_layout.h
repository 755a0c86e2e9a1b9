// A state folder, open and locked: its catalogue, and the names of its files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "common/file_descriptor.h"
#include "common/ids.h"
#include "coordinator/store/database.h"
#include "coordinator/store/stored_files.h"

namespace edgewise::coordinator {

// The sizes of the files. Any thread may call.
class Ledger {
 public:
  // After the file was written or removed.
  void Note(const std::filesystem::path& path);
  std::uint64_t BytesOf(const std::filesystem::path& path) const;
  std::uint64_t total() const;

 private:
  mutable std::mutex mutex_;
  std::map<std::string, std::uint64_t> sizes_;  // By name.
  std::uint64_t total_ = 0;
};

// The error of a folder that another coordinator has.
class FolderInUse : public Error {
 public:
  using Error::Error;
};

class StateLayout {
 public:
  // Makes the folder if there is none. Refuses one that is in use, of a later format, or whose
  // catalogue is damaged or missing, and then has changed nothing in it.
  explicit StateLayout(const std::filesystem::path& folder);

  Database& catalogue() { return catalogue_; }

  const std::shared_ptr<Ledger>& ledger() const { return ledger_; }

  std::filesystem::path data_folder() const;
  // Of the upload that was the first to have this content.
  std::filesystem::path GraphPath(GraphId file) const;
  std::filesystem::path LineagePath(GraphId graph) const;
  JobFiles FilesOf(JobId job) const { return {data_folder() / ToString(job)}; }

  // Clears away the files that no row accounts for. Those that are newer than all rows may only
  // lack theirs, as when an old catalogue was put back, and are set aside. Returns a line for each
  // such. The rest go into the ledger.
  std::vector<std::string> Sweep(GraphId last_graph, JobId last_job);

 private:
  void CreateTables();

  std::filesystem::path folder_;
  FileDescriptor lock_;
  Database catalogue_;
  const std::shared_ptr<Ledger> ledger_ = std::make_shared<Ledger>();
};

// As the catalogue has it.
template <typename Id>
Database::Value Key(Id id) {
  return static_cast<std::int64_t>(Raw(id));
}

}  // namespace edgewise::coordinator
