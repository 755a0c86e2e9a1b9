// What a graph keeps of its input, so that a result can go back onto the user's own rows.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "common/frozen_columns.h"
#include "common/ids.h"
#include "edgewise/graph.h"

namespace edgewise::graph {

struct Selection;

// For rows, and again for vertices.
inline constexpr std::size_t kMaxKeptColumns = 1000;
inline constexpr std::size_t kMaxKeptNameBytes = 1000;
// It must fit in a message.
inline constexpr std::size_t kMaxKeptCellBytes = std::size_t{2} << 20U;
inline constexpr std::size_t kMaxTypeBytes = 1U << 14U;  // It goes with each batch of a result.

// An edge that a row has gone into.
struct RowEdge {
  static constexpr std::uint32_t kNone = ~0U;
  static constexpr std::uint32_t kOutweighed = 1U << 31U;

  bool exists() const { return bits != kNone; }
  EdgeId edge() const { return bits & ~kOutweighed; }
  // Not if it was merged into a repeat with another weight.
  bool has_score() const { return (bits & kOutweighed) == 0; }

  std::uint32_t bits = kNone;
};

// Only an undirected row of a directed graph has the second.
using InputRow = std::array<RowEdge, 2>;

// Cells are as they were written, and empty where there were none.
struct KeptColumn {
  std::string name;
  FrozenStrings cells;
  std::string type;  // As TypedColumn::arrow_type.

  static auto Fields(auto& self) { return std::tie(self.name, self.cells, self.type); }
};

struct KeptInput {
  SharedArray<InputRow> rows;  // All of them, or none.
  std::vector<KeptColumn> of_rows;
  std::vector<KeptColumn> of_vertices;
  std::uint32_t srid = 0;  // The EPSG code of its coordinates, if the file says.
  std::string id_type;     // As that of a column. It is kept even if no column is.

  // Of the rows and the vertices that a subgraph has.
  KeptInput For(const Selection& selection) const;

  static auto Fields(auto& self) {
    return std::tie(self.rows, self.of_rows, self.of_vertices, self.srid, self.id_type);
  }
};

// Fills in what GraphInfo says of it.
GraphInfo Describe(const KeptInput& kept, GraphInfo info);

FrozenStrings FreezeText(Strings cells);

std::vector<std::string> NamesOf(const std::vector<KeptColumn>& columns);

// Whether the list is just "all".
bool WantsAll(const std::vector<std::string>& wanted);

// The places among `names` of the wanted columns. Refuses one that is not there.
std::vector<std::size_t> FindKept(const std::vector<std::string>& names,
                                  const std::vector<std::string>& wanted);

// The name itself, or else with the first of _2, _3 and so on that is not taken.
std::string FreeName(const std::string& name, const std::vector<std::string>& taken);

// Each refuses what is past the limits above.
void CheckKeptName(std::string_view name, std::size_t columns_before);
void CheckKeptCell(std::string_view cell);
std::string CheckedType(std::string type);

}  // namespace edgewise::graph
