// The JSON of NetworkX and D3.
//
//   {"directed": false, "nodes": [{"id": "a"}, {"id": "b"}],
//    "links": [{"source": "a", "target": "b", "weight": 2}]}      or "edges"
//
// A link names its nodes by their ids, or else by their names. D3's older files give their places
// in the list instead. The keys may come in any order.
#include <algorithm>
#include <optional>
#include <utility>

#include "common/errors.h"
#include "graph/io/declared.h"
#include "graph/io/format.h"
#include "graph/io/formats/json.h"
#include "graph/io/formats/weight_attribute.h"

namespace edgewise::graph {
namespace {

// By how deep the parser is.
constexpr std::size_t kInGraph = 1;
constexpr std::size_t kInList = 2;
constexpr std::size_t kInItem = 3;

constexpr std::string_view kNotNodeLink =
    "this JSON is not a graph of \"nodes\" and \"links\"; save it as NetworkX's node_link_data "
    "does, or as CSV";

bool HasNodeLinkSignature(Opening opening) {
  const std::string_view line = opening.front();
  const std::string_view next = Trim(line.substr(std::min<std::size_t>(line.size(), 1)));
  if (line.starts_with('[')) return next.empty() || next.starts_with('{') || next.starts_with('[');
  return line.starts_with('{') && (next.empty() || next.starts_with('"'));
}

class NodeLinkReader {
 public:
  NodeLinkReader(LineReader& file, Reading& reading)
      : file_(file), reading_(reading), weight_(reading) {}

  void Read() && {
    ParseJson(file_, {.value = std::bind_front(&NodeLinkReader::TakeValue, this),
                      .close = [this] { Close(); }});
    if (!has_links_) Reject("{}: {}", file_.name(), kNotNodeLink);
    DeclareNodes();
    if (has_nodes_) vertices_.CheckAllDeclared(file_.name(), "the file");
    const DeclaredEdges::Placer place = vertices_.AddToGraph(reading_, file_.name());
    std::move(edges_).AddToGraph(file_.name(),
                                 directed_ ? Direction::kDirected : Direction::kUndirected, place);
  }

 private:
  enum class List : std::uint8_t { kOther, kNodes, kLinks };

  struct Node {
    std::string key;  // Its id, or else its name. Empty if it has neither.
    std::uint64_t line = 0;
    std::vector<Attribute> others;
  };

  void TakeValue(std::string_view key, JsonKind kind, std::string_view text) {
    const bool opens = kind == JsonKind::kObject || kind == JsonKind::kArray;
    if (depth_ == 0 && !opens) Reject("{}", kNotNodeLink);
    if (depth_ == 0 && kind == JsonKind::kArray) {  // The links alone.
      depth_ = kInGraph;
      key = "links";
    }
    if (depth_ == kInGraph) {
      TakeMemberOfGraph(key, kind, text);
    } else if (list_ != List::kOther && depth_ == kInList) {
      if (kind != JsonKind::kObject) Reject("{}", kNotNodeLink);
      fields_.clear();
      line_ = file_.number();
    } else if (list_ != List::kOther && depth_ == kInItem) {
      TakeField(key, kind, text);
    } else if (in_tuple_) {
      if (kind == JsonKind::kObject) Reject("an id is text, a number, or a list of those");
      std::string& id = fields_.back().value;
      id += fmt::format("{}{}", id.ends_with('(') ? "" : ", ", opens ? "(" : text);
    }
    if (opens) ++depth_;
  }

  void TakeMemberOfGraph(std::string_view key, JsonKind kind, std::string_view text) {
    list_ = kind != JsonKind::kArray           ? List::kOther
            : key == "nodes"                   ? List::kNodes
            : key == "links" || key == "edges" ? List::kLinks
                                               : List::kOther;
    if (list_ != List::kOther &&
        std::exchange(list_ == List::kNodes ? has_nodes_ : has_links_, true))
      Reject("a second list of {} begins here; keep one", key);
    if (key != "directed" || kind == JsonKind::kNull) return;
    if (text != "true" && text != "false")
      Reject("\"directed\" is true or false, not {}", Quoted(text));
    directed_ = text == "true";
  }

