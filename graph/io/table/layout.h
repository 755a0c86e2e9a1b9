// The one place that decides how a table is laid out, for files and for frames. The table says, or
// the options say, or it is refused with the flag for each reading. docs/input.md has the rules.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "edgewise/graph.h"
#include "graph/io/table/sample.h"

namespace edgewise::graph {

enum class TableKind : std::uint8_t { kEdges, kMatrix, kVertices };

enum class FirstRow : std::uint8_t {
  kHeader,
  kHeaderUnlessItRecurs,  // These two are for the rest of the input to settle.
  kEdgeUnlessAlone,
  kEdge,
};

// What ends a refusal with these two readings.
inline constexpr std::string_view kHeaderOrEdge =
    "\n  If it is a header, pass --header. If it is an edge, pass --no-header.";
inline constexpr std::string_view kListOrEdges =
    "\n  If each row is a vertex and its neighbours, pass --format adjacency-list. If each is one "
    "edge, pass --format edgelist.";

// Positions count from 0.
struct Layout {
  TableKind kind = TableKind::kEdges;
  FirstRow first_row = FirstRow::kEdge;
  Row names;  // By column: of a header, a comment or the part before. Empty if there are none.
  std::size_t width = 0;
  char delimiter = kBlanks;  // Which stands for tabs too.
  std::size_t source = 0;
  std::size_t target = 1;
  std::optional<std::size_t> weight;     // What --weighted takes, or would take.
  std::string weight_key = "weight";     // Where that column holds attributes.
  std::optional<std::size_t> direction;  // Gephi's "Type".

  bool has_header() const { return first_row <= FirstRow::kHeaderUnlessItRecurs; }
  Rows BodyOf(const Sample& sample) const {
    return Rows(sample.rows).subspan(has_header() ? 1 : 0);
  }
  // For a flag or a message: by its name if that is plain and its own, else by its position.
  std::string NameOf(std::size_t column) const;

  // For each column. Without a header, it is named for its part or its position.
  Row NamesToKeep() const;
  // Whether it names more than the ends, the weights and the directions.
  bool NamesMore(bool is_weighted) const;
};

// Whether the user has said that the rows are edges, whatever their shape.
bool AreSaidToBeEdges(const ReadOptions& options);

// The sample has a row. `before` is the layout of the file before, which this one may continue.
Layout LayOut(const Sample& sample, const ReadOptions& options, const Layout* before = nullptr);

// Of a table with these names: the columns whose first rows may decide its layout. The others can
// be empty in its sample.
std::vector<std::size_t> ColumnsToSample(const Row& names, const ReadOptions& options);

// Whether the first row holds the counts of the vertices and of the `rest` of the rows.
bool MayCountTheRest(const Sample& sample, std::uint64_t rest);

}  // namespace edgewise::graph
