// The tables that options take. ReadSideTable is in the public edgewise/algorithm.h.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "edgewise/algorithm.h"

namespace edgewise::graph {

// Where each of the wanted columns is in a table with these names, for files and frames alike.
// Those that no name fits take the columns that are left, in order, if there are just so many.
std::vector<std::size_t> PickSideColumns(const std::vector<std::string>& names,
                                         std::span<const SideColumn> wanted);

SideTable EmptySideTable(const std::string& file, std::span<const SideColumn> columns);

}  // namespace edgewise::graph
