#include "common/columns.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "common/match.h"

namespace edgewise::inline common {

double NumberAt(const TypedColumn& column, std::size_t row) {
  if (!column.has_value(row)) return std::nan("");
  const auto* const doubles = std::get_if<TypedColumn::Doubles>(&column.values);
  return doubles != nullptr ? (*doubles)[row] : static_cast<double>(column.integers()[row]);
}

void AppendRows(Columns& columns, Columns more) {
  if (columns.empty()) {
    columns = std::move(more);
    return;
  }
  for (std::size_t i = 0; TypedColumn & column : columns) {
    const TypedColumn& tail = more.at(i++);
    const std::size_t first = column.size();
    Match(
        column.values,
        [&](Strings& strings) {
          for (std::size_t row = 0, rows = tail.size(); row < rows; ++row)
            strings.push_back(tail.strings()[row]);
        },
        [&]<typename Values>(Values& values) {
          const auto& added = std::get<Values>(tail.values);
          values.insert(values.end(), added.begin(), added.end());
        });
    if (!column.nullable && !tail.nullable) continue;
    const auto has_value = [&](std::size_t row) {
      return row < first || tail.has_value(row - first);
    };
    MarkRows(column, has_value, column.nullable ? first : 0);
  }
}

void InSlices(const Columns& columns, std::size_t bytes, const std::function<bool(Columns)>& take) {
  const auto bytes_before = [&](std::size_t row) {
    std::size_t sum = row * columns.size() * sizeof(std::int64_t);
    for (const TypedColumn& column : columns) {
      if (const auto* const text = std::get_if<Strings>(&column.values)) sum += text->offsets[row];
    }
    return sum;
  };
  const std::size_t rows = columns.empty() ? 0 : columns.front().size();
  for (std::size_t first = 0;;) {
    std::size_t last = first;
    for (const std::size_t most = bytes_before(first) + bytes;
         last < rows && bytes_before(last) < most;)
      ++last;
    Columns slice;
    for (const TypedColumn& column : columns) {
      Match(column.values, [&]<typename Values>(const Values& values) {
        Values some;
        for (std::size_t row = first; row < last; ++row) some.push_back(values[row]);
        slice.push_back({std::move(some), column.name});
      });
    }
    first = last;
    if (!take(std::move(slice)) || first == rows) return;
  }
}

Table PlainView(const RecordBatch& batch) {
  Table table{.directed = batch.directed};
  const std::size_t rows = batch.rows();
  for (const TypedColumn& column : batch.columns) {
    auto& values = table.columns.emplace_back(Column{column.name}).values;
    if (const auto* const strings = std::get_if<Strings>(&column.values)) {
      auto& text = values.emplace<Column::Text>(rows);
      for (std::size_t row = 0; row < rows; ++row) text[row] = (*strings)[row];
    } else {
      auto& numbers = values.emplace<Column::Numbers>(rows);
      for (std::size_t row = 0; row < rows; ++row) numbers[row] = NumberAt(column, row);
    }
  }
  return table;
}

}  // namespace edgewise::inline common
