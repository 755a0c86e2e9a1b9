// DIMACS: each line starts with a letter that says what it is.
//
//   c a comment
//   p sp 3 2       the problem, vertices, edges
//   a 1 2 535      an arc and its weight; undirected problems have `e 1 2`
#include <algorithm>
#include <array>
#include <optional>

#include "common/errors.h"
#include "graph/io/declared.h"
#include "graph/io/format.h"
#include "graph/io/line_reader.h"
#include "graph/io/output.h"
#include "graph/io/word_reader.h"

namespace edgewise::graph {
namespace {

struct Problem {
  std::string_view name;
  std::string_view edge_letter;
  Direction direction;
};

constexpr std::array kProblems = {
    Problem{"sp", "a", Direction::kDirected},     Problem{"max", "a", Direction::kDirected},
    Problem{"edge", "e", Direction::kUndirected}, Problem{"edges", "e", Direction::kUndirected},
    Problem{"col", "e", Direction::kUndirected},  Problem{"tw", "", Direction::kUndirected},
};

bool HasDimacsSignature(Opening opening) {
  const auto line = std::ranges::find_if(opening, [](auto text) { return !text.starts_with('c'); });
  if (line == opening.end()) return false;
  WordReader words(*line);
  if (words.Next() != "p") return false;
  const std::string_view name = words.Next();
  const bool is_known = name == "min" || std::ranges::count(kProblems, name, &Problem::name) > 0;
  return is_known && IsCount(words.Next()) && IsCount(words.Next());
}

class DimacsReader {
 public:
  DimacsReader(LineReader& file, Reading& reading) : file_(file), reading_(reading) {}

  void Read() && {
    file_.ForEachLine([this](std::string_view line) { ReadLine(WordReader(line)); });
    if (!problem_) Reject("{}: the file has no line such as 'p sp 3 2'", file_.name());
    edge_count_.Check(file_.name(), edges_.size());
    const auto place = AddNumberedVertices(reading_, file_.name(), vertices_, 2 * edges_.size());
    std::move(edges_).AddToGraph(file_.name(), problem_->direction, place);
  }

 private:
  void ReadLine(WordReader words) {
    if (words.empty() || words.rest().starts_with('c')) return;
    if (problem_ && problem_->edge_letter.empty()) return ReadEdge(words);
    const std::string_view letter = words.Next();
    if (!problem_) {
      if (letter != "p") Reject("a line such as 'p sp 3 2' must come first in a DIMACS file");
      ReadProblem(words);
    } else if (letter == problem_->edge_letter) {
      ReadEdge(words);
    } else if (letter != "n") {  // That is a source, a sink or a weight of a vertex.
      Reject("the line starts with {}, but the edges of the problem '{}' start with '{}'",
             Quoted(letter), problem_->name, problem_->edge_letter);
    }
  }

  void ReadProblem(WordReader words) {
    const std::string_view name = words.Take("the problem");
    const auto* const found = std::ranges::find(kProblems, Lowercase(name), &Problem::name);
    if (found == kProblems.end())
      Reject("the problem {} is none of sp, max, edge, col and tw", Quoted(name));
    problem_ = *found;
    vertices_ = {words.TakeCount("the count of vertices", kMaxVertices), file_.number()};
    edge_count_ = {words.TakeCount("the count of edges", kMaxDeclaredRows), file_.number(), "edge"};
    words.ExpectEnd();
  }

  void ReadEdge(WordReader words) {
    edge_count_.CheckRoomAfter(edges_.size());
    const Edge edge = words.TakeEdge(vertices_.value);
    const bool has_weight = problem_->direction == Direction::kDirected || !words.empty();
    const auto weight = has_weight ? std::optional(words.Take("the weight")) : std::nullopt;
    words.ExpectEnd();
    edges_.Add(edge, weight, file_.number());
  }

  LineReader& file_;
  Reading& reading_;
  std::optional<Problem> problem_;
  DeclaredCount vertices_;
  DeclaredCount edge_count_;
  DeclaredEdges edges_{reading_};
};

void WriteDimacs(const LabeledGraph& graph, Output& out) {
  const EdgeList& topology = graph.topology;
  out.Print("p {} {} {}\n", topology.directed ? "sp" : "edge", topology.vertex_count,
            topology.edge_count());
  const std::vector<VertexId> numbers = NumberFromOne(graph.ids, "c", out);
  const bool needs_ones = topology.directed && !IsWeighted(topology);
  for (EdgeId e = 0; const Edge edge : topology.edges) {
    out.Print("{} {} {}{}\n", topology.directed ? 'a' : 'e', numbers[edge.source],
              numbers[edge.target], needs_ones ? " 1" : WeightText(topology, e++, " "));
  }
}

}  // namespace

constexpr Format kDimacs = {
    .name = "dimacs",
    .endings = {".gr", ".dimacs"},
    .has_signature = HasDimacsSignature,
    .read = [](LineReader& file, Reading& reading) { DimacsReader(file, reading).Read(); },
    .write = WriteDimacs};

}  // namespace edgewise::graph
