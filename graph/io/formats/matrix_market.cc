// Matrix Market: a square matrix, whose entry in row i and column j is an edge from i to j.
//
//   %%MatrixMarket matrix coordinate real symmetric
//   3 3 2          rows, columns, entries
//   2 1 0.5
//
// An `array` lists its values column by column, and there a 0 is no edge. Nor is a 0 that is
// stored as an entry, except that among weights it may also be a length.
#include <algorithm>
#include <optional>

#include "common/errors.h"
#include "graph/io/declared.h"
#include "graph/io/format.h"
#include "graph/io/line_reader.h"
#include "graph/io/output.h"
#include "graph/io/word_reader.h"

namespace edgewise::graph {
namespace {

// Some collections write it with one percent sign.
bool IsBanner(std::string_view line) {
  return line.starts_with("%%matrixmarket") || line.starts_with("%matrixmarket");
}

struct Banner {
  bool is_array = false;
  int values = 0;  // In each entry.
  bool is_general = false;
  bool is_skew = false;
};

std::string_view TakeOneOf(WordReader& words, std::initializer_list<std::string_view> choices) {
  const std::string_view word = words.Next();
  if (std::ranges::count(choices, word) == 0) {
    Reject("{} has no place in a banner such as {}", Quoted(word),
           "'%%MatrixMarket matrix coordinate real general'");
  }
  return word;
}

Banner ParseBanner(std::string_view line) {
  WordReader words(line);
  TakeOneOf(words, {"%%matrixmarket", "%matrixmarket"});
  TakeOneOf(words, {"matrix"});
  const bool is_array = TakeOneOf(words, {"coordinate", "array"}) == "array";
  const std::string_view field =
      TakeOneOf(words, {"pattern", "integer", "unsigned-integer", "real", "double", "complex"});
  const std::string_view symmetry =
      TakeOneOf(words, {"general", "symmetric", "skew-symmetric", "hermitian"});
  if (is_array && field == "pattern") Reject("an array cannot be a pattern");
  return {.is_array = is_array,
          .values = (field != "pattern" ? 1 : 0) + (field == "complex" ? 1 : 0),
          .is_general = symmetry == "general",
          .is_skew = symmetry == "skew-symmetric"};
}

bool IsSameSize(std::string_view a, std::string_view b) {
  return WordReader(a).After(0) == WordReader(b).After(0) &&
         WordReader(a).After(1) == WordReader(b).After(1) &&
         WordReader(a).After(2) == WordReader(b).After(2);
}

class MatrixMarketReader {
 public:
  MatrixMarketReader(LineReader& file, Reading& reading) : file_(file), reading_(reading) {}

  void Read() && {
    file_.ForEachLine([this](std::string_view line) { ReadLine(Trim(line)); });
    if (!entries_) Reject("{}: the file ends before the size of its matrix", file_.name());
    entries_->Check(file_.name(), entries_read_);
    const auto place = AddNumberedVertices(reading_, file_.name(), vertices_, 2 * entries_read_);
    std::move(edges_).AddToGraph(
        file_.name(), banner_->is_general ? Direction::kDirected : Direction::kSymmetric, place);
  }

 private:
  void ReadLine(std::string_view line) {
    if (line.empty()) return;
    if (!banner_) return ReadBanner(Lowercase(line));
    if (line.starts_with('%')) return NoteComment(line.substr(1));
    if (!entries_ && size_in_comment_ && !IsSameSize(line, size_in_comment_->text))
      ReadSize(WordReader(size_in_comment_->text), size_in_comment_->line);
    entries_ ? ReadEntry(WordReader(line)) : ReadSize(WordReader(line), file_.number());
  }

  // Some of the Network Repository's files have their size behind a %.
  void NoteComment(std::string_view text) {
    WordReader words(text);
    const std::string_view rows = words.Next();
    const bool is_size = AsNumber(rows) <= kMaxVertices && IsCount(rows) && words.Next() == rows &&
                         IsCount(words.Next()) && words.empty();
    if (is_size && !entries_ && !banner_->is_array)
      size_in_comment_ = {std::string(text), file_.number()};
  }

