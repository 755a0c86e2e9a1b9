// TNTP, the road networks of transport research: counts, a header behind ~, and a row for each
// link.
//
//   <NUMBER OF NODES> 24
//   <NUMBER OF LINKS> 76
//   <END OF METADATA>
//   ~ init_node term_node capacity length free_flow_time ;
//     1         2         25900.2  6      6              ;
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <set>

#include "common/errors.h"
#include "graph/io/declared.h"
#include "graph/io/format.h"
#include "graph/io/line_reader.h"
#include "graph/io/table/names.h"
#include "graph/io/word_reader.h"

namespace edgewise::graph {
namespace {

class TntpReader {
 public:
  TntpReader(LineReader& file, Reading& reading) : file_(file), reading_(reading) {}

  void Read() && {
    file_.ForEachLine([this](std::string_view line) { ReadLine(Trim(line)); });
    if (!links_)
      Reject("{}: the file has no <NUMBER OF LINKS>, so it is no TNTP network", file_.name());
    links_->Check(file_.name(), edges_.size());
    // Some networks keep the numbers that their nodes had in a larger one.
    const bool is_numbered = highest_ <= nodes_.value;
    const auto place = AddNumberedVertices(
        reading_, file_.name(), is_numbered ? nodes_ : DeclaredCount(), 2 * edges_.size());
    std::move(edges_).AddToGraph(file_.name(), Direction::kDirected, place);
    AddZones();
  }

 private:
  void AddZones() {
    for (const VertexId v : zones_) reading_.zones.push_back(reading_.graph.AddVertex(v + 1));
    if (zones_.empty()) return;
    reading_.findings.notes.Add(
        file_.name(),
        fmt::format("the nodes below {} are zones, as if listed in --no-through", first_through_));
  }

  void ReadLine(std::string_view line) {
    if (line.empty()) return;
    if (line.starts_with('<')) return ReadMetadata(line);
    line = Trim(line.substr(0, line.rfind(';')));
    if (!line.starts_with('~')) return ReadLink(WordReader(line));
    // The older names hold blanks.
    const Row names =
        RowOf(Trim(line.substr(1)), line.find('\t') != std::string_view::npos ? '\t' : kBlanks);
    if (edges_.size() == 0 && names.size() > 2 &&
        (!FindNamedEnds(names).empty() || Folded(names[0]).starts_with("tail")))
      names_ = names;
  }

  void ReadMetadata(std::string_view line) {
    const std::size_t end = std::min(line.find('>'), line.size() - 1);
    const std::string key = Lowercase(line.substr(1, end - 1));
    WordReader value(line.substr(end + 1));
    if (key == "number of nodes")
      nodes_ = {value.TakeCount("the count of nodes", kMaxVertices), file_.number()};
    if (key == "number of links")
      links_ = {value.TakeCount("the count of links", kMaxDeclaredRows), file_.number(), "link"};
    if (key == "total od flow")
      Reject("this is a table of trips; name the network's file, and pass this one as --trips");
    if (key == "first thru node") first_through_ = AsNumber(Trim(value.rest())).value_or(0);
  }

  void ReadLink(WordReader words) {
    if (!links_)
      Reject("a line such as '<NUMBER OF LINKS> 76' must come before the links of a TNTP network");
    links_->CheckRoomAfter(edges_.size());
    if (edges_.size() == 0 && reading_.weighted()) weight_ = WeightColumn();
    if (reading_.keeper.is_on()) KeepCells(words);
    const Edge edge = words.TakeEdge(kMaxVertices);
    for (const VertexId end : {edge.source, edge.target}) {
      if (end + 1 < first_through_) zones_.insert(end);
    }
    highest_ = std::max<std::uint64_t>(highest_, std::max(edge.source, edge.target) + 1);
    edges_.Add(edge, weight_ ? words.After(*weight_ - 2) : std::nullopt, file_.number());
  }

  void KeepCells(WordReader words) {
    Keeper& keeper = reading_.keeper;
    keeper.NoteMore();
    if (kept_.empty()) kept_ = keeper.of_rows().Columns(names_);
    for (const std::size_t column : kept_) keeper.of_rows().Set(column, keeper.row(), words.Next());
  }

  std::size_t WeightColumn() const {
    const std::string& column = reading_.options.weight_column;
    Row names = names_;
    for (std::string& name : names) name = Trim(name.substr(0, name.find('(')));  // The unit.
    const std::size_t found =
        IsName(column) ? FindName(names, column).value_or(0) : AsNumber(column).value_or(1) - 1;
    if (found >= 2 && found < kMaxCells) return found;
    Reject("say which column holds the weights, as in --weight-column length; there are {}",
           Printable(fmt::format("{}", fmt::join(std::span(names).subspan(2), ", "))));
  }

  LineReader& file_;
  Reading& reading_;
  DeclaredCount nodes_;
  std::optional<DeclaredCount> links_;
  Row names_ = {"init_node", "term_node", "capacity", "length", "free_flow_time",
                "b",         "power",     "speed",    "toll",   "link_type"};
  std::optional<std::size_t> weight_;
  std::uint64_t highest_ = 0;
  std::uint64_t first_through_ = 0;
  std::set<VertexId> zones_;
  std::vector<std::size_t> kept_;  // By column: the keeper's.
  DeclaredEdges edges_{reading_, DeclaredEdges::Keeps::kAll};
};

bool HasTntpSignature(Opening opening) {
  const auto line = std::ranges::find_if(opening, [](auto text) { return !text.starts_with('~'); });
  return line != opening.end() && line->starts_with("<number of ");
}

}  // namespace

constexpr Format kTntp = {
    .name = "tntp",
    .endings = {".tntp"},
    .takes = Format::kWeightColumn,
    .has_signature = HasTntpSignature,
    .read = [](LineReader& file, Reading& reading) { TntpReader(file, reading).Read(); }};

}  // namespace edgewise::graph
