// Ending with a reason, where a lack of memory or threads meets code that cannot pass it on.
#pragma once

namespace edgewise::cli {

// From here on, such an end prints what was lacking, and has status 1. Call it before any thread
// starts.
void PrepareLastWords();

}  // namespace edgewise::cli
