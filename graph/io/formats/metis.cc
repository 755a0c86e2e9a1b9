// METIS: a header, and then line i lists the neighbours of vertex i. An empty line is a vertex.
//
//   7 11 011 1     vertices, edges; whether lines have sizes, vertex weights and edge weights;
//   4 5 1 3 2      and how many vertex weights
//
// Each edge stands at both its ends. That is checked, since a line that is lost or added shifts
// all later vertices.
#include <algorithm>
#include <optional>
#include <tuple>

#include "common/errors.h"
#include "graph/io/declared.h"
#include "graph/io/format.h"
#include "graph/io/line_reader.h"
#include "graph/io/output.h"
#include "graph/io/word_reader.h"

namespace edgewise::graph {
namespace {

struct Header {
  DeclaredCount vertices;
  DeclaredCount edges;
  std::uint64_t leading_words = 0;  // Of each vertex, before its neighbours.
  bool has_weights = false;
};

Header ParseHeader(WordReader words, std::uint64_t line) {
  Header header{
      {words.TakeCount("the count of vertices", kMaxVertices), line, "vertex", "vertices"},
      {words.TakeCount("the count of edges", kMaxEdges), line, "edge"}};
  const std::uint64_t code = words.empty() ? 0 : words.TakeCount("the code of the format", 111);
  if (code % 10 > 1 || code / 10 % 10 > 1)
    Reject("the code {} has digits other than 0 and 1", code);
  const std::uint64_t vertex_weights =
      words.empty() ? 1 : words.TakeCount("the count of vertex weights", kMaxCells);
  words.ExpectEnd();
  header.leading_words = code / 100 + code / 10 % 10 * std::max<std::uint64_t>(vertex_weights, 1);
  header.has_weights = code % 10 == 1;
  return header;
}

// One listing of an edge, with the lower vertex first.
struct Listing {
  VertexId low = 0;
  VertexId high = 0;
  double weight = 0;

  auto operator<=>(const Listing&) const = default;
};

class MetisReader {
 public:
  MetisReader(LineReader& file, Reading& reading) : file_(file), reading_(reading) {}

  void Read() && {
    file_.AllowLongLines();
    file_.ForEachLine([this](std::string_view line) { ReadLine(WordReader(line)); });
    if (!header_) Reject("{}: the file ends before its header", file_.name());
    header_->vertices.Check(file_.name(), lines_.size());
    CheckSymmetry();
    header_->edges.Check(file_.name(), edges_.size());
    const auto place =
        AddNumberedVertices(reading_, file_.name(), header_->vertices, lines_.size());
    std::move(edges_).AddToGraph(file_.name(), Direction::kSymmetric, place);
  }

 private:
  void ReadLine(WordReader words) {
    if (words.rest().starts_with('%')) return;
    if (header_) return ReadVertex(words);
    if (words.empty()) return;
    header_ = ParseHeader(words, file_.number());
    if (reading_.weighted() && !header_->has_weights)
      Reject("the header declares no edge weights; read the graph without --weighted");
  }

  void ReadVertex(WordReader words) {
    if (words.empty() && lines_.size() == header_->vertices.value) return;
    header_->vertices.CheckRoomAfter(lines_.size());
    const auto vertex = static_cast<VertexId>(lines_.size());
    lines_.push_back(file_.number());
    for (std::uint64_t i = 0; i < header_->leading_words; ++i) words.Take("a weight of the vertex");
    while (!words.empty()) {
      const VertexId other = words.TakeVertex("a neighbour", header_->vertices.value);
      std::optional<Decimal> weight;
      if (header_->has_weights) {
        const std::string_view text = words.Take("the weight of the last neighbour");
        edges_.NoteWeights();
        if (reading_.wants_weights()) weight = ParseWeight(text);
      }
      const double nearest = weight ? weight->nearest : 0;
      if (vertex < other) at_low_end_.push_back({vertex, other, nearest});
      if (vertex > other) at_high_end_.push_back({other, vertex, nearest});
      if (vertex <= other) edges_.AddParsed({vertex, other}, weight, file_.number());
    }
  }

  void CheckSymmetry() {
    std::vector<Listing> lows = std::move(at_low_end_);
    std::vector<Listing> highs = std::move(at_high_end_);
    std::ranges::sort(lows);
    std::ranges::sort(highs);
    const auto [low, high] = std::ranges::mismatch(lows, highs);
    if (low == lows.end() && high == highs.end()) return;
    const bool is_low = high == highs.end() || (low != lows.end() && *low < *high);
    const Edge lone = is_low ? Edge{low->low, low->high} : Edge{high->high, high->low};
    file_.RejectAt(
        lines_[lone.source],
        fmt::format(
            "vertex {} lists {}, but line {} does not list it in return{}", lone.source + 1,
            lone.target + 1, lines_[lone.target],
            reading_.wants_weights() && header_->has_weights ? ", with the same weight" : ""));
  }

  LineReader& file_;
  Reading& reading_;
  std::optional<Header> header_;
  std::vector<std::uint64_t> lines_;  // By vertex.
  std::vector<Listing> at_low_end_;
  std::vector<Listing> at_high_end_;
  DeclaredEdges edges_{reading_};
};

void WriteMetis(const LabeledGraph& graph, Output& out) {
  const EdgeList& topology = graph.topology;
  if (topology.directed) Reject("METIS holds undirected graphs only; pass --undirected");
  const std::vector<VertexId> numbers = NumberFromOne(graph.ids, "%", out);
  std::vector<std::tuple<VertexId, VertexId, EdgeId>> arcs;
  for (EdgeId e = 0; e < topology.edge_count(); ++e) {
    const auto [source, target] = topology.edges[e];
    arcs.emplace_back(numbers[source], numbers[target], e);
    if (source != target) arcs.emplace_back(numbers[target], numbers[source], e);
  }
  std::ranges::sort(arcs);
  if (std::ranges::any_of(topology.edges, &Edge::is_loop))
    out.Warn("the graph has self loops, which the METIS programs refuse");
  if (const auto* exact = std::get_if<ExactWeights>(&topology.weights);
      IsWeighted(topology) && (exact == nullptr || exact->exponent < 0)) {
    out.Warn("the weights are not whole numbers, which the METIS programs ask for");
  }

  out.Print("{} {}{}\n", topology.vertex_count, topology.edge_count(),
            IsWeighted(topology) ? " 1" : "");
  auto arc = arcs.begin();
  for (VertexId number = 1; number <= topology.vertex_count; ++number) {
    for (const char* gap = ""; arc != arcs.end() && std::get<0>(*arc) == number; ++arc, gap = " ")
      out.Print("{}{}{}", gap, std::get<1>(*arc), WeightText(topology, std::get<2>(*arc), " "));
    out.Print("\n");
  }
}

}  // namespace

constexpr Format kMetis = {
    .name = "metis",
    .endings = {".graph", ".metis"},
    .read = [](LineReader& file, Reading& reading) { MetisReader(file, reading).Read(); },
    .write = WriteMetis};

}  // namespace edgewise::graph
