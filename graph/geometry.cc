#include "graph/geometry.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "common/errors.h"
#include "common/text.h"
#include "graph/io/table/names.h"
#include "graph/io/table/sample.h"

namespace edgewise::graph {
namespace {

class WktParser {
 public:
  explicit WktParser(std::string_view text) : whole_(text), rest_(text) {}

  // Each takes what it names, if that comes next.
  bool Take(std::string_view word) {
    SkipSpace();
    const bool is_next = Lowercase(rest_.substr(0, word.size())) == Lowercase(word);
    if (is_next) rest_.remove_prefix(word.size());
    return is_next;
  }

  std::uint32_t TakeSrid() {
    std::uint32_t srid = 0;
    if (!Take("SRID=")) return srid;
    rest_ = {std::from_chars(rest_.begin(), rest_.end(), srid).ptr, rest_.end()};
    Take(";");
    return srid;
  }

  // Whether the text is of this type, and not just prose that starts with its word.
  bool Opens(std::string_view type) {
    TakeSrid();
    if (!Take(type)) return false;
    TakeDimensions();
    return Take("EMPTY") || (Take("(") && (Take("(") || TakeNumber()));
  }

  Shape Parse() && {
    Shape shape{.srid = TakeSrid()};
    const bool is_point = Take("POINT");
    const bool has_parts = !is_point && Take("MULTI");
    Expect(is_point || Take("LINESTRING"));
    TakeDimensions();
    if (!Take("EMPTY")) {
      Expect(!has_parts || Take("("));
      do {
        shape.parts.push_back(TakePoints());
        Expect(is_point == (shape.parts.back().size() == 1));
      } while (has_parts && Take(","));
      Expect(!has_parts || Take(")"));
    }
    SkipSpace();
    Expect(rest_.empty());
    return shape;
  }

 private:
  void Expect(bool is_so) const {
    if (is_so) return;
    Reject(
        "the geometry {} is no whole POINT, LINESTRING or MULTILINESTRING in WKT; mend or empty it",
        Quoted(whole_));
  }

  void SkipSpace() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
  }

  void TakeDimensions() {
    Take("Z");
    Take("M");
  }

  std::optional<double> TakeNumber() {
    SkipSpace();
    double number = 0;
    const auto [end, error] = fast_float::from_chars(rest_.begin(), rest_.end(), number);
    if (error != std::errc()) return std::nullopt;
    rest_ = {end, rest_.end()};
    return number;
  }

  double TakeCoordinate() {
    const double number = TakeNumber().value_or(HUGE_VAL);
    Expect(std::isfinite(number));
    return number;
  }

  std::vector<Point> TakePoints() {
    std::vector<Point> points;
    Expect(Take("("));
    do {
      points.push_back({TakeCoordinate(), TakeCoordinate()});
      if (TakeNumber()) TakeNumber();
    } while (Take(","));
    Expect(Take(")"));
    return points;
  }

  const std::string_view whole_;
  std::string_view rest_;
};

// By the first cell that has a value, among the first so many that are not empty.
bool HoldsWkt(const FrozenStrings& cells, std::initializer_list<std::string_view> types) {
  auto next = cells.offsets.begin();
  for (std::size_t looks = 0; looks < kSampleRows; ++looks) {
    next = std::upper_bound(next, cells.offsets.end(), *next);
    if (next == cells.offsets.end()) break;
    const std::string_view cell = cells[next - cells.offsets.begin() - 1];
    if (IsMissing(cell)) continue;
    return std::ranges::any_of(types, [&](auto type) { return WktParser(cell).Opens(type); });
  }
  return false;
}

// Of several, the one that is named geometry, or else the first.
std::optional<std::size_t> FindWkt(const std::vector<KeptColumn>& columns,
                                   std::initializer_list<std::string_view> types) {
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if ((!found || Folded(columns[i].name) == "geometry") && HoldsWkt(columns[i].cells, types))
      found = i;
  }
  return found;
}

std::optional<std::size_t> FindAnyName(const std::vector<KeptColumn>& columns,
                                       std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    const auto found = std::ranges::find(columns, name, [](auto& one) { return Folded(one.name); });
    if (found != columns.end()) return found - columns.begin();
  }
  return std::nullopt;
}

// A coordinate has no separators of thousands, so a comma in it is the decimal mark.
std::optional<double> CoordinateIn(std::string_view cell) {
  if (IsMissing(Trim(cell))) return std::nullopt;
  std::string text(Trim(cell));
  std::ranges::replace(text, ',', '.');
  double number = HUGE_VAL;
  if (IsDecimal(text))
    fast_float::from_chars(text.data() + text.starts_with('+'), text.data() + text.size(), number);
  if (!std::isfinite(number))
    Reject("the coordinate {} is no number; mend or empty it", Quoted(cell));
  return number;
}

}  // namespace

Shape ParseWkt(std::string_view text) {
  return IsMissing(text) ? Shape() : WktParser(text).Parse();
}

Places::Places(const KeptInput& kept)
    : kept_(kept),
      line_column_(FindWkt(kept.of_rows, {"LINESTRING", "MULTILINESTRING"})),
      point_column_(FindWkt(kept.of_vertices, {"POINT"})),
      x_(FindAnyName(kept.of_vertices, {"x", "xcoord", "lon", "lng", "long", "longitude"})),
      y_(FindAnyName(kept.of_vertices, {"y", "ycoord", "lat", "latitude"})) {}

void Places::CheckAll() const {
  for (std::size_t row = 0; line_column_ && row < kept_.rows.size(); ++row)
    ParseWkt(kept_.of_rows[*line_column_].cells[row]);
  for (VertexId v = 0; has_vertices() && v < kept_.of_vertices.front().cells.size(); ++v)
    PointOf(v);
}

std::string Places::OfVertex(VertexId v) const {
  const std::optional<Point> point = PointOf(v);
  return point ? WithSrid(fmt::format("POINT ({} {})", point->x, point->y)) : "";
}

std::string Places::OfEdge(Edge ends, std::optional<std::size_t> row) const {
  if (line_column_ && row) {
    const std::string_view line = kept_.of_rows[*line_column_].cells[*row];
    if (!IsMissing(line)) return WithSrid(line);
  }
  const std::optional<Point> from = PointOf(ends.source);
  const std::optional<Point> to = PointOf(ends.target);
  if (!from || !to) return {};
  return WithSrid(fmt::format("LINESTRING ({} {}, {} {})", from->x, from->y, to->x, to->y));
}

std::optional<Point> Places::PointOf(VertexId v) const {
  const auto cell = [&](std::size_t column) { return kept_.of_vertices[column].cells[v]; };
  if (point_column_) {
    const Shape shape = ParseWkt(cell(*point_column_));
    return shape.is_point() ? std::optional(shape.parts[0][0]) : std::nullopt;
  }
  if (!x_ || !y_) return std::nullopt;
  const std::optional<double> x = CoordinateIn(cell(*x_));
  const std::optional<double> y = CoordinateIn(cell(*y_));
  return x && y ? std::optional(Point{*x, *y}) : std::nullopt;
}

std::string Places::WithSrid(std::string_view wkt) const {
  if (kept_.srid == 0 || WktParser(wkt).TakeSrid() != 0) return std::string(wkt);
  return fmt::format("SRID={};{}", kept_.srid, wkt);
}

}  // namespace edgewise::graph
