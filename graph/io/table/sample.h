// The first rows of a table, from a file or a frame: all that its layout is judged by.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "graph/io/table/cells.h"

namespace edgewise::graph {

inline constexpr std::size_t kSampleRows = 1001;  // A header, and a thousand rows to judge it by.

using Rows = std::span<const Row>;

struct Sample {
  struct Comment {
    std::string text;
    std::uint64_t line = 0;
  };

  std::string file;  // Empty for a frame.
  char delimiter = ',';
  std::vector<Row> rows;
  std::vector<std::uint64_t> lines;  // Of the rows of a text. Else 0 for each.
  std::size_t first_width = 0;       // With the empty cells at its end.
  std::vector<Comment> comments;
  bool is_whole = true;

  bool is_text() const { return !lines.empty() && lines.front() > 0; }

  // The message, followed by the first rows as they were split.
  std::string Show(std::string_view message) const;
  [[noreturn]] void Refuse(std::string_view message, std::size_t row = 0) const;
};

// Empty beyond the last cell.
inline std::string_view CellOf(const Row& row, std::size_t column) {
  return column < row.size() ? std::string_view(row[column]) : "";
}

// By their first two cells.
inline bool SharesAnEnd(const Row& a, const Row& b) {
  const auto is_of_b = [&](std::string_view id) {
    return !id.empty() && (id == CellOf(b, 0) || id == CellOf(b, 1));
  };
  return is_of_b(CellOf(a, 0)) || is_of_b(CellOf(a, 1));
}

// Empty, or a word that programs write for no value: NA, NaN, null.
bool IsMissing(std::string_view cell);

// The cell as an entry of a matrix, unless it is a word.
std::optional<double> EntryOf(std::string_view cell);

// One column of some rows.
struct SampleColumn {
  Rows rows;
  std::size_t index = 0;

  bool Has(std::string_view cell) const;
  bool IsEmpty() const;
  // Of the cells that are not missing: more than half, and all. There must be one.
  bool HasMostlyNumbers() const;
  bool HasOnlyNumbers() const;
  // Whole numbers that go up by one.
  bool IsRunning() const;
  std::size_t CountDistinct() const;
};

// Of the cells that either column has, the share that both have.
double Overlap(SampleColumn a, SampleColumn b);

}  // namespace edgewise::graph
