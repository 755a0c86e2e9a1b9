// The job that a command line asks for.
#pragma once

#include <string>

#include "clients/cli/flags/job_file.h"
#include "clients/cli/parsing/arguments.h"

namespace edgewise::cli {

// From ALGORITHM or --job. Refuses what it can before any graph is read, so the step for FILE or
// --graph, if there is one, does not have the graph's name yet.
JobFile ReadJobFlags(const Arguments& arguments);

void NameGivenGraph(Job& job, const std::string& name);

}  // namespace edgewise::cli
