// A feature for each row. Coordinates stay as they are, and are never projected.
#include <fmt/ranges.h>

#include "clients/cli/output/cell.h"
#include "clients/cli/output/maps.h"
#include "common/errors.h"
#include "common/text.h"

namespace edgewise::cli {
namespace {

std::string GeometryOf(const graph::Shape& shape) {
  if (shape.parts.empty()) return "null";
  std::vector<std::string> parts;
  for (const std::vector<graph::Point>& points : shape.parts) {
    std::string& text = parts.emplace_back();
    for (const auto [x, y] : points)
      text += fmt::format("{}[{},{}]", text.empty() ? "" : ",", x, y);
    if (!shape.is_point()) text = fmt::format("[{}]", text);
  }
  if (parts.size() > 1)
    return fmt::format(R"({{"type":"MultiLineString","coordinates":[{}]}})", fmt::join(parts, ","));
  return fmt::format(R"({{"type":"{}","coordinates":{}}})",
                     shape.is_point() ? "Point" : "LineString", parts.front());
}

class GeoJsonWriter final : public TableWriter {
 public:
  explicit GeoJsonWriter(graph::Output& out) : out_(out) {}

  void Add(const RecordBatch& rows) override {
    if (!std::exchange(has_begun_, true)) out_.Write(R"({"type":"FeatureCollection","features":[)");
    const auto properties = std::span(rows.columns).first(rows.columns.size() - 1);
    std::vector<std::string> keys;
    for (const TypedColumn& column : properties)
      keys.push_back((keys.empty() ? "" : ",") + JsonString(column.name) + ':');
    for (std::size_t row = 0; row < rows.rows(); ++row) {
      out_.Write(count_++ == 0 ? "\n" : ",\n");
      out_.Write(R"({"type":"Feature","properties":{)");
      for (std::size_t i = 0; i < keys.size(); ++i)
        out_.Write(keys[i] + ValueAt(properties[i], row));
      const graph::Shape shape = graph::ParseWkt(rows.columns.back().strings()[row]);
      out_.Print(R"(}},"geometry":{}}})", GeometryOf(shape));
      Note(shape);
    }
  }

  // The standard has dropped "crs", but GDAL, and so QGIS, still place a layer by it.
  void Finish() override {
    out_.Write("\n]");
    if (srid_ != 0 && srid_ != kWgs84) {
      out_.Print(R"(,"crs":{{"type":"name","properties":{{"name":"urn:ogc:def:crs:EPSG::{}"}}}})",
                 srid_);
    }
    out_.Write("}\n");
    if (srid_ == 0 && !fits_the_globe_)
      out_.Warn(
          "the coordinates are not degrees, and the input names no system; set it in your GIS");
    if (unplaced_ > 0) out_.Warn(Counted(unplaced_, "row has", "rows have") + " no geometry");
  }

 private:
  // GDAL types a field by its values, and one word among them would make all of it text.
  static std::string ValueAt(const TypedColumn& column, std::size_t row) {
    const std::optional<Cell> cell = Cell::At(column, row);
    if (cell && cell->Infinity()) return "null";
    std::string value = JsonAt(column, row);
    const bool is_real = cell && std::holds_alternative<TypedColumn::Doubles>(column.values);
    return is_real && value.find_first_of(".e") == std::string::npos ? value + ".0" : value;
  }

  void Note(const graph::Shape& shape) {
    if (shape.srid != 0 && srid_ != 0 && shape.srid != srid_)
      Reject("the geometries are in EPSG:{} and in EPSG:{}; bring them into one", srid_,
             shape.srid);
    srid_ = std::max(srid_, shape.srid);
    fits_the_globe_ = fits_the_globe_ && FitsTheGlobe(shape);
    unplaced_ += shape.parts.empty() ? 1 : 0;
  }

  graph::Output& out_;
  bool has_begun_ = false;
  bool fits_the_globe_ = true;
  std::uint32_t srid_ = 0;
  std::uint64_t count_ = 0;
  std::uint64_t unplaced_ = 0;
};

}  // namespace

std::unique_ptr<TableWriter> NewGeoJsonWriter(graph::Output& out) {
  return std::make_unique<GeoJsonWriter>(out);
}

}  // namespace edgewise::cli
