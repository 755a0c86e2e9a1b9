// The KONECT collection: the kind of graph, perhaps its counts, and a row for each edge.
//
//   % asym posweighted      sym, asym or bip; then the kind of weights
//   % 2137 128 128          rows, vertices on the left, and on the right
//   1 2 1.26 1247658439     source, target, and perhaps a weight and a time
//
// The two sides of a bipartite graph both count from 1, so their ids get an L and an R.
#include <algorithm>
#include <optional>

#include "common/errors.h"
#include "graph/io/declared.h"
#include "graph/io/format.h"
#include "graph/io/formats/weight_attribute.h"
#include "graph/io/line_reader.h"
#include "graph/io/word_reader.h"

namespace edgewise::graph {
namespace {

constexpr VertexId kRightSide = kMaxVertices + 1;  // Is added to the number of such a vertex.

bool IsKindLine(std::string_view line) {
  if (!line.starts_with('%')) return false;
  const std::string_view kind = WordReader(line.substr(1)).Next();
  return kind == "sym" || kind == "asym" || kind == "bip";
}

class KonectReader {
 public:
  KonectReader(LineReader& file, Reading& reading)
      : file_(file),
        reading_(reading),
        weight_column_(WeightPosition(reading.options, file.name())) {}

  void Read() && {
    file_.ForEachLine([this](std::string_view line) { ReadLine(Trim(line)); });
    if (kind_.empty()) Reject("{}: the file is empty", file_.name());
    if (counts_) counts_->rows.Check(file_.name(), edges_.size());
    if (is_bipartite()) {
      reading_.findings.notes.Add(
          file_.name(), "the graph is bipartite, so the ids of its sides start with L and R");
    }
    const auto left = Place(counts_ ? counts_->left : DeclaredCount(), is_bipartite() ? "L" : "");
    const auto right = Place(counts_ && is_bipartite() ? counts_->right : DeclaredCount(), "R");
    std::move(edges_).AddToGraph(
        file_.name(), kind_ == "asym" ? Direction::kDirected : Direction::kUndirected,
        [&](VertexId v) { return v < kRightSide ? left(v) : right(v - kRightSide); });
  }

 private:
  struct Counts {
    DeclaredCount rows;
    DeclaredCount left;
    DeclaredCount right;
  };

  bool is_bipartite() const { return kind_ == "bip"; }

  void ReadLine(std::string_view line) {
    if (line.empty()) return;
    if (kind_.empty()) return ReadKind(Lowercase(line));
    // The Network Repository's copies have commas for blanks.
    if (WordReader(line).Next().find(',') != std::string_view::npos) {
      respaced_ = line;
      std::ranges::replace(respaced_, ',', ' ');
      line = respaced_;
    }
    if (!line.starts_with('%')) return ReadEdge(WordReader(line));
    if (!counts_ && edges_.size() == 0) ReadCounts(WordReader(line.substr(1)));
  }

  void ReadKind(std::string_view line) {
    if (!IsKindLine(line)) Reject("KONECT files start with '% sym', '% asym' or '% bip'");
    WordReader words(line.substr(1));
    kind_ = words.Next();
    if (words.Next() == "dynamic") {
      Reject(
          "the rows of a dynamic network both add and remove edges; pass --format edgelist to take "
          "each as an edge");
    }
  }

  void ReadCounts(WordReader words) {
    WordReader probe = words;
    if (!IsCount(probe.Next()) || !IsCount(probe.Next()) || !IsCount(probe.Next())) return;
    const auto vertices = [&] {
      return DeclaredCount{words.TakeCount("the count of vertices", kMaxVertices), file_.number()};
    };
    counts_ = {{words.TakeCount("the count of edges", kMaxDeclaredRows), file_.number(), "edge"},
               vertices(),
               vertices()};
    if (!is_bipartite()) {
      counts_->left.value = std::max(counts_->left.value, counts_->right.value);
      counts_->right = counts_->left;
    }
  }

  void ReadEdge(WordReader words) {
    if (counts_) counts_->rows.CheckRoomAfter(edges_.size());
    Edge edge{words.TakeVertex("the source", counts_ ? counts_->left.value : kMaxVertices),
              words.TakeVertex("the target", counts_ ? counts_->right.value : kMaxVertices)};
    if (is_bipartite()) edge.target += kRightSide;
    edges_.Add(edge, words.After(weight_column_ - 2), file_.number());
  }

  DeclaredEdges::Placer Place(const DeclaredCount& count, std::string_view prefix) {
    return AddNumberedVertices(reading_, file_.name(), count, 2 * edges_.size(), prefix);
  }

  LineReader& file_;
  Reading& reading_;
  const std::size_t weight_column_;
  std::string kind_;
  std::string respaced_;
  std::optional<Counts> counts_;
  DeclaredEdges edges_{reading_};
};

}  // namespace

constexpr Format kKonect = {
    .name = "konect",
    .endings = {".konect"},
    .takes = Format::kWeightColumn,
    .has_signature = [](Opening opening) { return IsKindLine(opening.front()); },
    .read = [](LineReader& file, Reading& reading) { KonectReader(file, reading).Read(); }};

}  // namespace edgewise::graph
