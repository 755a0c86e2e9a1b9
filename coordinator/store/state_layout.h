// A state folder, open and locked: its catalogue, and the names of its files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "common/file_descriptor.h"
#include "common/ids.h"
#include "coordinator/store/database.h"

namespace edgewise::coordinator {

class StateLayout {
 public:
  // Makes the folder if there is none. Refuses one that is in use, of a later format, or whose
  // catalogue is damaged or missing, and then has changed nothing in it.
  explicit StateLayout(const std::filesystem::path& folder);

  Database& catalogue() { return catalogue_; }

  std::filesystem::path GraphPath(GraphId graph) const;
  std::filesystem::path LineagePath(GraphId graph) const;
  std::filesystem::path CheckpointPath(JobId job, std::size_t step) const;
  std::filesystem::path TablesPath(JobId job, std::size_t step) const;

  // Clears away the files that no row accounts for. Those that are newer than all rows may only
  // lack theirs, as when an old catalogue was put back, and are set aside. Returns a line for each
  // such.
  std::vector<std::string> Sweep(GraphId last_graph, JobId last_job);

 private:
  void CreateTables();

  std::filesystem::path folder_;
  FileDescriptor lock_;
  Database catalogue_;
};

// As the catalogue has it.
template <typename Id>
Database::Value Key(Id id) {
  return static_cast<std::int64_t>(Raw(id));
}

}  // namespace edgewise::coordinator
