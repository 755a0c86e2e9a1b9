#include "clients/cli/output/table_output.h"

#include "graph/geometry.h"
#include "graph/io/formats/graphml_writer.h"

namespace edgewise::cli {

TableOutput::TableOutput(const std::string& path, const Arguments& arguments)
    : format_(FormatOf(path)), destination_(path) {
  const bool has_cells = format_ == TableFormat::kCsv || format_ == TableFormat::kTsv;
  writer_ = TableWriter::For(format_, destination_.out(), FormulasOf(arguments, has_cells),
                             arguments.Text("--by"));
}

void TableOutput::CheckCanWrite(const Graph& graph) const {
  const graph::LabeledGraph& whole = graph::GraphAccess::Unwrap(graph);
  if (format_ == TableFormat::kGraphMl) graph::CheckXmlCanHold(whole.ids);
  if (IsMap(format_)) graph::Places(whole.kept).CheckAll();
}

void TableOutput::Commit() {
  writer_->Finish();
  destination_.Commit();
}

}  // namespace edgewise::cli
