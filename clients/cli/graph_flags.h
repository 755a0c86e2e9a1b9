// The flags that say how to read a graph.
#pragma once

#include "clients/cli/command.h"
#include "edgewise/graph.h"

namespace edgewise::cli {

ParameterGroup GraphFlags();

// Reads the FILE words, and tells the user what became of them.
Graph ReadGraphFiles(const Arguments& arguments);

// A stored graph was read when it was loaded. Refuses the flags that would ask for anything else.
void CheckFlagsFit(const Arguments& arguments, const GraphInfo& stored);

}  // namespace edgewise::cli
