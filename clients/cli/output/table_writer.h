// Result rows as a file.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "edgewise/table.h"
#include "graph/io/output.h"
#include "graph/io/table/row_writer.h"

namespace edgewise::cli {

enum class TableFormat : std::uint8_t {
  kCsv,
  kTsv,
  kParquet,
  kArrow,
  kJsonLines,
  kGraphMl,
  kGeoJson,
  kSvg
};

// These take a last column with the place of each row, as WKT.
constexpr bool IsMap(TableFormat format) {
  return format == TableFormat::kGeoJson || format == TableFormat::kSvg;
}

// By the file's ending; CSV for .txt, and for none. Refuses any other.
TableFormat FormatOf(const std::string& path);

// Takes a result in pieces, which all have the same columns. Ids are as they were written. Numbers
// have the fewest digits that read back as the same double, and no exponent from 1e-4 up to 1e16.
class TableWriter {
 public:
  // `out` outlives the writer. A picture goes `by` that column, or else the first of numbers.
  static std::unique_ptr<TableWriter> For(TableFormat format, graph::Output& out,
                                          graph::Formulas formulas = graph::Formulas::kGuard,
                                          const std::string& by = "");

  virtual ~TableWriter() = default;

  virtual void Add(const RecordBatch& rows) = 0;
  // After at least one piece, which may have no rows.
  virtual void Finish() {}
};

}  // namespace edgewise::cli
