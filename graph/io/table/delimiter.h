// What separates the cells of a text table.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace edgewise::graph {

// One that is neither empty nor a comment, with the lines that a quoted cell runs on to.
struct Line {
  std::string text;
  std::uint64_t number = 0;
  bool follows_gap = false;
};

using Lines = std::span<const Line>;

inline bool HasOddQuotes(std::string_view text) { return std::ranges::count(text, '"') % 2 == 1; }

struct Separation {
  char delimiter = ' ';
  std::optional<char> rival;  // It fits as well, and gives other ends.
};

// There is at least one line.
Separation ChooseDelimiter(Lines lines, std::string_view file_name);

}  // namespace edgewise::graph
