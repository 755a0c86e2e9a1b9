// Works out whether an edge list has a header, and which columns hold what.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "edgewise/graph.h"

namespace edgewise {

using Row = std::vector<std::string>;

// Positions count from 0.
struct Columns {
  bool has_header = false;
  bool may_have_header = false;  // The rules say no, but the first row is unlike the others.
  std::size_t source = 0;
  std::size_t target = 1;
  std::optional<std::size_t> weight;          // Set when weights were asked for.
  std::optional<std::size_t> unused_weights;  // A column that looks like weights, but is not read.
};

// `rows` are the first rows of the file, and there is at least one.
Columns ChooseColumns(std::span<const Row> rows, const ReadOptions& options);

}  // namespace edgewise
