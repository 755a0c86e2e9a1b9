// What the files of the module share. No other code sees Arrow's headers.
#pragma once

#include <arrow/api.h>

#include <new>

#include "common/errors.h"
#include "graph/io/columnar/arrow_library.h"

namespace edgewise::graph {

inline void Check(const arrow::Status& status) {
  if (status.IsOutOfMemory()) throw std::bad_alloc();
  if (!status.ok()) Reject("{}", status.message());
}

template <typename T>
T Checked(arrow::Result<T>&& result) {
  Check(result.status());
  return std::move(result).ValueUnsafe();
}

// values.cc: between values of any type and their text.

using ArrayPointer = std::shared_ptr<arrow::Array>;
using TypePointer = std::shared_ptr<arrow::DataType>;

// A dictionary's type is that of its values.
TypePointer Decoded(const TypePointer& type);
std::shared_ptr<arrow::LargeStringArray> TextOf(const ArrayPointer& values);
// Empty text is no value. The type is not nested.
arrow::Result<ArrayPointer> ValuesOf(const arrow::LargeStringArray& texts, const TypePointer& type);
// Not a copy.
arrow::LargeStringArray ViewOf(std::span<const std::int64_t> offsets, std::span<const char> bytes);

// A type travels as a schema of one field, since a geometry has some of it in the metadata.
std::string PackType(const arrow::Schema& schema, int field);
std::shared_ptr<arrow::Schema> UnpackType(const std::string& type);

// reading.cc and writing.cc

std::unique_ptr<ColumnarFile> OpenFile(Container container, int descriptor);
std::unique_ptr<ColumnarWriter> NewWriter(Container container,
                                          std::function<void(std::string_view)> sink);

}  // namespace edgewise::graph
