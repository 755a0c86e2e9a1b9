// Pajek: sections that each open with a star.
//
//   *Vertices 3      and, in a two-mode network, how many of them are of the first mode
//   1 "Old Town"     vertices may be listed, with a label
//   *Arcs            or *Edges: source, target, and a weight, which is 1 if it is left out
//   *Arcslist        or *Edgeslist: a source and all its targets
//   *Matrix          a row of weights for each vertex, where 0 is no edge
//
// The other sections of a project file, such as partitions, are passed over.
#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "common/errors.h"
#include "graph/io/declared.h"
#include "graph/io/format.h"
#include "graph/io/formats/entities.h"
#include "graph/io/line_reader.h"
#include "graph/io/output.h"
#include "graph/io/word_reader.h"

namespace edgewise::graph {
namespace {

constexpr std::size_t kMaxPreambleLines = 100;
constexpr std::array<std::string_view, 5> kOtherSections = {"*partition", "*vector", "*permutation",
                                                            "*cluster", "*hierarchy"};

bool HasPajekSignature(Opening opening) {
  const auto opens_vertices = [](std::string_view line) {
    WordReader words(line);
    return words.Next() == "*vertices" && IsCount(words.Next());
  };
  return opening.front().starts_with("*network") ||
         std::ranges::any_of(opening.first(std::min(opening.size(), kMaxPreambleLines)),
                             opens_vertices);
}

// Not all writers escape a quote inside a label, so only one before a blank closes it.
std::string ParseLabel(std::string_view text) {
  if (!text.starts_with('"')) return DecodeEntities(WordReader(text).Next());
  for (std::size_t end = 1; end < text.size(); ++end) {
    if (text[end] == '"' && (end + 1 == text.size() || IsBlank(text[end + 1])))
      return DecodeEntities(text.substr(1, end - 1));
  }
  Reject("a quote opens here and never closes");
}

// Instead of a weight there may be a time, as "[1-5]", or how to draw the edge, as "c Blue".
std::optional<std::string_view> WeightIn(WordReader words) {
  const std::string_view word = words.Next();
  if (word.empty() || word.starts_with('[')) return std::nullopt;
  const std::string lower = Lowercase(word);
  const bool is_name = lower.front() >= 'a' && lower.front() <= 'z' && !lower.starts_with("inf") &&
                       lower != "nan" && lower != "na";
  return is_name && !words.empty() ? std::nullopt : std::optional(word);
}

class PajekReader {
 public:
  PajekReader(LineReader& file, Reading& reading) : file_(file), reading_(reading) {
    edges_.set_default_weight("1");
  }

  void Read() && {
    file_.AllowLongLines();
    while (const std::optional<std::string_view> line = file_.Next()) {
      const WordReader words(*line);
      if (words.rest().starts_with('*')) CheckMatrixIsWhole();
      file_.AtLine(file_.number(), [&] { ReadLine(words); });
    }
    CheckMatrixIsWhole();
    if (!vertices_) Reject("{}: the file has no line such as '*Vertices 3'", file_.name());
    // Vertices need not be listed, but a list that the file ends in has lost its rest.
    if (section_ == Section::kVertices && !labels_.empty())
      vertices_->Check(file_.name(), labels_.size());
    const DeclaredEdges::Placer place = AddVertices();
    std::move(edges_).AddToGraph(
        file_.name(), has_arcs_ && !has_edges_ ? Direction::kDirected : Direction::kUndirected,
        place);
  }

 private:
  enum class Section : std::uint8_t { kPreamble, kVertices, kPairs, kLists, kMatrix, kOther };

  void ReadLine(WordReader words) {
    if (words.empty() || words.rest().starts_with('%')) return;
    if (words.rest().starts_with('*')) return BeginSection(words);
    // In a network of several relations, an edge may start with the number of its own: "2: 1 3".
    if (section_ != Section::kVertices && WordReader(words).Next().ends_with(':')) words.Next();
    switch (section_) {
      case Section::kVertices: return ReadVertex(words);
      case Section::kPairs: return ReadPair(words);
      case Section::kLists: return ReadList(words);
      case Section::kMatrix: return ReadMatrixRow(words);
      case Section::kPreamble:
      case Section::kOther: return;
    }
  }

  void BeginSection(WordReader words) {
    const std::string name = Lowercase(words.Next());
    if (std::ranges::count(kOtherSections, name) > 0) {
      section_ = Section::kOther;
    } else if (name == "*vertices" && section_ == Section::kOther) {
      return;  // Each of those has such a line of its own.
    } else if (name == "*network" || name == "*vertices") {
      if (vertices_) Reject("a second network begins here; keep one in each file");
      section_ = Section::kPreamble;
      if (name == "*vertices") BeginVertices(words);
    } else if (vertices_ || name.starts_with("*arcs") || name.starts_with("*edges")) {
      BeginEdges(name);
    }
  }

