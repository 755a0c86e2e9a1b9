// Tables that are no lists of edges, or may be none: matrices, tables of vertices, adjacency lists,
// and rows below a row that counts them.
#include <algorithm>
#include <set>

#include "common/errors.h"
#include "graph/io/sources/input.h"
#include "graph/io/table/attributes.h"
#include "graph/io/table/names.h"
#include "graph/io/table/rules.h"
#include "graph/io/table/weight_reader.h"
#include "graph/io/word_reader.h"
#include "graph/numbering.h"

namespace edgewise::graph {
namespace {

// Up to this width, a square table may as well be a few edges.
constexpr std::size_t kWidestEdges = 4;

// The square of so many columns, from `first` on.
struct Square {
  Rows rows;
  std::size_t first = 0;
  std::size_t size = 0;

  std::optional<double> At(std::size_t r, std::size_t c) const {
    return EntryOf(CellOf(rows[r], first + c));
  }
  bool All(const auto& holds) const {
    for (std::size_t r = 0; r < rows.size(); ++r) {
      for (std::size_t c = 0; c < size; ++c) {
        if (!holds(r, c)) return false;
      }
    }
    return true;
  }
  bool Fits(const Sample& sample) const {
    return sample.is_whole ? rows.size() == size : rows.size() <= size;
  }
  bool HasNumbers() const {
    return All([&](auto r, auto c) { return At(r, c).has_value(); });
  }
  bool HasZeroDiagonal() const {
    return All([&](auto r, auto c) { return r != c || At(r, c) == 0; });
  }
  bool IsBinary() const {
    return All([&](auto r, auto c) { return At(r, c) == 0 || At(r, c) == 1; });
  }
  bool IsSymmetric() const {
    return All([&](auto r, auto c) { return c >= rows.size() || At(r, c) == At(c, r); });
  }
};

// With the same labels above the columns and beside the rows. R leaves out the cell in the corner.
bool IsLabelledMatrix(const Sample& sample) {
  const Row& top = sample.rows.front();
  const Rows body = Rows(sample.rows).subspan(1);
  const bool has_corner = body.empty() || body.front().size() <= top.size();
  const auto labels = std::span(top).subspan(has_corner ? 1 : 0);
  const Square square{body, 1, labels.size()};
  if (labels.size() < 2 || body.empty() || !square.Fits(sample) || (has_corner && IsNumber(top[0])))
    return false;
  std::set<std::string_view> unseen(labels.begin(), labels.end());
  if (!std::ranges::all_of(body, [&](const Row& row) { return unseen.erase(row[0]) == 1; }))
    return false;
  if (!AreNumbered(labels)) return true;
  // pandas numbers the rows and the columns of any table, so the entries must speak too.
  if (square.size > kWidestEdges)
    return square.HasZeroDiagonal() || square.IsSymmetric() || square.IsBinary();
  return square.size > 2 && square.HasZeroDiagonal() && square.IsSymmetric();
}

void CheckIsNoMatrix(const Sample& sample, const Layout& layout) {
  const Rows body = layout.BodyOf(sample);
  if (layout.width < 3 || body.empty()) return;
  const bool is_wide = layout.width > kWidestEdges;
  const bool is_tall = body.size() >= 3 || layout.has_header();
  const bool may_have_labels =
      is_wide || !IsNumber(body[0][0]) || (layout.has_header() && layout.names[0].empty());
  for (const std::size_t first : {0, 1}) {  // There may be labels beside the rows.
    const Square square{body, first, layout.width - first};
    if ((first == 1 && !may_have_labels) || !square.HasNumbers()) continue;
    const bool is_square = square.size >= 3 && square.Fits(sample);
    if ((is_tall && square.IsBinary()) ||
        (is_square && (square.HasZeroDiagonal() || (is_wide && sample.is_whole)))) {
      sample.Refuse(
          "this table of numbers may be an adjacency matrix, or a list of edges.\n  If it is a "
          "matrix, pass --format matrix. If each row is an edge, pass --format edgelist.");
    }
  }
}

// As in nodes.csv beside edges.csv.
bool IsTableOfVertices(const Sample& sample) {
  const std::string stem = Folded(FileName(sample.file).stem);
  const Rows body = Rows(sample.rows).subspan(1);
  return (stem.ends_with("nodes") || stem.ends_with("nodelist") || stem.ends_with("vertices")) &&
         FindNamedEnds(sample.rows.front()).empty() &&
         SampleColumn{body, 0}.CountDistinct() == body.size() &&
         (NamesVertices(sample.rows.front()[0]) || Overlap({body, 0}, {body, 1}) == 0);
}

// In a table without a header, a row that names the ends, and whose words no other row has.
bool IsLateHeader(const Sample& sample, const Row& row) {
  const auto has_its_id = [&](const Row& other) { return other != row && SharesAnEnd(row, other); };
  return NamingOf(row, {}) == Naming::kClear && std::ranges::none_of(sample.rows, has_its_id);
}

bool OpensBracket(const Row& row) {
  return row[0].find_first_of("([{") == 0 && row[0].find_first_of(")]}") == std::string::npos;
}

}  // namespace

TableKind KindOf(const Sample& sample, const ReadOptions& options) {
  if (options.header != false && IsLabelledMatrix(sample)) return TableKind::kMatrix;
  return IsTableOfVertices(sample) ? TableKind::kVertices : TableKind::kEdges;
}

void CheckRowsAreEdges(const Sample& sample, const ReadOptions& options, const Layout& layout) {
  if (FindNamedEnds(layout.names).empty()) CheckIsNoMatrix(sample, layout);
  if (!layout.names.empty()) return;
  for (std::size_t r = 0; const Row& row : sample.rows) {
    if (IsAttributes(CellOf(row, 1)))
      sample.Refuse(fmt::format("this row has one id, and then attributes.{}", kListOrEdges), r);
    if (r > 0 && !options.header.has_value() && !IsDecimal(row.back()) &&
        IsLateHeader(sample, row)) {
      sample.Refuse(
          fmt::format("this row is like a header, but edges stand above it.\n  If they are a "
                      "title, pass --skip-lines {}. If all are edges, pass --no-header.",
                      sample.lines[r] - 1),
          r);
    }
    ++r;
  }
  if (WordReader(sample.rows[0][0]).Next().ends_with(':')) {
    sample.Refuse(fmt::format(
        "this row starts with a word and a colon.{}\n  If it is a title, pass --skip-lines {}.",
        kListOrEdges, sample.lines.front()));
  }
  if (std::ranges::all_of(sample.rows, OpensBracket)) {
    sample.Refuse(
        "each row's first cell opens a bracket that it does not close.\n  Take off the brackets, "
        "or put each id in double quotes. If the ids are as shown, pass --format edgelist.");
  }
}

bool MayCountTheRest(const Sample& sample, std::uint64_t rest) {
  constexpr std::uint64_t kNoChance = 10;  // So many rows do not match a count by chance.
  const Row& first = sample.rows.front();
  const std::uint64_t a = AsNumber(first[0]).value_or(0);
  const std::uint64_t b =
      AsNumber(CellOf(first, first.size() == 3 && first[0] == first[1] ? 2 : 1)).value_or(0);
  std::set<std::string_view> ids;
  for (const Row& row : Rows(sample.rows).subspan(1)) ids.insert({row[0], CellOf(row, 1)});
  // The counts may come in either order, and each edge may have two rows.
  if (rest >= kNoChance)
    return ((b == rest || 2 * b == rest) && a >= ids.size()) || (a == rest && b >= ids.size());
  const auto is_counted = [a](std::string_view id) { return AsNumber(id).value_or(a + 1) <= a; };
  return rest > 0 && b == rest &&
         ((rest > 2 && a == ids.size()) || std::ranges::all_of(ids, is_counted));
}

}  // namespace edgewise::graph
