// The rows of a text table that hold data, split into cells.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "graph/io/line_reader.h"
#include "graph/io/table/cells.h"

namespace edgewise::graph {

class RowReader {
 public:
  // Is asked about each line that looks like a comment.
  using IsRow = std::function<bool(std::string_view text)>;

  RowReader(LineReader& file, char delimiter) : file_(file), cells_(delimiter) {}

  // Moves to the next row, if there is one. Next refuses one that does not split.
  std::optional<Cells::Outcome> TryNext(const IsRow& is_row);
  bool Next(const IsRow& is_row);

  // Whether a line that looks like a comment has so many cells. Between blanks, a lone mark is
  // none.
  bool IsShapedAsRow(std::string_view text, std::size_t width);

  const Cells& cells() const { return cells_; }
  // Where the row begins; a quoted cell may run on.
  std::uint64_t line() const { return line_; }

 private:
  LineReader& file_;
  Cells cells_;
  std::string joined_;
  std::uint64_t line_ = 0;
};

}  // namespace edgewise::graph
