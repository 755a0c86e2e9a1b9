// Reads all that a state folder holds.
#pragma once

#include "coordinator/archive.h"
#include "coordinator/store/state_layout.h"

namespace edgewise::coordinator {

// What is damaged is left on disk as it is, so putting back a copy of the file mends it.
Archive::Contents ReadState(StateLayout& state);

}  // namespace edgewise::coordinator
