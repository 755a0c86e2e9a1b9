// Reads a list of vertices: an id a line, or a table whose header names the column of ids.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "graph/io/line_reader.h"
#include "graph/io/reading.h"

namespace edgewise::graph {

struct ListedVertex {
  std::string_view id;
  std::uint64_t line = 0;
  bool may_be_header = false;  // The first of a single column: "id", or a word above numbers.
  const Cells* cells = nullptr;
  const Row* names = nullptr;  // Empty without a header.
};

// Adds the vertices of one list to a graph, and keeps their other cells.
class VertexAdder {
 public:
  explicit VertexAdder(Reading& reading) : reading_(reading) {}

  VertexId operator()(const ListedVertex& listed);

 private:
  Reading& reading_;
  std::vector<std::size_t> columns_;
};

using VertexVisitor = std::function<void(const ListedVertex&)>;

void ForEachListedVertex(LineReader& file, const VertexVisitor& visit);
// Returns the name of the file. Refuses a folder or an archive that holds several.
std::string ForEachListedVertex(const std::string& path, const std::string& encoding,
                                const VertexVisitor& visit);

// For a file such as nodes.csv among the parts of a graph.
void ReadTableOfVertices(LineReader& file, const Sample& sample, Reading& reading);

}  // namespace edgewise::graph
