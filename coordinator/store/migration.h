// Brings a state folder of an earlier format up to this one.
#pragma once

#include "coordinator/store/state_layout.h"

namespace edgewise::coordinator {

// New files are written beside the old, and one transaction then changes the catalogue. So if it is
// cut short, the folder is still whole in its old format.
void Migrate(StateLayout& state);

}  // namespace edgewise::coordinator
