// The flags of a private local cluster.
#pragma once

#include "clients/cli/parsing/command.h"
#include "edgewise/local_cluster.h"

namespace edgewise::cli {

ParameterGroup LocalFlags();
Parameter CheckpointIntervalFlag();

// Otherwise the job goes to a cluster of the user's.
bool WantsLocalCluster(const Arguments& arguments);

// Says which devices `--device auto` or `cuda` chose, and why.
LocalClusterOptions ReadLocalFlags(const Arguments& arguments);

}  // namespace edgewise::cli
