// Where edges and vertices lie on a map, as the kept columns have it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "graph/edge_list.h"
#include "graph/kept_input.h"

namespace edgewise::graph {

struct Point {
  double x = 0;
  double y = 0;
};

// A point is one part with one point. A shape that is empty has no parts.
struct Shape {
  bool is_point() const { return parts.size() == 1 && parts.front().size() == 1; }

  std::vector<std::vector<Point>> parts;
  std::uint32_t srid = 0;
};

// A POINT, LINESTRING or MULTILINESTRING, perhaps after "SRID=4326;". Heights and measures are left
// out. No text, or a word for no value, is an empty shape. Refuses anything else.
Shape ParseWkt(std::string_view text);

// Finds the columns that hold places. Keeps a reference.
class Places {
 public:
  explicit Places(const KeptInput& kept);

  bool has_vertices() const { return point_column_ || (x_ && y_); }
  bool has_edges() const { return line_column_ || has_vertices(); }

  // Those that hold WKT, among the columns of rows and among those of vertices.
  std::optional<std::size_t> line_column() const { return line_column_; }
  std::optional<std::size_t> point_column() const { return point_column_; }

  // Refuses a cell that should hold a place, and does not.
  void CheckAll() const;

  // As WKT, which is empty if the place is not known. An edge has the line of its row, or else a
  // straight one between its ends.
  std::string OfVertex(VertexId v) const;
  std::string OfEdge(Edge ends, std::optional<std::size_t> row) const;

 private:
  std::optional<Point> PointOf(VertexId v) const;
  std::string WithSrid(std::string_view wkt) const;

  const KeptInput& kept_;
  std::optional<std::size_t> line_column_;
  std::optional<std::size_t> point_column_;
  std::optional<std::size_t> x_;
  std::optional<std::size_t> y_;
};

}  // namespace edgewise::graph
