// How an algorithm describes itself, and the options that it is given.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "edgewise/graph.h"
#include "edgewise/table.h"

namespace edgewise {

// What an option wants in one column of its table: ids, or numbers that are not negative.
struct SideColumn {
  std::string name;
  bool is_vertex = false;
  bool required = true;  // Those that are not come last.
};

// A table that an option takes, such as a weight for each of some vertices.
struct SideTable {
  std::vector<Column> columns;  // In the order that the option lists them. Names do not count.
  std::string file;
  std::vector<std::uint64_t> lines;  // One for each row, or none.
};

// Finds the columns by their names in the header, and else takes them in order.
SideTable ReadSideTable(const std::string& path, const std::vector<SideColumn>& wanted,
                        const std::string& encoding = "");

// The value for kVertex is a VertexList of one.
enum class OptionType { kFlag, kInteger, kNumber, kVertices, kVertex, kNumbers, kTable };

using OptionValue =
    std::variant<bool, std::int64_t, double, VertexList, std::vector<double>, SideTable>;

// By name, as on the command line but without the leading dashes: {{"samples", 256}}.
using Options = std::map<std::string, OptionValue>;

struct OptionInfo {
  std::string name;
  OptionType type = OptionType::kFlag;
  std::string help;
  bool required = false;
  std::vector<SideColumn> columns;  // Of a table.
};

struct TableInfo {
  std::string name;
  std::vector<std::string> columns;
};

struct AlgorithmInfo {
  std::string name;
  std::string summary;
  std::vector<std::string> columns;  // Of its first table.
  std::vector<OptionInfo> options;
  bool uses_weights = false;
  std::vector<TableInfo> other_tables;
};

}  // namespace edgewise
