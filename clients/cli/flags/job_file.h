// A job of several steps, written in TOML; see docs/jobs.md.
#pragma once

#include <string>
#include <vector>

#include "edgewise/job.h"

namespace edgewise::cli {

// The step that stands for the graph on the command line. It is the input of those that name none.
inline constexpr const char* kGivenGraph = "graph";

struct JobFile {
  Job job;
  std::vector<std::string> files;  // All that were read for it.
};

// Whether the steps fit together is left to CheckJob.
JobFile ReadJobFile(const std::string& path);

}  // namespace edgewise::cli
