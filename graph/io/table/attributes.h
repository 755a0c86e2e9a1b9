// The cell in which NetworkX writes the attributes of an edge: {'weight': 2, 'kind': 'road'}.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace edgewise::graph {

// The length of the dictionary that `text` starts with, or 0 if it starts with none.
std::size_t AttributesLength(std::string_view text);

inline bool IsAttributes(std::string_view cell) {
  return cell.starts_with('{') && AttributesLength(cell) == cell.size();
}

// The value of a key in any case, without quotes or a wrapping such as np.float64(...).
std::optional<std::string_view> FindAttribute(std::string_view cell, std::string_view key);

}  // namespace edgewise::graph
