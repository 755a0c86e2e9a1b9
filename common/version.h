// The version of this build. All members of a cluster have the same one.
#pragma once

#include <string>

namespace edgewise::inline common {

std::string Version();

}  // namespace edgewise::inline common
