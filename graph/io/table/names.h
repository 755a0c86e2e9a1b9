// What the names of columns say. Case does not matter, nor do blanks and punctuation.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "edgewise/graph.h"
#include "graph/io/table/cells.h"

namespace edgewise::graph {

// "Node 1", "node_1" and ":NODE-1" are one name.
std::string Folded(std::string_view name);

// A name as written wins over one that is spelled otherwise. Refuses two that fit equally.
std::optional<std::size_t> FindName(std::span<const std::string> names, std::string_view name);

// A column that an option asks for is a name, or else a position from 1.
bool IsName(std::string_view column);

struct NamedEnds {
  std::size_t source = 0;
  std::size_t target = 0;
  bool is_usual = false;  // As source and target are. Start and end may as well be times.
};

// The usual pairs that the row has, or if it has none, the others.
std::vector<NamedEnds> FindNamedEnds(const Row& names);

// As gene1 and gene2 are, or A and B.
bool AreTwins(std::string_view first, std::string_view second);

// As V1, V2 and V3 are, or A, B and C.
bool AreSerial(std::string_view first, std::string_view second, std::string_view third);

// Such as "id" or "node".
bool NamesVertices(std::string_view name);

// The column that tells parallel edges apart, as in OSMnx and NetworkX.
inline bool NamesKeys(std::string_view name) { return Folded(name) == "key"; }

// Gephi's "Type", which may hold the directions. Where that name was taken, it has a number.
bool NamesTypes(std::string_view name);

// Of the names of vertices, the one that is most like an id.
std::optional<std::size_t> FindVertexColumn(const Row& names);

// As pandas names columns that have no names: 0, 1, 2.
bool AreNumbered(std::span<const std::string> names);

// How sure its words alone make it that a row is a header.
enum class Naming : std::uint8_t {
  kNone,
  kLikeIds,  // "u v" and "gene1 gene2" may as well be edges.
  kClear,
  kAskedFor,  // It has the names that the options give.
};

Naming NamingOf(const Row& row, const ReadOptions& options);

// The cells of a line that is a header for rows of this width, by whatever delimiter makes it one.
std::optional<Row> NamesIn(std::string_view line, std::size_t width, const ReadOptions& options);

}  // namespace edgewise::graph
