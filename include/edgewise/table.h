// Results: named columns of equal length. A RecordBatch has them typed, and as Arrow lays them out.
// A Table is the plain view of one, in strings and doubles.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace edgewise {

// Arrow's large_utf8: the texts lie end to end.
struct Strings {
  std::vector<std::int64_t> offsets{0};  // By row, and one more.
  std::string bytes;

  std::size_t size() const { return offsets.size() - 1; }
  std::string_view operator[](std::size_t row) const {
    return {bytes.data() + offsets[row], bytes.data() + offsets[row + 1]};
  }
  void push_back(std::string_view text) {
    offsets.push_back(static_cast<std::int64_t>((bytes += text).size()));
  }

  bool operator==(const Strings&) const = default;
};

struct TypedColumn {
  using Doubles = std::vector<double>;
  using Integers = std::vector<std::int64_t>;

  std::variant<Doubles, Integers, Strings> values;
  std::string name;
  bool nullable = false;
  // If nullable: a bit for each row, the lowest first, which is set if the row has a value.
  std::vector<std::uint8_t> validity;
  bool holds_ids = false;  // Of vertices, as against other text.
  // If the texts stand for typed values of a Parquet or Arrow file: a schema with one field, of
  // that type, as a message of Arrow's IPC.
  std::string arrow_type;

  std::size_t size() const {
    return std::visit([](const auto& some) { return some.size(); }, values);
  }
  bool has_value(std::size_t row) const {
    return !nullable || (validity[row / 8] >> row % 8 & 1U) != 0;
  }

  // Each throws std::bad_variant_access on a column of another type.
  const Doubles& doubles() const { return std::get<Doubles>(values); }
  const Integers& integers() const { return std::get<Integers>(values); }
  const Strings& strings() const { return std::get<Strings>(values); }

  bool operator==(const TypedColumn&) const = default;
};

struct RecordBatch {
  std::vector<TypedColumn> columns;
  bool directed = false;  // Whether the rows are of a directed graph.

  std::size_t rows() const { return columns.empty() ? 0 : columns.front().size(); }
};

struct Column {
  using Text = std::vector<std::string>;
  using Numbers = std::vector<double>;  // NaN where a row has no value.

  std::string name;
  std::variant<Text, Numbers> values;

  std::size_t size() const {
    return std::visit([](const auto& some) { return some.size(); }, values);
  }

  // Each throws std::bad_variant_access on a column of the other type.
  const Text& text() const { return std::get<Text>(values); }
  const Numbers& numbers() const { return std::get<Numbers>(values); }
};

struct Table {
  std::vector<Column> columns;
  bool directed = false;  // Whether the rows are of a directed graph.

  std::size_t rows() const { return columns.empty() ? 0 : columns.front().size(); }
};

}  // namespace edgewise
