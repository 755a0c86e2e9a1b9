// The archive of a local cluster. Graphs and results stay in memory, and only what unfinished jobs
// have computed goes to disk, under the name of all that it follows from.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "coordinator/archive.h"

namespace edgewise::coordinator {

struct ShelfOptions {
  std::filesystem::path folder;  // Any number of processes may share it.
  // Each has its own last bits, and so its own files. A job goes on in those of the first kind that
  // has any, and else begins those of the first.
  std::vector<std::string> device_kinds;
  // Else a job's files go as soon as it is done.
  bool keeps_until_forgotten = false;
};

// Removes what has expired. A job that ends before its first checkpoint touches no file.
std::shared_ptr<Archive> OpenCheckpointShelf(ShelfOptions options);

}  // namespace edgewise::coordinator
