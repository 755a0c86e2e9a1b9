// GraphML.
//
//   <graphml><key id="d0" for="edge" attr.name="weight" attr.type="double"/>
//     <graph edgedefault="undirected">
//       <node id="a"/><edge source="a" target="b"><data key="d0">0.5</data></edge>
//
// Vertices go by their id. The nodes and edges of nested graphs belong to the one graph.
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "common/errors.h"
#include "graph/io/declared.h"
#include "graph/io/format.h"
#include "graph/io/formats/graphml_writer.h"
#include "graph/io/formats/weight_attribute.h"
#include "graph/io/formats/xml.h"
#include "graph/io/limits.h"
#include "graph/io/table/names.h"
#include "graph/io/word_reader.h"

namespace edgewise::graph {
namespace {

// Any other XML is then refused by the name of its root.
bool HasGraphMlSignature(Opening opening) {
  const std::string_view line = opening.front();
  return line.starts_with("<?xml") || line.starts_with("<graphml") || line.starts_with("<!--") ||
         line.starts_with("<!doctype graphml");
}

Way WayOf(const XmlTag& tag, std::string_view attribute, Way otherwise) {
  const std::optional<std::string_view> given = tag.Find(attribute);
  if (!given) return otherwise;
  const std::string word = Lowercase(*given);
  if (word == "directed" || word == "true" || word == "1") return Way::kOneWay;
  if (word == "undirected" || word == "false" || word == "0") return Way::kBothWays;
  Reject("{} cannot be {}", attribute, Quoted(*given));
}

std::string_view TrimXmlSpace(std::string_view text) {
  const std::size_t begin = std::min(text.find_first_not_of(" \t\r\n"), text.size());
  return text.substr(begin, text.find_last_not_of(" \t\r\n") + 1 - begin);
}

class GraphMlReader {
 public:
  GraphMlReader(LineReader& file, Reading& reading)
      : file_(file), reading_(reading), weight_name_(WeightName(reading.options)) {}

  void Read() && {
    ParseXml(file_, {.open = [this](const XmlTag& tag) { open_.push_back(Open(tag)); },
                     .text = [this](std::string_view text) { AddText(text); },
                     .close = [this] { Close(); }});
    if (!way_) Reject("{}: the file has no <graph>", file_.name());
    for (const auto& [count, held] : counts_) count.Check(file_.name(), held);
    vertices_.CheckAllDeclared(file_.name(), "the file");
    const DeclaredEdges::Placer place = vertices_.AddToGraph(reading_, file_.name());
    std::move(edges_).AddToGraph(
        file_.name(), way_ == Way::kOneWay ? Direction::kDirected : Direction::kUndirected, place);
  }

 private:
  enum class Kind : std::uint8_t { kRoot, kKey, kGraph, kNode, kEdge, kData, kOther };

  struct Key {
    std::string id;
    std::string name;
    bool is_for_edges = false;
    bool is_for_nodes = false;
    std::optional<std::string> fallback;
  };

  // An element that is open.
  struct Element {
    Kind kind = Kind::kOther;
    std::uint64_t line = 0;
    Way way = Way::kBothWays;           // Of an edge, or the default of a graph.
    Edge ends;                          // Of a node, both are itself.
    std::optional<std::string> weight;  // Of an edge.
    std::vector<Attribute> attributes;  // Of a node or an edge, if they are kept.
    std::string key;                    // These two are of data, or of a default.
    std::string text;
    std::uint64_t nodes = 0;  // These four are of a graph.
    std::uint64_t edges = 0;
    std::optional<std::uint64_t> declared_nodes;
    std::optional<std::uint64_t> declared_edges;
  };

