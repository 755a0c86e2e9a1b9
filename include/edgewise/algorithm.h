// How an algorithm describes itself, and the options that it is given.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "edgewise/graph.h"

namespace edgewise {

// The value for kVertex is a VertexList of one.
enum class OptionType { kFlag, kInteger, kNumber, kVertices, kVertex };

using OptionValue = std::variant<bool, std::int64_t, double, VertexList>;

// By name, as on the command line but without the leading dashes: {{"samples", 256}}.
using Options = std::map<std::string, OptionValue>;

struct OptionInfo {
  std::string name;
  OptionType type = OptionType::kFlag;
  std::string help;
};

struct AlgorithmInfo {
  std::string name;
  std::string summary;
  std::vector<std::string> columns;
  std::vector<OptionInfo> options;
  bool uses_weights = false;
};

}  // namespace edgewise
