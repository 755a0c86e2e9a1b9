// The Stanford collection (SNAP): an edge list below comments, one of which has the counts.
//
//   # Nodes: 7115 Edges: 103689
//
// A file that was cut into parts has that comment in the first, so the rows of the edge lists that
// follow count too.
#include <algorithm>
#include <optional>

#include "common/errors.h"
#include "graph/io/declared.h"
#include "graph/io/format.h"
#include "graph/io/table/edge_list_reader.h"
#include "graph/io/word_reader.h"

namespace edgewise::graph {
namespace {

std::optional<std::uint64_t> EdgesDeclaredBy(std::string_view comment) {
  WordReader words(comment);
  const bool fits = words.Next() == "#" && words.Next() == "nodes:" && IsCount(words.Next()) &&
                    words.Next() == "edges:";
  return fits ? AsNumber(words.Next()) : std::nullopt;
}

bool HasSnapSignature(Opening opening) {
  const auto end = std::ranges::find_if(opening, [](auto line) { return !line.starts_with('#'); });
  return std::any_of(opening.begin(), end,
                     [](auto line) { return EdgesDeclaredBy(line).has_value(); });
}

// Some files have a row for each direction of the edges that they count.
void CheckCount(const DeclaredCount& edges, const std::string& file,
                std::span<const std::uint64_t> rows_of_parts) {
  std::uint64_t rows = 0;
  for (const std::uint64_t more : rows_of_parts) {
    rows += more;
    if (rows == edges.value || rows == 2 * edges.value) return;
  }
  try {
    edges.Check(file, rows);
  } catch (const Error& error) {
    Reject("{}; --format edgelist reads it as it is", error.what());
  }
}

void ReadSnap(LineReader& file, Reading& reading) {
  std::optional<DeclaredCount> declared;
  const std::size_t part = reading.edge_list_rows.size();
  ReadEdgeList(file, reading, [&](std::string_view comment) {
    const std::optional<std::uint64_t> edges = EdgesDeclaredBy(Lowercase(comment));
    if (!edges) return;
    // Files get concatenated.
    declared = {*edges + (declared ? declared->value : 0), file.number(), "edge"};
  });
  if (!declared) return;
  reading.last_checks.emplace_back([&reading, part, edges = *declared, name = file.name()] {
    CheckCount(edges, name, std::span(reading.edge_list_rows).subspan(part));
  });
}

}  // namespace

constexpr Format kSnap = {.name = "snap",
                          .takes = Format::kEveryTable,
                          .has_signature = HasSnapSignature,
                          .read = ReadSnap};

}  // namespace edgewise::graph
