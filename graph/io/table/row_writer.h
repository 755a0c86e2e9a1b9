// Writes rows of cells so that they read back as they are, here and in other programs.
#pragma once

#include <string>
#include <string_view>

#include "graph/io/output.h"

namespace edgewise::graph {

// For an id that a spreadsheet would run as a formula.
enum class Formulas : std::uint8_t {
  kLeave,
  kGuard,  // With an apostrophe in front.
};

class RowWriter {
 public:
  RowWriter(Output& out, char delimiter, Formulas formulas)
      : out_(out), delimiter_(delimiter), formulas_(formulas) {}

  // In quotes, if it would not read back without.
  void AddText(std::string_view text);
  // As it is, which may be empty.
  void AddNumber(std::string_view digits);
  void EndRow();

 private:
  bool NeedsQuotes(std::string_view text) const;
  void AddQuotedIfNeeded(std::string_view text);
  void BeginCell();

  Output& out_;
  const char delimiter_;
  const Formulas formulas_;
  bool row_is_empty_ = true;
};

}  // namespace edgewise::graph
