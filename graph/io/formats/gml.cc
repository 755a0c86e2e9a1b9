// GML: keys with values, where a value is a word, a string in quotes, or a list in brackets.
//
//   graph [ directed 1
//     node [ id 0 label "Old Town" ]
//     edge [ source 0 target 1 weight 0.5 ] ]
//
// Edges may come before their nodes. Keys that say nothing of the graph's shape are its columns.
#include <algorithm>
#include <optional>
#include <utility>

#include "common/errors.h"
#include "graph/io/declared.h"
#include "graph/io/format.h"
#include "graph/io/formats/entities.h"
#include "graph/io/formats/weight_attribute.h"
#include "graph/io/line_reader.h"
#include "graph/io/output.h"
#include "graph/io/word_reader.h"
#include "graph/repeats.h"

namespace edgewise::graph {
namespace {

bool HasGmlSignature(Opening opening) {
  const auto line = std::ranges::find_if(opening, [](std::string_view text) {
    const std::string_view key = WordReader(text).Next();
    return !key.starts_with('#') && key != "version" && key != "comment" && key != "creator";
  });
  if (line == opening.end() || !line->starts_with("graph")) return false;
  const std::string_view rest = Trim(line->substr(std::string_view("graph").size()));
  return rest.empty() ? line + 1 != opening.end() && line[1].starts_with('[')
                      : rest.starts_with('[');
}

bool IsOne(std::string_view directed) {
  if (directed != "0" && directed != "1") Reject("directed is 0 or 1, not {}", Quoted(directed));
  return directed == "1";
}

// Makes the graph from the keys and values, as they come.
class GmlGraph {
 public:
  GmlGraph(LineReader& file, Reading& reading) : file_(file), reading_(reading), weight_(reading) {}

  std::size_t depth() const { return depth_; }

  void OpenList(const std::string& key) {
    if (depth_ == kMaxNesting) Reject("lists are nested more than {} deep", kMaxNesting);
    if (depth_ == 0) {
      in_graph_ = key == "graph";
      if (in_graph_ && std::exchange(has_graph_, true))
        Reject("a second graph begins here; keep one in each file");
    } else if (in_graph_ && depth_ == 1 && (key == "node" || key == "edge")) {
      item_ = Item{.is_edge = key == "edge", .line = file_.number()};
    } else if (item_ && depth_ == 2) {
      in_graphics_ = !item_->is_edge && key == "graphics";
    }
    ++depth_;
  }

  void SetValue(const std::string& written_key, std::string_view value) {
    const std::string key = Lowercase(written_key);
    if (in_graph_ && depth_ == 1 && key == "directed") directed_ = IsOne(value);
    if (item_ && in_graphics_ && depth_ == 3 && (key == "x" || key == "y"))
      item_->others.push_back({key, std::string(value)});
    if (!item_ || depth_ != 2) return;
    std::optional<std::string>* const field = FieldOf(key);
    if (field == nullptr) {
      item_->others.push_back({written_key, std::string(value)});
      return;
    }
    if (field->has_value()) Reject("the key {} is given twice", Quoted(key));
    *field = DecodeEntities(value);
  }

  // Its errors name the line where the list began.
  void CloseList() {
    if (--depth_ != 1 || !item_) return;
    const Item item = *std::exchange(item_, std::nullopt);
    file_.AtLine(item.line, [&] { item.is_edge ? AddEdge(item) : AddNode(item); });
  }

  void AddToGraph() && {
    if (!has_graph_) Reject("{}: the file has no list 'graph [ ... ]'", file_.name());
    vertices_.CheckAllDeclared(file_.name(), "the file");
    const DeclaredEdges::Placer place = vertices_.AddToGraph(reading_, file_.name());
    std::move(edges_).AddToGraph(file_.name(),
                                 directed_ ? Direction::kDirected : Direction::kUndirected, place);
  }

 private:
  // A node or an edge.
  struct Item {
    bool is_edge = false;
    std::uint64_t line = 0;
    std::optional<std::string> id, label, source, target, directed;
    std::vector<Attribute> others;
  };

  std::optional<std::string>* FieldOf(const std::string& key) {
    Item& item = *item_;
    if (!item.is_edge) return key == "id" ? &item.id : key == "label" ? &item.label : nullptr;
    if (key == "source") return &item.source;
    if (key == "target") return &item.target;
    return key == "directed" ? &item.directed : nullptr;
  }

  void AddNode(const Item& node) {
    if (!node.id) Reject("this node has no id");
    const VertexId v = vertices_.Declare(*node.id, node.label.value_or(""));
    vertices_.Describe(reading_.keeper, v, KeptOf(node));
  }

  std::vector<Attribute> KeptOf(const Item& item) const {
    if (!reading_.keeper.is_on()) return {};
    std::vector<Attribute> kept = item.others;
    for (Attribute& attribute : kept) attribute.value = DecodeEntities(attribute.value);
    return kept;
  }