  void BeginVertices(WordReader words) {
    vertices_ = {words.TakeCount("the count of vertices", kMaxVertices), file_.number(), "vertex",
                 "vertices"};
    if (IsCount(WordReader(words).Next()))
      first_mode_ = words.TakeCount("the count of the first mode", vertices_->value);
    section_ = Section::kVertices;
  }

  void BeginEdges(const std::string& name) {
    if (!vertices_) Reject("a line such as '*Vertices 3' must come before the edges");
    if (name == "*arcs" || name == "*edges") {
      section_ = Section::kPairs;
    } else if (name == "*arcslist" || name == "*edgeslist") {
      section_ = Section::kLists;
    } else if (name == "*matrix") {
      section_ = Section::kMatrix;
      matrix_ = {matrix_rows() * matrix_columns(), file_.number(), "value"};
      matrix_values_ = 0;
    } else {
      Reject("the section {} is not known", Quoted(name));
    }
    const bool is_two_mode_matrix = section_ == Section::kMatrix && first_mode_ > 0;
    way_ = name.starts_with("*edges") || is_two_mode_matrix ? Way::kBothWays : Way::kOneWay;
    (way_ == Way::kOneWay ? has_arcs_ : has_edges_) = true;
  }

  void ReadVertex(WordReader words) {
    const VertexId vertex = words.TakeVertex("the vertex", vertices_->value);
    std::string label = ParseLabel(words.rest());
    if (!label.empty()) CheckId(label);
    if (!labels_.emplace(vertex, std::move(label)).second)
      Reject("the vertex {} is listed twice; is a line such as '*Edges' missing?", vertex + 1);
  }

  void ReadPair(WordReader words) {
    const Edge edge = words.TakeEdge(vertices_->value);
    AddEdge(edge, WeightIn(words));
  }

  void ReadList(WordReader words) {
    const VertexId source = words.TakeVertex("the source", vertices_->value);
    while (!words.empty())
      AddEdge({source, words.TakeVertex("a target", vertices_->value)}, std::nullopt);
  }

  std::uint64_t matrix_rows() const { return first_mode_ > 0 ? first_mode_ : vertices_->value; }
  std::uint64_t matrix_columns() const { return vertices_->value - first_mode_; }

  void ReadMatrixRow(WordReader words) {
    for (; !words.empty(); ++matrix_values_) {
      matrix_.CheckRoomAfter(matrix_values_);
      const std::string_view value = words.Next();
      const Edge edge{static_cast<VertexId>(matrix_values_ / matrix_columns()),
                      static_cast<VertexId>(matrix_values_ % matrix_columns() + first_mode_)};
      if (!IsZero("a value", value)) AddEdge(edge, value);
    }
  }

  void CheckMatrixIsWhole() const {
    if (section_ == Section::kMatrix) matrix_.Check(file_.name(), matrix_values_);
  }

  void AddEdge(Edge edge, std::optional<std::string_view> weight) {
    edges_.Add(edge, weight, file_.number(), way_);
  }

  DeclaredEdges::Placer AddVertices() {
    std::vector<std::string> labels;
    for (auto& [vertex, label] : labels_) {
      if (!label.empty()) labels.push_back(std::move(label));
    }
    if (!CanGoByLabels(reading_, file_.name(), labels, vertices_->value)) {
      return AddNumberedVertices(reading_, file_.name(), *vertices_,
                                 labels_.size() + 2 * edges_.size());
    }
    std::vector<VertexId> placed;
    placed.reserve(labels.size());
    for (const std::string& label : labels) placed.push_back(reading_.graph.AddVertex(label));
    return [placed = std::move(placed)](VertexId v) { return placed[v]; };
  }

  LineReader& file_;
  Reading& reading_;
  Section section_ = Section::kPreamble;
  Way way_ = Way::kBothWays;  // Of this section's edges.
  bool has_arcs_ = false;     // These two are of sections, even empty ones.
  bool has_edges_ = false;
  std::optional<DeclaredCount> vertices_;
  std::uint64_t first_mode_ = 0;
  std::map<VertexId, std::string> labels_;  // Of the listed vertices.
  DeclaredCount matrix_;
  std::uint64_t matrix_values_ = 0;
  DeclaredEdges edges_{reading_};
};

void WritePajek(const LabeledGraph& graph, Output& out) {
  const EdgeList& topology = graph.topology;
  out.Print("*Vertices {}\n", topology.vertex_count);
  for (VertexId v = 0; v < topology.vertex_count; ++v)
    out.Print("{} \"{}\"\n", v + 1, EncodeEntities(graph.ids[v], /*to_ascii=*/false));
  out.Print("{}\n", topology.directed ? "*Arcs" : "*Edges");
  for (EdgeId e = 0; const Edge edge : topology.edges)
    out.Print("{} {}{}\n", edge.source + 1, edge.target + 1, WeightText(topology, e++, " "));
}

}  // namespace

constexpr Format kPajek = {
    .name = "pajek",
    .endings = {".net", ".paj", ".pajek"},
    .has_signature = HasPajekSignature,
    .read = [](LineReader& file, Reading& reading) { PajekReader(file, reading).Read(); },
    .write = WritePajek};

}  // namespace edgewise::graph
