// Rows as a Parquet or Arrow file. Arcs say in a column that they are arcs, since the frames of
// pandas, Dask and Polars drop a file's metadata.
#pragma once

#include <memory>

#include "graph/io/columnar/arrow_library.h"
#include "graph/io/output.h"

namespace edgewise::graph {

class BatchWriter {
 public:
  BatchWriter(Container container, Output& out);

  // At least once, and always with the same columns.
  void Add(const RecordBatch& rows);
  void Finish() { file_->Finish(); }

 private:
  const std::unique_ptr<ColumnarWriter> file_;
  bool has_begun_ = false;
};

}  // namespace edgewise::graph
