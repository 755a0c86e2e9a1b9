// The flags that say how to read a graph.
#pragma once

#include "clients/cli/parsing/command.h"
#include "edgewise/graph.h"

namespace edgewise::cli {

Parameter GraphFiles();
ParameterGroup GraphFlags();

// What --keep-columns lists. It may say "none".
std::vector<std::string> KeptColumnsOf(const Arguments& arguments);

ReadOptions ReadOptionsOf(const Arguments& arguments);

// Reads files, and tells the user what became of them.
ReadResult ReadAndTell(const Arguments& arguments, const std::vector<std::string>& paths,
                       const ReadOptions& options);
// A stored graph was read when it was loaded. Refuses the flags that would ask for anything else.
void CheckFlagsFit(const Arguments& arguments, const GraphInfo& stored);

}  // namespace edgewise::cli
