// The writers of maps. The last column of their rows is WKT, and empty where no place is known.
#pragma once

#include <algorithm>
#include <cmath>
#include <ranges>

#include "clients/cli/output/table_writer.h"
#include "graph/geometry.h"

namespace edgewise::cli {

// RFC 7946. It streams.
std::unique_ptr<TableWriter> NewGeoJsonWriter(graph::Output& out);

// A picture with a legend. It holds all shapes until the end, to draw the highest last.
std::unique_ptr<TableWriter> NewSvgWriter(graph::Output& out, std::string by);

inline constexpr std::uint32_t kWgs84 = 4326;

// Whether its coordinates could be longitudes and latitudes.
inline bool FitsTheGlobe(const graph::Shape& shape) {
  return std::ranges::all_of(shape.parts | std::views::join, [](graph::Point point) {
    return std::abs(point.x) <= 180 && std::abs(point.y) <= 90;
  });
}

}  // namespace edgewise::cli
