// The archive behind --state-dir. docs/state.md has its format.
#pragma once

#include <memory>
#include <string>

#include "coordinator/archive.h"

namespace edgewise::coordinator {

// Refuses a folder that is in use, of a later format, or whose catalogue is damaged.
std::shared_ptr<Archive> OpenStateFolder(const std::string& path);

}  // namespace edgewise::coordinator
