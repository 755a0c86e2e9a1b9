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
  std::function<std::string(std::size_t column)> cell;
  const Row* names = nullptr;  // Empty without a header.
  const Row* types = nullptr;  // Only of typed columns, whose rows count as lines from 1.
};

// Adds the vertices of one list to a graph, and keeps their other cells.
class VertexAdder {
 public:
  explicit VertexAdder(Reading& reading) : reading_(reading) {}

  VertexId operator()(const ListedVertex& listed);

 private:
  Reading& reading_;
  Row names_;
  std::vector<std::size_t> columns_;  // By name: the keeper's.
};

using VertexVisitor = std::function<void(const ListedVertex&)>;

void ForEachListedVertex(LineReader& file, const VertexVisitor& visit);
// Returns the name of the first file. Refuses several, unless they are Parquet or Arrow.
std::string ForEachListedVertex(const std::string& path, const std::string& encoding,
                                bool wants_cells, const VertexVisitor& visit);

// For a file such as nodes.csv among the parts of a graph.
void ReadTableOfVertices(LineReader& file, const Sample& sample, Reading& reading);
void ReadTableOfVertices(const std::function<void(const VertexVisitor&)>& list,
                         const Sample& sample, Reading& reading);

}  // namespace edgewise::graph
