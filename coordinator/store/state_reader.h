// Reads the catalogue of a state folder. A file is opened only when what it holds is needed.
#pragma once

#include <map>
#include <memory>

#include "coordinator/archive.h"
#include "coordinator/store/state_layout.h"

namespace edgewise::coordinator {

// All that have a row, dropped ones too.
using GraphsById = std::map<GraphId, std::shared_ptr<const GraphRecord>>;

// What is damaged is left on disk as it is, so putting back a copy of the file mends it.
Archive::Contents ReadState(StateLayout& state, GraphsById& graphs);

// Checks the files at its first call, unless they are known to be sound, and again if they change.
GraphRecord::Opener OpenerOf(const StateLayout& state, GraphId id, GraphId file,
                             const std::string& name, bool is_sound = false);

// From its row alone, so with nothing begun.
JobWork ReadAsked(StateLayout& state, const GraphsById& graphs, JobId id);

}  // namespace edgewise::coordinator
