// Works out what separates the cells of an edge list.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace edgewise {

struct DelimiterGuess {
  char delimiter = ' ';
  std::optional<char> rival;  // Fits every row as well, and would give other ids.
};

// `rows` are the first lines of the file that are neither blank nor comments.
DelimiterGuess DetectDelimiter(std::span<const std::string> rows, std::string_view file_name);

// "commas", "tabs", "blanks" and so on.
std::string DelimiterName(char delimiter);

}  // namespace edgewise
