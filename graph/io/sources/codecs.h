// The two kinds of compression that are not left to libarchive. It checks neither gzip's checksum
// nor its length, and so would hand over a damaged file as if it were sound. And it cannot be given
// the larger window that `zstd --long` needs.
#pragma once

#include "graph/io/sources/input.h"

namespace edgewise::graph {

// Null unless the input is gzip or zstd. `packed` outlives the source.
ByteSource Decompressed(Input& packed);

}  // namespace edgewise::graph
