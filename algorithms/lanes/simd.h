// Include this first in a file that Highway compiles once for each instruction set.
#pragma once

#include <hwy/detect_compiler_arch.h>

// Kernels hold rows in arrays of vectors, which vectors of unknown length cannot be put in.
// SSSE3 would serve only processors from before 2010.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
