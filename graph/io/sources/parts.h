// From a path to the plain files behind it: through folders, archives and compression.
#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "graph/io/sources/input.h"

namespace edgewise::graph {

// Reads the part to its end.
using PartReader = std::function<void(Input& part)>;

// Members of archives that a later one of the same name replaces, as `tar --update` leaves them: by
// the archive's name, and their number in it. A stream shows that too late, so such an archive is
// refused once, and that adds to this set. Those that are in it are passed over.
using Replaced = std::set<std::pair<std::string, std::uint64_t>>;

// Takes a folder's files in the natural order of their paths, and an archive's as they lie.
// Returns the names of those that it left out, such as a README. Refuses what is known to be
// unreadable, and a folder or an archive that has nothing to read.
std::vector<std::string> ForEachPart(const std::string& path, const PartReader& read,
                                     Replaced* replaced = nullptr);
std::vector<std::string> ForEachPart(Input& input, const PartReader& read,
                                     Replaced* replaced = nullptr);

}  // namespace edgewise::graph
