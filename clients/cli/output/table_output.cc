#include "clients/cli/output/table_output.h"

#include "graph/io/formats/graphml_writer.h"

namespace edgewise::cli {

TableOutput::TableOutput(const std::string& path, const Arguments& arguments)
    : format_(FormatOf(path)), destination_(path) {
  const bool has_cells = format_ == TableFormat::kCsv || format_ == TableFormat::kTsv;
  writer_ = TableWriter::For(format_, destination_.out(), FormulasOf(arguments, has_cells));
}

void TableOutput::CheckCanWrite(const Graph& graph) const {
  if (format_ == TableFormat::kGraphMl)
    graph::CheckXmlCanHold(graph::GraphAccess::Unwrap(graph).ids);
}

void TableOutput::Commit() {
  writer_->Finish();
  destination_.Commit();
}

}  // namespace edgewise::cli
