// GEXF, Gephi's format.
//
//   <gexf><graph defaultedgetype="undirected">
//     <attributes class="edge"><attribute id="0" title="length" type="double"/></attributes>
//     <nodes><node id="a"/></nodes>
//     <edges><edge source="a" target="b" weight="2">
//       <attvalues><attvalue for="0" value="0.5"/></attvalues></edge></edges>
//
// Vertices go by their id. Nested nodes belong to the one graph, and so do edges of all times.
#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "common/errors.h"
#include "graph/io/declared.h"
#include "graph/io/format.h"
#include "graph/io/formats/weight_attribute.h"
#include "graph/io/formats/xml.h"
#include "graph/io/table/names.h"

namespace edgewise::graph {
namespace {

bool HasGexfSignature(Opening opening) {
  const auto opens_root = [](std::string_view line) {
    return line.find("<gexf") != std::string_view::npos;
  };
  const auto root = std::ranges::find_if(opening, [&](std::string_view line) {
    return opens_root(line) || line.find("<graphml") != std::string_view::npos;
  });
  return opening.front().starts_with('<') && root != opening.end() && opens_root(*root);
}

class GexfReader {
 public:
  GexfReader(LineReader& file, Reading& reading)
      : file_(file), reading_(reading), weight_name_(WeightName(reading.options)) {
    if (weight_name_ == "weight") edges_.set_default_weight("1");  // Gephi writes no weight of 1.
  }

  void Read() && {
    ParseXml(file_, {.open =
                         [this](const XmlTag& tag) {
                           Open(tag);
                           if (reading_.keeper.is_on()) Keep(tag);
                         },
                     .text = [this](std::string_view text) { AddText(text); },
                     .close = [this] { Close(); }});
    if (!way_) Reject("{}: the file has no <graph>", file_.name());
    vertices_.CheckAllDeclared(file_.name(), "the file");
    const DeclaredEdges::Placer place = vertices_.AddToGraph(reading_, file_.name());
    std::move(edges_).AddToGraph(
        file_.name(), way_ == Way::kOneWay ? Direction::kDirected : Direction::kUndirected, place);
  }

 private:
  struct OpenEdge {
    Edge ends;
    Way way = Way::kBothWays;
    std::uint64_t line = 0;
    std::optional<std::string> weight;
    bool has_value = false;  // Of the attribute for the weight.
    std::vector<Attribute> kept;
  };

  struct OpenNode {
    VertexId vertex = 0;
    std::vector<Attribute> kept;
  };

  static Way WayOf(std::optional<std::string_view> type, Way otherwise) {
    return type ? WayOfType(*type) : otherwise;
  }

  void Open(const XmlTag& tag) {
    if (open_.empty() && tag.name != "gexf")
      Reject("this XML is <{}>, and not <gexf>", Printable(tag.name));
    const std::string parent = open_.empty() ? "" : open_.back();
    open_.emplace_back(tag.name);
    if (tag.name == "graph" && parent == "gexf") {
      if (std::exchange(way_, WayOf(tag.Find("defaultedgetype"), Way::kBothWays)))
        Reject("a second graph begins here; keep one in each file");
    } else if (tag.name == "attributes") {
      is_for_edges_ = tag.Find("class") == "edge";
    } else if (tag.name == "attribute" && is_for_edges_) {
      ids_.emplace_back(tag.Get("id"));
      titles_.emplace_back(tag.Find("title").value_or(ids_.back()));
      defaults_.emplace_back();
    } else if (tag.name == "node") {
      nodes_.push_back({vertices_.Declare(tag.Get("id"))});
    } else if (tag.name == "edge") {
      BeginEdge(tag);
    } else if (tag.name == "attvalue" && edge_ && attribute_) {
      // The format's first version has `id` for `for`.
      if ((tag.Find("for") ? tag.Find("for") : tag.Find("id")) != ids_[*attribute_]) return;
      if (std::exchange(edge_->has_value, true) && reading_.weighted())
        Reject("this edge has several weights, as for several times; export one time");
      edge_->weight = tag.Get("value");
    }
  }

