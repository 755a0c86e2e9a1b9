// The algorithms' options as flags. They come from the algorithms' own declarations.
#pragma once

#include <string>

#include "clients/cli/parsing/command.h"
#include "edgewise/algorithm.h"

namespace edgewise::cli {

Parameter FlagOf(const OptionInfo& option);

// Those of all algorithms, each once.
// Those that the flags name.
std::vector<std::string> FilesOfOptions(const Arguments& arguments);

ParameterGroup AlgorithmFlags();

// Refuses options that this algorithm does not have, or that do not go together.
Options ReadAlgorithmOptions(const Arguments& arguments, const std::string& algorithm);

}  // namespace edgewise::cli