  void TakeField(std::string_view key, JsonKind kind, std::string_view text) {
    const bool is_end = list_ == List::kLinks && (key == "source" || key == "target");
    const bool is_id = list_ == List::kNodes && key == "id";
    if (is_end) are_ends_integers_ = are_ends_integers_ && kind == JsonKind::kInteger;
    if (is_id) has_integer_id_ = has_integer_id_ || kind == JsonKind::kInteger;
    in_tuple_ = (is_end || is_id) && kind == JsonKind::kArray;  // As NetworkX writes (0, 1).
    if (in_tuple_) text = "(";
    if (in_tuple_ ||
        (kind != JsonKind::kObject && kind != JsonKind::kArray && kind != JsonKind::kNull))
      fields_.push_back({std::string(key), std::string(text)});
  }

  void Close() {
    --depth_;
    if (in_tuple_) fields_.back().value += ')';
    in_tuple_ = in_tuple_ && depth_ > kInItem;
    if (depth_ != kInList || list_ == List::kOther) return;
    if (list_ == List::kNodes)
      return nodes_.push_back(
          {std::string(Field({"id", "name"}).value_or("")), line_, FieldsBut({"id"})});
    const std::optional<std::string_view> source = Field({"source", "from"});
    const std::optional<std::string_view> target = Field({"target", "to"});
    if (!source || !target) Reject(R"(this link has no id as its "source" or its "target")");
    are_ends_integers_ = are_ends_integers_ && Field({"source"}).has_value();
    const std::optional<std::string_view> weight = weight_.Among(fields_);
    if (edges_.size() == 0) reading_.keeper.LookForKeys(fields_);
    reading_.keeper.Describe(FieldsBut({"source", "target", "from", "to"}), weight_.key());
    edges_.Add({vertices_.Mention(*source, line_), vertices_.Mention(*target, line_)}, weight,
               line_);
  }

  // None, unless they are kept.
  std::vector<Attribute> FieldsBut(std::initializer_list<std::string_view> keys) const {
    std::vector<Attribute> others = reading_.keeper.is_on() ? fields_ : std::vector<Attribute>();
    std::erase_if(others,
                  [&](const Attribute& one) { return std::ranges::count(keys, one.key) > 0; });
    return others;
  }

  // The first of these that the item has.
  std::optional<std::string_view> Field(std::initializer_list<std::string_view> keys) const {
    for (const std::string_view key : keys) {
      if (const auto found = std::ranges::find(fields_, key, &Attribute::key);
          found != fields_.end())
        return found->value;
    }
    return std::nullopt;
  }

  void DeclareNodes() {
    const auto is_mentioned = [this](const Node& node) { return vertices_.Has(node.key); };
    const auto named = static_cast<std::uint64_t>(std::ranges::count_if(nodes_, is_mentioned));
    const bool by_place =
        are_ends_integers_ && !has_integer_id_ &&
        (named < vertices_.size() || std::ranges::count(nodes_, "", &Node::key) > 0);
    for (std::size_t place = 0; Node & node : nodes_) {
      file_.AtLine(node.line, [&] {
        if (!by_place && node.key.empty()) Reject("this node has no \"id\"");
        const VertexId v = by_place
                               ? vertices_.Declare(std::to_string(place++), std::move(node.key))
                               : vertices_.Declare(node.key);
        vertices_.Describe(reading_.keeper, v, node.others);
      });
    }
  }

  LineReader& file_;
  Reading& reading_;
  WeightAttribute weight_;
  std::size_t depth_ = 0;
  List list_ = List::kOther;
  std::vector<Attribute> fields_;  // Of the node or link that began last, on this line.
  std::uint64_t line_ = 0;
  bool in_tuple_ = false;
  bool directed_ = false;
  bool has_nodes_ = false;
  bool has_links_ = false;
  bool are_ends_integers_ = true;
  bool has_integer_id_ = false;
  std::vector<Node> nodes_;
  KeyedVertices vertices_;
  DeclaredEdges edges_{reading_, DeclaredEdges::Keeps::kAttributes};
};

}  // namespace

constexpr Format kNodeLink = {
    .name = "node-link",
    .endings = {".json"},
    .takes = Format::kWeightColumn,
    .has_signature = HasNodeLinkSignature,
    .read = [](LineReader& file, Reading& reading) { NodeLinkReader(file, reading).Read(); }};

}  // namespace edgewise::graph