  void ReadBanner(std::string_view line) {
    banner_ = ParseBanner(line);
    if (reading_.weighted() && (banner_->values != 1 || banner_->is_skew))
      Reject("such a matrix holds no lengths; read it without --weighted");
  }

  void ReadSize(WordReader words, std::uint64_t line) {
    const std::uint64_t n = words.TakeCount("the count of rows", kMaxVertices);
    const std::uint64_t columns = words.TakeCount("the count of columns", kMaxVertices);
    if (n != columns) Reject("the matrix is {} by {}, but that of a graph is square", n, columns);
    const std::uint64_t triangle = n * (banner_->is_skew ? n - 1 : n + 1) / 2;
    const std::uint64_t entries = !banner_->is_array
                                      ? words.TakeCount("the count of entries", kMaxDeclaredRows)
                                      : (banner_->is_general ? n * n : triangle);
    words.ExpectEnd();
    vertices_ = {n, line};
    entries_ = {entries, line, "entry", "entries"};
    next_in_array_ = TopOfColumn(0);
  }

  void ReadEntry(WordReader words) {
    entries_->CheckRoomAfter(entries_read_++);
    const Edge edge = banner_->is_array ? StepThroughArray() : words.TakeEdge(vertices_.value);
    std::optional<std::string_view> value;
    bool is_zero = banner_->values > 0;
    for (int i = 0; i < banner_->values; ++i) {
      value = words.Take("the value");
      is_zero = is_zero && (banner_->is_array || IsDecimal(*value)) && IsZero("the value", *value);
    }
    words.ExpectEnd();
    if (is_zero && !IsZeroAnEdge()) return;
    edges_.Add(edge, banner_->values == 1 && !banner_->is_skew ? value : std::nullopt,
               file_.number());
  }

  bool IsZeroAnEdge() const {
    const std::optional<bool> given = reading_.options.zero_edges;
    if (given.has_value() || banner_->is_array || !reading_.wants_weights())
      return given.value_or(false);
    Reject(
        "this entry is a stored 0.\n  If that is an edge of weight 0, pass --zero-edges. If it is "
        "no edge, pass --no-zero-edges.");
  }

  Edge TopOfColumn(VertexId column) const {
    return {banner_->is_general ? 0 : column + (banner_->is_skew ? 1 : 0), column};
  }

  Edge StepThroughArray() {
    const Edge entry = next_in_array_;
    if (++next_in_array_.source == vertices_.value) next_in_array_ = TopOfColumn(entry.target + 1);
    return entry;
  }

  LineReader& file_;
  Reading& reading_;
  std::optional<Banner> banner_;
  std::optional<Sample::Comment> size_in_comment_;
  DeclaredCount vertices_;
  std::optional<DeclaredCount> entries_;
  std::uint64_t entries_read_ = 0;
  Edge next_in_array_;
  DeclaredEdges edges_{reading_};
};

void WriteMatrixMarket(const LabeledGraph& graph, Output& out) {
  const EdgeList& topology = graph.topology;
  out.Print("%%MatrixMarket matrix coordinate {} {}\n", IsWeighted(topology) ? "real" : "pattern",
            topology.directed ? "general" : "symmetric");
  const std::vector<VertexId> numbers = NumberFromOne(graph.ids, "%", out);
  out.Print("{0} {0} {1}\n", topology.vertex_count, topology.edge_count());
  for (EdgeId e = 0; const Edge edge : topology.edges) {
    VertexId row = numbers[edge.source];
    VertexId column = numbers[edge.target];
    if (!topology.directed && row < column) std::swap(row, column);  // The lower triangle.
    out.Print("{} {}{}\n", row, column, WeightText(topology, e++, " "));
  }
}

}  // namespace

constexpr Format kMatrixMarket = {
    .name = "matrix-market",
    .endings = {".mtx"},
    .takes = Format::kZeros,
    .has_signature = [](Opening opening) { return IsBanner(opening.front()); },
    .read = [](LineReader& file, Reading& reading) { MatrixMarketReader(file, reading).Read(); },
    .write = WriteMatrixMarket};

}  // namespace edgewise::graph
