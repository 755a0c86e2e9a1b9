// Reads the file that --config names.
#pragma once

#include <string>

#include "comms/group_options.h"

namespace edgewise::comms {

// TOML, with a table [comms.GROUP] for each group that has options. Refuses an unknown key or a
// value out of range, naming it and its line. An empty path stands for an empty file.
CommsConfig ReadConfigFile(const std::string& path);

}  // namespace edgewise::comms
