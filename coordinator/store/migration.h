// Brings a state folder of an earlier format up to this one.
#pragma once

#include "coordinator/store/state_layout.h"

namespace edgewise::coordinator {

// For each format, new files are written beside the old, and one transaction then changes the
// catalogue. So if it is cut short, the folder is still whole. Format 3 changes only the catalogue:
// files of format 2 are read as they are.
void Migrate(StateLayout& state);

}  // namespace edgewise::coordinator
