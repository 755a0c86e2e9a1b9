#include "algorithms/dissection/cell.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "algorithms/dissection/separator.h"

namespace edgewise::algorithms::dissection {
namespace {

// A square grid is cut at the root of its size.
std::size_t MostToCut(VertexId size) { return 2 * static_cast<std::size_t>(std::sqrt(size)) + 8; }

std::array<Cell, 2> HalvesOf(const Cell& cell, std::span<const std::uint8_t> side) {
  std::array<Cell, 2> halves;
  std::vector<VertexId> place(cell.size());
  for (VertexId v = 0; v < cell.size(); ++v) {
    Cell& half = halves[side[v]];
    place[v] = half.size();
    half.nodes.push_back(cell.nodes[v]);
    half.open.push_back(cell.open[v]);
  }
  for (VertexId v = 0; v < cell.size(); ++v) {
    Csr& within = halves[side[v]].neighbours;
    for (const ArcId arc : cell.neighbours.arcs(v)) {
      const VertexId head = cell.neighbours.head[arc];
      if (side[head] == side[v]) within.head.push_back(place[head]);
    }
    within.first_arc.push_back(static_cast<ArcId>(within.head.size()));
  }
  return halves;
}

}  // namespace

Split SplitCell(const Cell& cell, std::size_t most_pieces, VertexId leaf_size,
                const std::stop_token& stop) {
  Split split;
  std::vector<VertexId>& members = split.pieces.emplace_back(cell).nodes;
  std::iota(members.begin(), members.end(), 0);
  while (split.pieces.size() < most_pieces && split.pieces.front().size() > leaf_size) {
    Cell& largest = split.pieces.front();
    const std::optional<Bisection> bisection =
        Bisect(largest.neighbours, largest.open, MostToCut(largest.size()), stop);
    if (!bisection) break;
    for (const VertexId v : bisection->separator) {
      split.separator.push_back(largest.nodes[v]);
      largest.open[v] = 0;
    }
    auto [one, other] = HalvesOf(largest, bisection->side);
    largest = std::move(one);
    split.pieces.push_back(std::move(other));
    std::ranges::sort(split.pieces, std::greater(), [](const Cell& piece) {
      return std::pair(piece.size(), piece.nodes.front());
    });
  }
  return split;
}

}  // namespace edgewise::algorithms::dissection
