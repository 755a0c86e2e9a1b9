// Reads a list of vertices: an id a line, in double quotes if it starts with # or % or a blank.
#include "common/text.h"
#include "edgewise/graph.h"
#include "graph/id_table.h"
#include "graph/io/cells.h"
#include "graph/io/formats.h"
#include "graph/io/line_reader.h"

namespace edgewise {

VertexList ReadVertexList(const std::string& path) {
  LineReader file(path);
  RejectBinaryFormats(file);
  VertexList list{.file = file.name()};
  Cells cells('\n');  // No line holds this delimiter, so each is one cell.
  while (const std::optional<std::string_view> line = file.Next()) {
    if (Trim(*line).empty() || LooksLikeComment(*line)) continue;
    const Cells::Outcome outcome = cells.Split(*line);
    if (outcome != Cells::Outcome::kSplit) file.RejectAt(file.number(), Describe(outcome));
    try {
      CheckId(cells[0]);
    } catch (const Error& error) {
      file.RejectAt(file.number(), error.what());
    }
    list.ids.emplace_back(cells[0]);
    list.lines.push_back(file.number());
  }
  return list;
}

}  // namespace edgewise
