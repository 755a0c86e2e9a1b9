// Reads JSON as a stream of values, with nlohmann's parser.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "graph/io/line_reader.h"

namespace edgewise::graph {

enum class JsonKind : std::uint8_t { kObject, kArray, kString, kInteger, kOther, kNull };

// An Error that one of these throws gets the line in front.
struct JsonHandlers {
  // `key` is empty in an array. A number comes as it was written, and an object or an array without
  // text: its members follow.
  std::function<void(std::string_view key, JsonKind kind, std::string_view text)> value;
  std::function<void()> close;
};

// Takes NaN and Infinity, which Python writes, for null.
void ParseJson(LineReader& file, const JsonHandlers& handlers);

}  // namespace edgewise::graph
