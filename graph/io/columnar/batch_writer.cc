#include "graph/io/columnar/batch_writer.h"

#include <algorithm>

#include "common/text.h"
#include "graph/io/columnar/table.h"
#include "graph/io/declared.h"
#include "graph/io/table/names.h"
#include "graph/kept_input.h"

namespace edgewise::graph {
namespace {

bool LackTheirType(const RecordBatch& rows) {
  const TypedColumn& first = rows.columns.front();
  const bool are_vertices = first.holds_ids && first.name == "vertex";
  const auto says_so = [](const TypedColumn& kept) {
    return NamesTypes(kept.name) && kept.size() > 0 && IsTypeOfArc(TextAt(kept, 0));
  };
  return rows.directed && !are_vertices && std::ranges::none_of(rows.columns, says_so);
}

// Spark and DuckDB do not tell names apart by their case.
std::string FreeNameForTypes(const RecordBatch& rows) {
  std::vector<std::string> taken(rows.columns.size());
  std::ranges::transform(rows.columns, taken.begin(), Lowercase, &TypedColumn::name);
  return FreeName("type", taken);
}

}  // namespace

BatchWriter::BatchWriter(Container container, Output& out)
    : file_(LoadArrow().Write(container, std::bind_front(&Output::Write, &out))) {}

void BatchWriter::Add(const RecordBatch& rows) {
  if (!std::exchange(has_begun_, true) && LackTheirType(rows)) {
    file_->AddConstant(FreeNameForTypes(rows), std::string(kTypeOfArc));
    if (rows.rows() == 0) file_->AddMetadata(std::string(kDirectedKey), "true");
  }
  file_->Add(rows.columns);
}

}  // namespace edgewise::graph
