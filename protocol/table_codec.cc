#include "protocol/table_codec.h"

#include <algorithm>
#include <span>

#include "common/columns.h"
#include "common/match.h"

namespace edgewise::protocol {
namespace {

template <typename T>
std::string BufferOf(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

template <typename T>
void Fill(std::vector<T>& values, const std::string& buffer) {
  values.resize(buffer.size() / sizeof(T));
  std::ranges::copy(std::as_bytes(std::span(buffer)).first(values.size() * sizeof(T)),
                    std::as_writable_bytes(std::span(values)).begin());
}

v1::ColumnType TypeOf(const TypedColumn& column) {
  return Match(
      column.values, [](const TypedColumn::Doubles&) { return v1::COLUMN_TYPE_FLOAT64; },
      [](const TypedColumn::Integers&) { return v1::COLUMN_TYPE_INT64; },
      [](const Strings&) { return v1::COLUMN_TYPE_LARGE_UTF8; });
}

TypedColumn ColumnOfType(v1::ColumnType type) {
  switch (type) {
    case v1::COLUMN_TYPE_FLOAT64: return {TypedColumn::Doubles()};
    case v1::COLUMN_TYPE_INT64: return {TypedColumn::Integers()};
    case v1::COLUMN_TYPE_LARGE_UTF8: return {Strings()};
    default: Reject("a column has the type {}, which is not known", static_cast<int>(type));
  }
}

}  // namespace

v1::RecordBatch Encode(const RecordBatch& batch) {
  v1::RecordBatch out;
  out.set_directed(batch.directed);
  for (const TypedColumn& column : batch.columns) {
    v1::TypedColumn& entry = *out.add_columns();
    entry.set_name(column.name);
    entry.set_holds_ids(column.holds_ids);
    entry.set_arrow_type(column.arrow_type);
    entry.set_type(TypeOf(column));
    if (column.nullable) entry.set_validity(BufferOf(column.validity));
    Match(
        column.values, [&](const auto& numbers) { entry.set_data(BufferOf(numbers)); },
        [&](const Strings& strings) {
          entry.set_offsets(BufferOf(strings.offsets));
          entry.set_data(strings.bytes);
        });
  }
  return out;
}

RecordBatch Decode(const v1::RecordBatch& batch) {
  RecordBatch out{.directed = batch.directed()};
  for (const v1::TypedColumn& entry : batch.columns()) {
    TypedColumn& column = out.columns.emplace_back(ColumnOfType(entry.type()));
    column.name = entry.name();
    column.holds_ids = entry.holds_ids();
    column.arrow_type = entry.arrow_type();
    column.nullable = entry.has_validity();
    Fill(column.validity, entry.validity());
    Match(
        column.values, [&](auto& numbers) { Fill(numbers, entry.data()); },
        [&](Strings& strings) {
          Fill(strings.offsets, entry.offsets());
          strings.bytes = entry.data();
        });
  }
  CheckWellFormed(out.columns);
  return out;
}

v1::Column Encode(const Column& column, std::size_t first, std::size_t last) {
  v1::Column out;
  out.set_name(column.name);
  const auto assign = [&](auto* cells, const auto& values) {
    cells->mutable_values()->Assign(values.data() + first, values.data() + last);
  };
  Match(
      column.values, [&](const Column::Text& text) { assign(out.mutable_text(), text); },
      [&](const Column::Numbers& numbers) { assign(out.mutable_numbers(), numbers); });
  return out;
}

Column Decode(const v1::Column& column) {
  const auto& text = column.text().values();
  const auto& numbers = column.numbers().values();
  if (column.has_text()) return {column.name(), Column::Text(text.begin(), text.end())};
  return {column.name(), Column::Numbers(numbers.begin(), numbers.end())};
}

v1::ResultChunk Encode(const Table& table) {
  v1::ResultChunk out;
  out.set_directed(table.directed);
  for (const Column& column : table.columns) *out.add_columns() = Encode(column, 0, table.rows());
  return out;
}

}  // namespace edgewise::protocol
