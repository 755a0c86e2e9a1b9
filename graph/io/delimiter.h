// Works out what separates the cells of an edge list.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace edgewise {

// `rows` are the first lines of the file that are neither blank nor comments.
char DetectDelimiter(std::span<const std::string> rows, std::string_view file_name);

// "commas", "tabs", "blanks" and so on.
std::string DelimiterName(char delimiter);

}  // namespace edgewise
