// Typed columns that never change, and so can lie in a file. They pack as TypedColumn does.
#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <variant>
#include <vector>

#include "common/columns.h"
#include "common/match.h"
#include "common/shared_array.h"

namespace edgewise::inline common {

// The texts lie end to end.
struct FrozenStrings {
  SharedArray<std::int64_t> offsets;  // By row, and one more.
  SharedArray<char> bytes;

  std::size_t size() const { return offsets.size() - 1; }
  std::string_view operator[](std::size_t row) const {
    return {bytes.data() + offsets[row], bytes.data() + offsets[row + 1]};
  }
  void Shed() const {
    offsets.Shed();
    bytes.Shed();
  }
  static auto Fields(auto& self) { return std::tie(self.offsets, self.bytes); }
};

struct FrozenColumn {
  using Doubles = SharedArray<double>;
  using Integers = SharedArray<std::int64_t>;

  std::variant<Doubles, Integers, FrozenStrings> values;
  std::string name;
  bool nullable = false;
  SharedArray<std::uint8_t> validity;
  bool holds_ids = false;

  std::size_t size() const {
    return Match(values, [](const auto& some) { return some.size(); });
  }
  bool has_value(std::size_t row) const {
    return !nullable || (validity[row / 8] >> row % 8 & 1U) != 0;
  }
  const Integers& integers() const { return std::get<Integers>(values); }
  // NaN where a row has no value. The column is not of text.
  double NumberAt(std::size_t row) const {
    if (!has_value(row)) return std::nan("");
    const auto* const doubles = std::get_if<Doubles>(&values);
    return doubles != nullptr ? (*doubles)[row] : static_cast<double>(integers()[row]);
  }
  void Shed() const {
    validity.Shed();
    Match(values, [](const auto& some) { some.Shed(); });
  }
  static auto Fields(auto& self) {
    return std::tie(self.values, self.name, self.nullable, self.validity, self.holds_ids);
  }
};

using FrozenColumns = std::vector<FrozenColumn>;
using FrozenTables = std::vector<FrozenColumns>;

inline FrozenTables Freeze(const Tables& tables) { return Unpack<FrozenTables>(Pack(tables)); }

// Calls `action` with each number below `count`, and sheds the arrays now and then on the way.
void ForEachRow(std::size_t count, const auto& action, const auto&... arrays) {
  constexpr std::size_t kRowsToShed = 1 << 18;
  for (std::size_t row = 0; row < count; ++row) {
    action(row);
    if (row % kRowsToShed == kRowsToShed - 1) (arrays.Shed(), ...);
  }
  (arrays.Shed(), ...);
}

}  // namespace edgewise::inline common
