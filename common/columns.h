// Making and joining typed columns.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <tuple>
#include <utility>
#include <vector>

#include "common/bytes.h"
#include "common/errors.h"
#include "edgewise/table.h"

namespace edgewise::inline common {

using Columns = std::vector<TypedColumn>;  // Of equal length.
using Tables = std::vector<Columns>;

// A list in braces would copy it.
inline Columns OneColumn(TypedColumn column) {
  Columns columns;
  columns.push_back(std::move(column));
  return columns;
}

inline Tables OneTable(Columns columns) {
  Tables tables;
  tables.push_back(std::move(columns));
  return tables;
}

template <typename Range>
TypedColumn IntegersOf(const Range& values) {
  return {TypedColumn::Integers(values.begin(), values.end())};
}

// Makes the column nullable. The rows before `first` stay as they are.
void MarkRows(TypedColumn& column, const auto& has_value, std::size_t first = 0) {
  const std::size_t rows = column.size();
  column.nullable = true;
  column.validity.resize((rows + 7) / 8);
  for (std::size_t row = first; row < rows; ++row)
    column.validity[row / 8] |= static_cast<std::uint8_t>(has_value(row) ? 1U << row % 8 : 0);
}

// NaN where a row has no value. The column is not of text.
double NumberAt(const TypedColumn& column, std::size_t row);

// Both have the same types, unless `columns` has none yet.
void AppendRows(Columns& columns, Columns more);

// Calls `take` with copies of one run of rows after another, each of about so many bytes, for as
// long as it returns true. There is at least one. No row may lack a value.
void InSlices(const Columns& columns, std::size_t bytes, const std::function<bool(Columns)>& take);

// Throws unless the columns, typed or frozen, have one length, and their buffers fit it.
void CheckWellFormed(const auto& columns) {
  for (const auto& column : columns) {
    const auto* const text = std::get_if<2>(&column.values);
    const bool offsets_fit =
        text == nullptr || (!text->offsets.empty() && text->offsets.front() == 0 &&
                            std::cmp_equal(text->offsets.back(), text->bytes.size()) &&
                            std::is_sorted(text->offsets.begin(), text->offsets.end()));
    if (!offsets_fit || column.size() != columns.front().size() ||
        column.validity.size() != (column.nullable ? (column.size() + 7) / 8 : 0))
      Fail(ErrorCode::kInternal, "the columns of a table do not fit together");
  }
}

Table PlainView(const RecordBatch& batch);

template <>
struct packing::Layout<Strings> {
  static auto Fields(auto& self) { return std::tie(self.offsets, self.bytes); }
};

template <>
struct packing::Layout<TypedColumn> {
  static auto Fields(auto& self) {
    return std::tie(self.values, self.name, self.nullable, self.validity, self.holds_ids);
  }
};

}  // namespace edgewise::inline common