  Element Open(const XmlTag& tag) {
    if (open_.empty()) {
      if (tag.name != "graphml") {
        Reject(
            "this XML is <{}>, but edgewise reads GraphML and GEXF; save the graph as one of those",
            Printable(tag.name));
      }
      return {Kind::kRoot};
    }
    Element& parent = open_.back();
    if (parent.kind == Kind::kOther || parent.kind == Kind::kData) return {};
    if (tag.name == "hyperedge" || tag.name == "locator")
      Reject("a <{}> cannot be read; only nodes and edges that this file holds can", tag.name);
    if (tag.name == "key" && parent.kind == Kind::kRoot) return OpenKey(tag);
    if (tag.name == "graph") return OpenGraph(tag, parent);
    if (tag.name == "node" || tag.name == "edge") return OpenNodeOrEdge(tag, parent);
    if (parent.kind == Kind::kKey) return {tag.name == "default" ? Kind::kData : Kind::kOther};
    if (tag.name != "data") return {};
    const std::string key(parent.kind == Kind::kEdge ? tag.Get("key")
                                                     : tag.Find("key").value_or(""));
    const bool is_weight = parent.kind == Kind::kEdge && weight_keys_.contains(key);
    if (!is_weight && !(reading_.keeper.is_on() && name_of_.contains(key))) return {};
    return {.kind = Kind::kData, .key = key};
  }

  Element OpenKey(const XmlTag& tag) {
    const std::string_view owner = tag.Find("for").value_or("all");
    const std::string name(tag.Find("attr.name").value_or(tag.Get("id")));
    keys_.push_back({std::string(tag.Get("id")), name, owner == "edge" || owner == "all",
                     owner == "node" || owner == "all"});
    if (!tag.Find("yfiles.type")) name_of_[keys_.back().id] = name;  // Those hold drawings, in XML.
    return {Kind::kKey};
  }

  // Cytoscape declares the keys of edges for nodes. One name may have a key for each type of
  // number.
  void ChooseWeightKeys() {
    const auto names_for = [this](bool edges) {
      std::set<std::string> names;
      for (const Key& key : keys_) {
        if (key.is_for_edges == edges) names.insert(key.name);
      }
      return Row(names.begin(), names.end());
    };
    for (const bool for_edges : {true, false}) {
      const Row names = names_for(for_edges);
      const std::optional<std::size_t> found = FindName(names, weight_name_);
      if (!found) continue;
      for (const Key& key : keys_) {
        if (key.is_for_edges != for_edges || key.name != names[*found]) continue;
        weight_keys_.insert(key.id);
        if (for_edges && key.fallback) default_weight_ = key.fallback;
      }
      return;
    }
    if (reading_.weighted()) RejectWeightName(weight_name_, names_for(true));
  }

  void GatherDefaults() {
    for (const Key& key : keys_) {
      if (!key.fallback || !reading_.keeper.is_on()) continue;
      if (key.is_for_edges) defaults_of_edges_.push_back({key.name, *key.fallback});
      if (key.is_for_nodes) defaults_of_nodes_.push_back({key.name, *key.fallback});
    }
  }

  Element OpenGraph(const XmlTag& tag, const Element& parent) {
    const Way way = WayOf(tag, "edgedefault", way_.value_or(Way::kBothWays));
    if (parent.kind == Kind::kRoot && std::exchange(way_, way))
      Reject("a second graph begins here; keep one in each file");
    if (parent.kind == Kind::kRoot) {
      ChooseWeightKeys();
      GatherDefaults();
    }
    const auto count = [&](std::string_view attribute) -> std::optional<std::uint64_t> {
      if (!tag.Find(attribute)) return std::nullopt;
      return WordReader(tag.Get(attribute)).TakeCount(attribute, kMaxDeclaredRows);
    };
    return {.kind = Kind::kGraph,
            .line = tag.line,
            .way = way,
            .declared_nodes = count("parse.nodes"),
            .declared_edges = count("parse.edges")};
  }

