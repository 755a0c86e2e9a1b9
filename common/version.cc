#include "common/version.h"

namespace edgewise {

std::string Version() { return EDGEWISE_VERSION; }

}  // namespace edgewise
