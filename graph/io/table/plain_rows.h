// Reads runs of plain rows on all cores. Nearly all of a large edge list is such rows.
//
// A row is plain if its ids are numbers as AsNumber takes them, its other cells are digits, points
// and dashes, and single delimiters part exactly as many cells as the layout has. None of the rules
// for rows can then object to it. The first row that is not plain ends the run, and is left to
// them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "graph/assembler.h"
#include "graph/io/line_reader.h"
#include "graph/io/table/layout.h"
#include "graph/io/table/weight_reader.h"

namespace edgewise::graph {

class PlainRows {
 public:
  // Keeps all the references.
  PlainRows(LineReader& file, char delimiter, const Layout& layout, const WeightReader& weights,
            GraphAssembler& graph)
      : file_(file), delimiter_(delimiter), layout_(layout), weights_(weights), graph_(graph) {}

  // Adds those that come next to the graph, and returns how many they were.
  std::uint64_t ReadRun();

 private:
  // The plain rows at the start of one thread's text.
  struct alignas(128) Part {  // Threads write to these side by side.
    std::string_view text;
    std::size_t bytes = 0;
    NumberedRows rows;
  };

  void Deal(std::string_view lines);
  void Parse(Part& part) const;
  const char* ParseRow(const char* at, NumberedRows& rows) const;

  LineReader& file_;
  const char delimiter_;
  const Layout& layout_;
  const WeightReader& weights_;
  GraphAssembler& graph_;
  std::vector<Part> parts_;
};

}  // namespace edgewise::graph