  Element OpenNodeOrEdge(const XmlTag& tag, Element& graph) {
    if (graph.kind != Kind::kGraph) Reject("this <{}> stands in no <graph>", tag.name);
    if (tag.name == "node") {
      ++graph.nodes;
      const VertexId v = vertices_.Declare(tag.Get("id"));
      return {.kind = Kind::kNode, .ends = {v, v}, .attributes = defaults_of_nodes_};
    }
    ++graph.edges;
    return {.kind = Kind::kEdge,
            .line = tag.line,
            .way = WayOf(tag, "directed", graph.way),
            .ends = {vertices_.Mention(tag.Get("source"), tag.line),
                     vertices_.Mention(tag.Get("target"), tag.line)},
            .attributes = FirstAttributesOf(tag)};
  }

  // NetworkX, and so OSMnx, write an edge's key as its id.
  std::vector<Attribute> FirstAttributesOf(const XmlTag& edge) {
    std::vector<Attribute> attributes = defaults_of_edges_;
    if (const auto id = edge.Find("id")) attributes.push_back({"key", std::string(*id)});
    if (edges_.size() == 0) reading_.keeper.LookForKeys(attributes);
    return attributes;
  }

  void AddText(std::string_view text) {
    if (open_.back().kind != Kind::kData) return;
    open_.back().text += text;
    if (open_.back().text.size() > kMaxLineBytes) Reject("this value is too long");
  }

  // OSMnx gives the graph a crs, such as "epsg:4326".
  void TakeData(const Element& data, Element& owner) {
    const std::string text(TrimXmlSpace(data.text));
    if (owner.kind == Kind::kKey) {
      if (std::exchange(keys_.back().fallback, text)) Reject("the default is given twice");
      return;
    }
    const bool is_weight = owner.kind == Kind::kEdge && weight_keys_.contains(data.key);
    if (is_weight && std::exchange(owner.weight, text)) Reject("the weight is given twice");
    if (!reading_.keeper.is_on()) return;
    const std::string& name = name_of_[data.key];
    owner.attributes.push_back({name, data.text});
    if (owner.kind == Kind::kGraph && name == "crs" && Lowercase(text).starts_with("epsg:"))
      reading_.keeper.set_srid(static_cast<std::uint32_t>(AsNumber(text.substr(5)).value_or(0)));
  }

  void Close() {
    Element element = std::move(open_.back());
    open_.pop_back();
    if (element.kind == Kind::kData) {
      TakeData(element, open_.back());
    } else if (element.kind == Kind::kNode) {
      vertices_.Describe(reading_.keeper, element.ends.source, element.attributes);
    } else if (element.kind == Kind::kEdge) {
      reading_.keeper.Describe(element.attributes, weight_name_);
      edges_.Add(element.ends, element.weight ? element.weight : default_weight_, element.line,
                 element.way);
    }
    if (const auto nodes = element.declared_nodes; nodes && nodes != element.nodes)
      counts_.push_back({{*nodes, element.line, "node"}, element.nodes});
    if (const auto edges = element.declared_edges; edges && edges != element.edges)
      counts_.push_back({{*edges, element.line, "edge"}, element.edges});
  }

  LineReader& file_;
  Reading& reading_;
  const std::string weight_name_;
  std::vector<Key> keys_;
  std::map<std::string, std::string> name_of_;  // By id.
  std::set<std::string> weight_keys_;           // By id.
  std::vector<Attribute> defaults_of_edges_;
  std::vector<Attribute> defaults_of_nodes_;
  std::optional<std::string> default_weight_;
  std::optional<Way> way_;  // Of the outermost graph, once it has begun.
  std::vector<Element> open_;
  std::vector<std::pair<DeclaredCount, std::uint64_t>> counts_;  // With what was held instead.
  KeyedVertices vertices_;
  DeclaredEdges edges_{reading_, DeclaredEdges::Keeps::kAttributes};
};

}  // namespace

constexpr Format kGraphMl = {
    .name = "graphml",
    .endings = {".graphml"},
    .takes = Format::kWeightColumn,
    .has_signature = HasGraphMlSignature,
    .read = [](LineReader& file, Reading& reading) { GraphMlReader(file, reading).Read(); },
    .write = WriteGraphMl};

}  // namespace edgewise::graph