  // Comes after Open, for the same tag.
  void Keep(const XmlTag& tag) {
    if (tag.name == "attribute")
      title_of_[{is_for_edges_, std::string(tag.Find("id").value_or(""))}] =
          tag.Find("title").value_or("");
    if (!edge_ && nodes_.empty()) return;
    std::vector<Attribute>& kept = edge_ ? edge_->kept : nodes_.back().kept;
    const auto take = [&](std::string_view name, std::string_view key) {
      if (const auto value = tag.Find(key))
        kept.push_back({std::string(name), std::string(*value)});
    };
    if (tag.name == "node" || tag.name == "edge") {
      for (const char* const key : {"label", "weight"}) take(key, key);
    } else if (tag.name == "position") {
      for (const char* const key : {"x", "y"}) take(key, key);
    } else if (tag.name == "attvalue") {
      const std::string id(tag.Find("for").value_or(tag.Find("id").value_or("")));
      const std::string& title = title_of_[{edge_.has_value(), id}];
      take(title.empty() ? id : title, "value");
    }
  }

  void BeginEdge(const XmlTag& tag) {
    if (!way_ || edge_) Reject("this <edge> stands in no <graph>, or in another edge");
    if (edges_.size() == 0 && reading_.wants_weights()) ChooseAttribute();
    edge_ = {{vertices_.Mention(tag.Get("source"), tag.line),
              vertices_.Mention(tag.Get("target"), tag.line)},
             WayOf(tag.Find("type"), *way_),
             tag.line};
    if (attribute_ && !Trim(defaults_[*attribute_]).empty())
      edge_->weight = Trim(defaults_[*attribute_]);
    if (const auto own = tag.Find("weight"); own && weight_name_ == "weight") edge_->weight = *own;
  }

  void ChooseAttribute() {
    attribute_ = FindName(titles_, weight_name_);
    if (!attribute_ && weight_name_ != "weight") RejectWeightName(weight_name_, titles_);
  }

  void AddText(std::string_view text) {
    if (!is_for_edges_ || defaults_.empty() || open_.back() != "default") return;
    defaults_.back() += text;
    if (defaults_.back().size() > kMaxLineBytes) Reject("the default is too long");
  }

  void Close() {
    if (edge_ && open_.back() == "edge") {
      reading_.keeper.Describe(edge_->kept, weight_name_);
      edges_.Add(edge_->ends, edge_->weight, edge_->line, edge_->way);
      edge_.reset();
    } else if (open_.back() == "node") {
      vertices_.Describe(reading_.keeper, nodes_.back().vertex, nodes_.back().kept);
      nodes_.pop_back();
    }
    open_.pop_back();
  }

  LineReader& file_;
  Reading& reading_;
  const std::string weight_name_;
  std::vector<std::string> open_;  // The names of the elements.
  std::optional<Way> way_;         // Of the graph, once it has begun.
  bool is_for_edges_ = false;      // The <attributes> that began last.
  std::vector<std::string> ids_;   // These three are by attribute of edges.
  std::vector<std::string> titles_;
  std::vector<std::string> defaults_;
  std::optional<std::size_t> attribute_;  // That holds the weight.
  // By whether it is of edges, and its id.
  std::map<std::pair<bool, std::string>, std::string> title_of_;
  std::optional<OpenEdge> edge_;
  std::vector<OpenNode> nodes_;
  KeyedVertices vertices_;
  DeclaredEdges edges_{reading_, DeclaredEdges::Keeps::kAttributes};
};

}  // namespace

constexpr Format kGexf = {
    .name = "gexf",
    .endings = {".gexf"},
    .takes = Format::kWeightColumn,
    .has_signature = HasGexfSignature,
    .read = [](LineReader& file, Reading& reading) { GexfReader(file, reading).Read(); }};

}  // namespace edgewise::graph
