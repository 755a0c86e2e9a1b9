#include "common/version.h"

namespace edgewise::inline common {

std::string Version() { return EDGEWISE_VERSION; }

}  // namespace edgewise::inline common
