// Columns as messages of the public API: typed, in Arrow's buffers, or plain.
#pragma once

#include <cstddef>

#include "edgewise/table.h"
#include "edgewise/v1/edgewise.pb.h"

namespace edgewise::protocol {

v1::RecordBatch Encode(const RecordBatch& batch);
RecordBatch Decode(const v1::RecordBatch& batch);

// The rows from `first` up to `last`.
v1::Column Encode(const Column& column, std::size_t first, std::size_t last);
Column Decode(const v1::Column& column);
v1::ResultChunk Encode(const Table& table);

}  // namespace edgewise::protocol
