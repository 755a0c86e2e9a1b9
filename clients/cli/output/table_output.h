// Where one table goes, in the format that the name of its file asks for.
#pragma once

#include <memory>
#include <string>

#include "clients/cli/output/destination.h"
#include "clients/cli/output/table_writer.h"

namespace edgewise::cli {

class TableOutput {
 public:
  // "-" is standard output, as CSV.
  TableOutput(const std::string& path, const Arguments& arguments);

  bool Replaces(const AtomicFile& other) const { return destination_.Replaces(other); }
  // Refuses ids that the format cannot hold, and places that it cannot draw.
  void CheckCanWrite(const Graph& graph) const;

  void Write(const RecordBatch& rows) { writer_->Add(rows); }
  void Commit();

 private:
  TableFormat format_;
  Destination destination_;
  std::unique_ptr<TableWriter> writer_;
};

}  // namespace edgewise::cli
