// Reading a file that is small enough to take whole, such as a configuration or a key.
#pragma once

#include <cstddef>
#include <string>

namespace edgewise::inline common {

// Refuses one with more than `most_bytes`.
std::string ReadSmallFile(const std::string& path, std::size_t most_bytes);

// Without a byte order mark, or blanks and line endings around it.
std::string ReadOneLine(const std::string& path, std::size_t most_bytes);

}  // namespace edgewise::inline common
