// The whole C++ client. The headers in this folder are the public ones; all others may change.
#pragma once

#include "edgewise/algorithm.h"
#include "edgewise/client.h"
#include "edgewise/cluster.h"
#include "edgewise/error.h"
#include "edgewise/graph.h"
#include "edgewise/job.h"
#include "edgewise/local_cluster.h"
#include "edgewise/table.h"
