// Statuses as JSON, for commands and the dashboard. The keys are part of the interface.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "edgewise/cluster.h"
#include "edgewise/graph.h"
#include "edgewise/job.h"

namespace edgewise::protocol {

using Json = nlohmann::ordered_json;

Json JsonOf(const ClusterStatus& status);
Json JsonOf(const JobStatus& status);
Json JsonOf(const GraphInfo& graph);
Json TextOrNull(const std::string& text);

// On one line, unless indented. Bytes that are not UTF-8 are replaced.
std::string Dump(const Json& json, int indent = -1);

std::string_view NameOf(ClusterState state);
std::string_view NameOf(JobState state);

}  // namespace edgewise::protocol
