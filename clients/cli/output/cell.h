// One value of a result, as the writers spell it.
#pragma once

#include <fmt/compile.h>

#include <cmath>
#include <optional>
#include <string>

#include "clients/cli/output/json.h"
#include "common/match.h"
#include "edgewise/table.h"

namespace edgewise::cli {

// The text of a cell that has a value. Formats differ in how they spell infinity.
class Cell {
 public:
  static std::optional<Cell> At(const TypedColumn& column, std::size_t row) {
    const auto* const doubles = std::get_if<TypedColumn::Doubles>(&column.values);
    if (!column.has_value(row) || (doubles != nullptr && std::isnan((*doubles)[row])))
      return std::nullopt;
    return Cell(column, row);
  }

  const Strings* strings() const { return std::get_if<Strings>(&column_.values); }

  // It lasts until the buffer is used again.
  std::string_view TextIn(fmt::memory_buffer& buffer) const {
    buffer.clear();
    Match(column_.values, [&](const auto& values) {
      fmt::format_to(fmt::appender(buffer), FMT_COMPILE("{}"), values[row_]);
    });
    return {buffer.data(), buffer.size()};
  }
  std::string Text() const {
    fmt::memory_buffer buffer;
    return std::string(TextIn(buffer));
  }

  // As Java, JavaScript and Python all read it.
  std::optional<std::string> Infinity() const {
    const auto* const doubles = std::get_if<TypedColumn::Doubles>(&column_.values);
    if (doubles == nullptr || !std::isinf((*doubles)[row_])) return std::nullopt;
    return (*doubles)[row_] > 0 ? "Infinity" : "-Infinity";
  }

 private:
  Cell(const TypedColumn& column, std::size_t row) : column_(column), row_(row) {}

  const TypedColumn& column_;
  std::size_t row_;
};

// JSON has no number for infinity, and many readers refuse one that overflows.
inline std::string JsonAt(const TypedColumn& column, std::size_t row) {
  const std::optional<Cell> cell = Cell::At(column, row);
  if (!cell) return "null";
  if (const std::optional<std::string> word = cell->Infinity()) return JsonString(*word);
  return cell->strings() != nullptr ? JsonString(cell->Text()) : cell->Text();
}

}  // namespace edgewise::cli
