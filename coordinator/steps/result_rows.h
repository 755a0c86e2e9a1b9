// A table on its way to a user: in parts, perhaps back on the rows of the input, and with places.
#pragma once

#include "coordinator/steps/result_table.h"
#include "edgewise/client.h"

namespace edgewise::coordinator {

// Refuses to keep or to draw what the graph lacks, for a table whose rows stand for `subject`.
void CheckCanJoin(const GraphInfo& graph, algorithms::RowKind subject,
                  const ResultOptions& options);

// Hands over parts of about `part_bytes`, at least one, for as long as `sink` returns true.
void StreamRows(const ResultTable& table, const ResultOptions& options, std::size_t part_bytes,
                const std::function<bool(RecordBatch)>& sink);

}  // namespace edgewise::coordinator