  void AddEdge(const Item& edge) {
    if (!edge.source || !edge.target) Reject("this edge lacks its source or its target");
    const Way way = !edge.directed          ? Way::kAsTheFile
                    : IsOne(*edge.directed) ? Way::kOneWay
                                            : Way::kBothWays;
    const std::optional<std::string_view> weight = weight_.Among(edge.others);
    if (edges_.size() == 0) reading_.keeper.LookForKeys(edge.others);
    reading_.keeper.Describe(KeptOf(edge), weight_.key());
    edges_.Add(
        {vertices_.Mention(*edge.source, edge.line), vertices_.Mention(*edge.target, edge.line)},
        weight, edge.line, way);
  }

  LineReader& file_;
  Reading& reading_;
  WeightAttribute weight_;
  std::size_t depth_ = 0;
  bool in_graph_ = false;
  bool in_graphics_ = false;  // Of a node, which has its place there.
  bool has_graph_ = false;
  bool directed_ = false;
  std::optional<Item> item_;
  KeyedVertices vertices_;
  DeclaredEdges edges_{reading_, DeclaredEdges::Keeps::kAttributes};
};

class GmlParser {
 public:
  explicit GmlParser(LineReader& file) : file_(file) {}

  void ParseInto(GmlGraph& graph) {
    file_.AllowLongLines();
    while (FindToken()) {
      if (TakeIf(']')) {
        if (graph.depth() == 0) file_.RejectAt(file_.number(), "this bracket closes nothing");
        graph.CloseList();
        continue;
      }
      const std::string key = TakeKey();
      if (!FindToken() || rest_.starts_with(']'))
        file_.RejectAt(file_.number(), fmt::format("the key {} has no value", Quoted(key)));
      if (TakeIf('[')) {
        file_.AtLine(file_.number(), [&] { graph.OpenList(Lowercase(key)); });
      } else {
        const std::string value = TakeIf('"') ? TakeString() : std::string(TakeWord());
        file_.AtLine(file_.number(), [&] { graph.SetValue(key, value); });
      }
    }
    if (graph.depth() > 0)
      file_.RejectAt(file_.number(), "the file ends inside a list; it may be cut short");
  }

 private:
  // Passes over blanks, line endings and comments. False at the end of the file.
  bool FindToken() {
    for (rest_ = Trim(rest_); rest_.empty() || rest_.starts_with('#'); rest_ = Trim(rest_)) {
      const std::optional<std::string_view> line = file_.Next();
      if (!line) return false;
      rest_ = *line;
    }
    return true;
  }

  bool TakeIf(char c) {
    const bool found = rest_.starts_with(c);
    if (found) rest_.remove_prefix(1);
    return found;
  }

  std::string_view TakeWord() {
    const auto ends_word = [](char c) { return IsBlank(c) || c == '[' || c == ']' || c == '"'; };
    const std::string_view word(rest_.begin(), std::ranges::find_if(rest_, ends_word));
    rest_.remove_prefix(word.size());
    return word;
  }

  std::string TakeKey() {
    const std::string_view start = rest_;
    const std::string_view key = TakeWord();
    if (key.empty() || IsDecimal(key))
      file_.RejectAt(file_.number(), fmt::format("a key should stand before {}", Quoted(start)));
    return std::string(key);
  }

  std::string TakeString() {
    const std::uint64_t first_line = file_.number();
    std::string text;
    std::size_t end = 0;
    while ((end = rest_.find('"')) == std::string_view::npos) {
      (text += rest_) += '\n';
      const std::optional<std::string_view> line = file_.Next();
      if (!line || text.size() > kMaxLineBytes)
        file_.RejectAt(first_line, "a quote opens here and never closes");
      rest_ = *line;
    }
    text += rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return text;
  }

  LineReader& file_;
  std::string_view rest_;  // Of the current line.
};

void ReadGml(LineReader& file, Reading& reading) {
  GmlGraph graph(file, reading);
  GmlParser(file).ParseInto(graph);
  std::move(graph).AddToGraph();
}

void WriteGml(const LabeledGraph& graph, Output& out) {
  const EdgeList& topology = graph.topology;
  bool is_multigraph = false;
  ForEachRepeat(topology.edges, topology.directed, 1, 2,
                [&](EdgeId, EdgeId) { is_multigraph = true; });
  out.Print("graph [\n  directed {:d}\n{}", topology.directed,
            is_multigraph ? "  multigraph 1\n" : "");
  for (VertexId v = 0; v < topology.vertex_count; ++v) {
    out.Print("  node [ id {} label \"{}\" ]\n", v,
              EncodeEntities(graph.ids[v], /*to_ascii=*/true));
  }
  for (EdgeId e = 0; const Edge edge : topology.edges) {
    out.Print("  edge [ source {} target {}{} ]\n", edge.source, edge.target,
              WeightText(topology, e++, " weight "));
  }
  out.Print("]\n");
}

}  // namespace

constexpr Format kGml = {.name = "gml",
                         .endings = {".gml"},
                         .takes = Format::kWeightColumn,
                         .has_signature = HasGmlSignature,
                         .read = ReadGml,
                         .write = WriteGml};

}  // namespace edgewise::graph
