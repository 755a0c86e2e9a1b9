#include "graph/io/declared.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "common/errors.h"
#include "common/text.h"

namespace edgewise::graph {
namespace {

constexpr std::string_view kNoWeight =
    "this edge has no weight; give it one, or read the graph without weights";

template <typename T>
T PopFront(std::deque<T>& values) {
  const T value = values.front();
  values.pop_front();
  return value;
}

}  // namespace

bool IsTypeOfArc(std::string_view cell) {
  return cell == kTypeOfArc || Lowercase(cell) == "directed";
}

Way WayOfType(std::string_view cell) {
  if (IsTypeOfArc(cell)) return Way::kOneWay;
  const std::string word = Lowercase(cell);
  if (word == "undirected" || word == "mutual") return Way::kBothWays;
  Reject(
      "the type {} is neither Directed nor Undirected; mend it, or say which all edges are with "
      "--directed or --undirected",
      Quoted(cell));
}

void DeclaredCount::CheckRoomAfter(std::uint64_t held) const {
  if (held >= value)
    Reject("this is more than the {} that line {} declares", Counted(value, noun, plural), line);
}

void DeclaredCount::Check(const std::string& file, std::uint64_t held) const {
  if (held == value) return;
  Reject("{}: line {}: this declares {}, but there {} {}; {}", file, line,
         Counted(value, noun, plural), held == 1 ? "is" : "are", Counted(held, noun, plural),
         held < value ? "the file may be cut short" : "mend the count");
}

DeclaredEdges::DeclaredEdges(Reading& reading, Keeps keeps) : reading_(reading), keeps_(keeps) {
  if (reading.keeper.is_on() && keeps != Keeps::kAll)
    reading.keeper.of_rows().Columns(std::array<std::string, 2>{"source", "target"});
}

void DeclaredEdges::Add(Edge edge, std::optional<std::string_view> weight, std::uint64_t line,
                        Way way) {
  if (weight) NoteWeights();
  if (Keeper& keeper = reading_.keeper; weight && keeper.is_asked() && keeps_ == Keeps::kNothing)
    keeper.of_rows().Set(keeper.of_rows().Column("weight"), keeper.row(), *weight);
  if (!weight) weight = default_weight_;
  if (!weight && reading_.weighted()) Reject("{}", kNoWeight);
  if (!weight && !first_without_weight_) first_without_weight_ = line;
  AddParsed(edge,
            weight && reading_.wants_weights() ? std::optional(ParseWeight(*weight)) : std::nullopt,
            line, way);
}

void DeclaredEdges::AddParsed(Edge edge, const std::optional<Decimal>& weight, std::uint64_t line,
                              Way way) {
  if (rows_.empty()) first_row_ = reading_.keeper.row();
  reading_.keeper.EndRow();
  rows_.push_back(edge);
  ways_.push_back(way);
  if (weight) weights_.push_back({*weight, line});
}

void DeclaredEdges::SettleWeights(const std::string& file) {
  if (rows_.empty()) return;
  if (default_weight_ && !has_weights_ && reading_.weighted())
    Reject("{}: no edge has a weight; read the graph without weights, or see --weight-column",
           file);
  reading_.SettleWeights(file, has_weights_ || (!default_weight_ && !weights_.empty()));
  if (reading_.weighted() && first_without_weight_)
    Reject("{}: line {}: {}", file, *first_without_weight_, kNoWeight);
  if (reading_.weighted() || !has_weights_) return;
  reading_.findings.notes.Add(file, "the weights are left out; pass --weighted to use them");
  reading_.findings.weights_left_out = true;
}

void DeclaredEdges::KeepEnds(std::uint32_t row, Edge edge) {
  if (!reading_.keeper.is_on() || keeps_ == Keeps::kAll) return;
  CellTable& cells = reading_.keeper.of_rows();
  cells.Set(cells.Column("source"), row, reading_.graph.IdOf(edge.source));
  cells.Set(cells.Column("target"), row, reading_.graph.IdOf(edge.target));
}

void DeclaredEdges::AddToGraph(const std::string& file, Direction direction,
                               const Placer& place) && {
  const Way usual = direction == Direction::kDirected ? Way::kOneWay : Way::kBothWays;
  std::ranges::replace(ways_, Way::kAsTheFile, usual);
  const auto both_ways = static_cast<std::uint64_t>(std::ranges::count(ways_, Way::kBothWays));
  const bool is_directed =
      follows_arcs_ || (rows_.empty() ? usual == Way::kOneWay : both_ways < size());
  SettleWeights(file);
  if (!follows_arcs_) reading_.BeginEdges(file, is_directed);

  const bool doubles = reading_.directed() && (is_directed || direction == Direction::kSymmetric);
  if (doubles && both_ways > 0) {
    reading_.findings.notes.Add(
        file, fmt::format("the graph is directed, so {} read as two arcs",
                          Counted(both_ways, "undirected edge is", "undirected edges are each")));
  }

  for (std::uint32_t kept_row = first_row_; !rows_.empty(); ++kept_row) {
    const Edge row = PopFront(rows_);
    const Edge edge{place(row.source), place(row.target)};
    const Weight weight = reading_.weighted() ? PopFront(weights_) : Weight();
    const auto value = reading_.weighted() ? std::optional(weight.value) : std::nullopt;
    reading_.graph.AddEdge(edge, value, weight.line);
    reading_.keeper.Link(kept_row);
    KeepEnds(kept_row, edge);
    if (PopFront(ways_) != Way::kBothWays || !doubles || edge.is_loop()) continue;
    reading_.graph.AddEdge({edge.target, edge.source}, value, weight.line);
    reading_.keeper.Link(kept_row);
  }
}

DeclaredEdges::Placer AddNumberedVertices(Reading& reading, const std::string& file,
                                          const DeclaredCount& count, std::uint64_t listed,
                                          std::string_view prefix) {
  if (count.value > listed + reading.max_unlisted_vertices) {
    Reject("{}: line {}: this declares {}, but at most {} may be named nowhere in the file", file,
           count.line, Counted(count.value, "vertex", "vertices"),
           Counted(reading.max_unlisted_vertices, "vertex", "vertices"));
  }
  const auto place = [&graph = reading.graph, prefix](VertexId v) {
    const std::uint64_t number = std::uint64_t{v} + 1;
    return prefix.empty() ? graph.AddVertex(number)
                          : graph.AddVertex(fmt::format("{}{}", prefix, number));
  };
  for (VertexId v = 0; v < count.value; ++v) place(v);
  return place;
}

bool CanGoByLabels(Reading& reading, const std::string& file, std::span<const std::string> labels,
                   std::uint64_t count) {
  if (labels.empty()) return false;
  const auto refuse = [&](const std::string& reason) {
    reading.findings.notes.Add(file, "vertices go by their numbers, since " + reason);
    return false;
  };
  if (labels.size() < count) return refuse("not all have a label");
  absl::flat_hash_set<std::string_view> seen;
  for (const std::string& label : labels) {
    if (!seen.insert(label).second) return refuse("two have the label " + Quoted(label));
  }
  return true;
}

VertexId KeyedVertices::Mention(std::string_view key, std::uint64_t line) {
  const VertexId vertex = numbering_.VertexOf(key);
  if (vertex == first_lines_.size()) first_lines_.push_back(line);
  return vertex;
}

VertexId KeyedVertices::Declare(std::string_view key, std::string label) {
  const VertexId vertex = Mention(key, std::numeric_limits<std::uint64_t>::max());
  if (std::exchange(first_lines_[vertex], kDeclared) == kDeclared)
    Reject("the vertex {} is declared twice", Quoted(key));
  order_.push_back(vertex);
  if (label.empty()) return vertex;
  CheckId(label);
  labels_.push_back(std::move(label));
  return vertex;
}

void KeyedVertices::Describe(Keeper& keeper, VertexId vertex,
                             std::span<const Attribute> attributes) {
  if (keeper.is_on() && !attributes.empty())
    described_.emplace_back(keeper.DescribeVertex(attributes), vertex);
}

void KeyedVertices::CheckAllDeclared(const std::string& file, std::string_view where) const {
  for (VertexId v = 0; v < keys_.size(); ++v) {
    if (first_lines_[v] == kDeclared) continue;
    Reject("{}: line {}: this edge names the vertex {}, which {} does not declare", file,
           first_lines_[v], Quoted(keys_[v]), where);
  }
}

DeclaredEdges::Placer KeyedVertices::AddToGraph(Reading& reading, const std::string& file) const {
  const bool by_labels = CanGoByLabels(reading, file, labels_, declared());
  std::vector<VertexId> placed(keys_.size());
  for (std::size_t i = 0; i < order_.size(); ++i)
    placed[order_[i]] = reading.graph.AddVertex(by_labels ? labels_[i] : keys_[order_[i]]);
  for (VertexId v = 0; v < keys_.size(); ++v) {
    if (first_lines_[v] != kDeclared) placed[v] = reading.graph.AddVertex(keys_[v]);
  }
  for (const auto& [row, v] : described_) reading.keeper.LinkVertex(row, placed[v]);
  return [placed = std::move(placed)](VertexId v) { return placed[v]; };
}

}  // namespace edgewise::graph
