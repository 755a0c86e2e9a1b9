#include "graph/assembler.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "common/allocations.h"
#include "common/cores.h"
#include "common/errors.h"
#include "common/huge_pages.h"
#include "common/text.h"
#include "graph/repeats.h"

namespace edgewise::graph {
namespace {

constexpr std::size_t kMaxWaitingRows = 64;
// In search of repeats. Rows that are not in memory should not be copied there nearly whole.
constexpr std::size_t kPagedPasses = 12;
constexpr std::size_t kManyMerges = 1U << 14U;
constexpr std::size_t kLeastRowsForThreads = 1U << 18U;
// Few merges are wasted on a graph without repeats, and a log that is all repeats stays small.
constexpr std::size_t kGrowthBetweenMerges = 8;

// `values` has an entry for each row, or none.
template <typename T>
void DropRows(std::vector<T>& values, const std::vector<bool>& dropped) {
  std::size_t kept = 0;
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (!dropped[row]) values[kept++] = values[row];
  }
  values.resize(kept);
}

// Each group of lookalikes becomes one vertex, with the place and the id of its first. Returns what
// each vertex has become.
std::vector<VertexId> MergeVertices(std::span<const Lookalike> lookalikes, LabeledGraph& graph) {
  constexpr VertexId kNone = std::numeric_limits<VertexId>::max();
  std::vector<VertexId> model(graph.ids.size());
  std::iota(model.begin(), model.end(), 0);
  for (const Lookalike& one : lookalikes) model[one.vertex] = one.model;
  IdTable ids;
  std::vector<VertexId> placed(model.size(), kNone);  // By model.
  for (VertexId v = 0; v < model.size(); ++v) {
    if (placed[model[v]] == kNone) placed[model[v]] = ids.Append(graph.ids[v]);
  }
  for (VertexId& v : model) v = placed[v];
  for (Edge& edge : graph.topology.edges) edge = {model[edge.source], model[edge.target]};
  graph.ids = std::move(ids);
  return model;
}

}  // namespace

void CheckRepeatRule(const GraphOptions& options) {
  if (options.repeats == RepeatRule::kUnset) return;
  if (options.multigraph) Reject("--repeats does nothing with --multigraph, which merges no rows");
  if (!options.weighted) {
    Reject(
        "--repeats merges weights, and the graph has none; pass --weighted, or --multigraph to "
        "have each row count");
  }
}

void GraphAssembler::BeginFile(std::string_view name, bool has_rows) {
  PlaceWaitingRows();
  result_.graph.origins.files.push_back({Printable(name), lines_before_ = last_line_, has_rows});
}

void GraphAssembler::Expect(std::uint64_t count) {
  count = std::min<std::uint64_t>(count, kMaxEdges);
  ReserveInHugePages(rows(), count);
  ReserveInHugePages(weights_, options_.weighted ? count : 0);
  is_paged_ = PassThroughRows(true);
}

bool GraphAssembler::PassThroughRows(bool is_in_order) {
  PassThrough(weights_.data(), is_in_order);
  return PassThrough(rows().data(), is_in_order);
}

VertexId GraphAssembler::AddVertex(std::string_view id, std::uint64_t line) {
  PlaceWaitingRows();
  const VertexId vertex = numbering_->VertexOf(id);
  last_line_ = std::max(last_line_, lines_before_ + line);
  first_lines_.Extend(vertex_count(), lines_before_ + line);
  return vertex;
}

VertexId GraphAssembler::AddVertex(std::uint64_t id) {
  PlaceWaitingRows();
  return numbering_->VertexOf(id);
}

VertexId GraphAssembler::AddEnd(std::string_view id, std::uint64_t line) {
  has_spelled_ends_ = true;
  return AddVertex(id, line);
}

Edge GraphAssembler::AddEnds(std::string_view source, std::string_view target, std::uint64_t line) {
  return {AddEnd(source, line), AddEnd(target, line)};
}

void GraphAssembler::AddEdge(std::string_view source, std::string_view target,
                             const std::optional<Decimal>& weight, std::uint64_t line) {
  CheckWeight(weight);
  if (waiting_.size() == 2 * kMaxWaitingRows) PlaceWaitingRows();
  const std::optional<std::uint64_t> source_number = AsNumber(source);
  const std::optional<std::uint64_t> target_number = AsNumber(target);
  if (source_number && target_number) {
    for (const std::uint64_t number : {*source_number, *target_number}) {
      numbering_->Prefetch(number);
      waiting_.emplace_back(number, 0, lines_before_ + line);
    }
  } else {
    CheckId(source);  // Both before either is added, so that a refused edge leaves no trace.
    CheckId(target);
    for (const std::string_view id : {source, target}) {
      numbering_->Prefetch(id);
      waiting_.emplace_back(waiting_text_.size(), id.size(), lines_before_ + line);
      waiting_text_ += id;
    }
  }
  has_spelled_ends_ = true;
  EndRow(weight, line);
}

void GraphAssembler::AddEdge(Edge edge, const std::optional<Decimal>& weight, std::uint64_t line) {
  CheckWeight(weight);
  PlaceWaitingRows();
  rows().push_back(edge);
  EndRow(weight, line);
}

void GraphAssembler::FindKnownEnds(NumberedRows& rows) const {
  for (const auto [source, target] : std::span(rows.ids).subspan(rows.known_ends.size()))
    rows.known_ends.push_back({numbering_->Find(source), numbering_->Find(target)});
}

void GraphAssembler::AddEdges(const NumberedRows& more, std::uint64_t first_line) {
  if (more.size() == 0) return;
  PlaceWaitingRows();
  const std::uint64_t line = lines_before_ + first_line;
  ReserveInHugePages(rows(), rows().size() + more.size());
  const auto added = rows().insert(rows().end(), more.known_ends.begin(), more.known_ends.end());
  const auto has_new_end = [&](std::size_t i) {
    return std::max(more.known_ends[i].source, more.known_ends[i].target) == Numbering::kNone;
  };
  for (std::size_t i = 0; Edge & edge : std::span(added, rows().end())) {
    if (const std::size_t soon = i + kMaxWaitingRows; soon < more.size() && has_new_end(soon)) {
      Prefetch(more.ids[soon].source);
      Prefetch(more.ids[soon].target);
    }
    if (has_new_end(i)) {
      edge = {numbering_->VertexOf(more.ids[i].source), numbering_->VertexOf(more.ids[i].target)};
      first_lines_.Extend(vertex_count(), line + i);
    }
    ++i;
  }
  ReserveInHugePages(weights_, weights_.size() + more.weights.size());
  for (std::size_t i = 0; const Decimal& weight : more.weights) AddWeight(weight, line + i++);
  has_spelled_ends_ = true;
  last_line_ = std::max(last_line_, line + more.size() - 1);
  MergeRepeatsIfDue();
}

std::size_t GraphAssembler::threads() {
  if (threads_ <= 0) threads_ = UsableCores();
  return threads_;
}

std::span<const Edge> GraphAssembler::Edges() {
  PlaceWaitingRows();
  return rows();
}

AssembledGraph GraphAssembler::Finish() && {
  PlaceWaitingRows();
  numbering_.reset();
  SettleLookalikes();
  first_lines_ = {};
  const bool adds_up = options_.repeats == RepeatRule::kSum;
  SettleDirection();
  if (tracker_) result_.tracked = tracker_->Finish(adds_up ? std::span<Decimal>() : weights_);

  EdgeList& topology = result_.graph.topology;
  topology.vertex_count = vertex_count();
  topology.directed = options_.directed;
  result_.self_loops = std::ranges::count_if(topology.edges, &Edge::is_loop);
  if (options_.weighted) {
    topology.weights = ChooseWeights(weights_);
  } else {
    result_.graph.origins = {};
  }
  const auto rounded = std::ranges::find(weights_, Decimal::Form::kRoundedFloat, &Decimal::form);
  if (rounded != weights_.end()) {
    result_.first_rounded_float = static_cast<EdgeId>(rounded - weights_.begin());
  }
  weights_ = std::vector<Decimal>();
  return std::move(result_);
}

void GraphAssembler::FirstLines::Extend(VertexId count, std::uint64_t line) {
  for (; count_ < count; ++count_) {
    for (; line >= line_ + kGoesOn; line_ += kGoesOn) steps_.push_back(kGoesOn);
    steps_.push_back(static_cast<std::uint8_t>(std::max(line, line_) - line_));
    line_ += steps_.back();
  }
}

std::uint64_t GraphAssembler::FirstLines::Of(VertexId v) const {
  std::uint64_t line = 0;
  for (const std::uint8_t step : steps_) {
    line += step;
    if (step != kGoesOn && v-- == 0) break;
  }
  return line;
}

void GraphAssembler::CheckWeight(const std::optional<Decimal>& weight) const {
  if (weight.has_value() != options_.weighted) {
    Reject("the graph is {}weighted, but this edge has {} weight", options_.weighted ? "" : "not ",
           weight ? "a" : "no");
  }
}

void GraphAssembler::EndRow(const std::optional<Decimal>& weight, std::uint64_t line) {
  last_line_ = std::max(last_line_, lines_before_ + line);
  if (weight) AddWeight(*weight, lines_before_ + line);
  if (tracker_) tracker_->Add(static_cast<EdgeId>(rows().size() + waiting_.size() / 2 - 1), weight);
  MergeRepeatsIfDue();
}

void GraphAssembler::AddWeight(const Decimal& weight, std::uint64_t line_of_all) {
  weights_.push_back(weight);
  Origins& origins = result_.graph.origins;
  if (!origins.files.empty()) origins.lines.push_back(line_of_all);
}

void GraphAssembler::MergeRepeatsIfDue() {
  if (rows().size() + waiting_.size() / 2 < next_merge_) return;

  PlaceWaitingRows();
  MergeRepeats();
  next_merge_ = std::clamp<std::size_t>(kGrowthBetweenMerges * rows().size(), kFirstMerge,
                                        std::numeric_limits<EdgeId>::max());
}

void GraphAssembler::PlaceWaitingRows() {
  const auto vertex_of = [this](const WaitingEnd& end) {
    if (end.size == 0) return numbering_->VertexOf(end.number);
    return numbering_->VertexOf(std::string_view(waiting_text_).substr(end.number, end.size));
  };
  for (std::size_t i = 0; i < waiting_.size(); i += 2) {
    rows().push_back({vertex_of(waiting_[i]), vertex_of(waiting_[i + 1])});
    first_lines_.Extend(vertex_count(), waiting_[i].line);
  }
  waiting_.clear();
  waiting_text_.clear();
}

void GraphAssembler::SettleLookalikes() {
  if (!has_spelled_ends_ || options_.ids == IdRule::kExact) return;
  const std::vector<Lookalike> lookalikes = FindLookalikes(result_.graph.ids);
  if (lookalikes.empty()) return;
  if (options_.ids == IdRule::kUnset) RejectLookalike(lookalikes.front());
  result_.merged_ids = lookalikes.size();
  result_.renumbered = MergeVertices(lookalikes, result_.graph);
}

void GraphAssembler::RejectLookalike(Lookalike pair) const {
  const LabeledGraph& graph = result_.graph;
  const auto [first, second] = std::minmax(pair.vertex, pair.model);
  const Origins::File* named = nullptr;
  const auto place_of = [&](VertexId v) {
    const std::uint64_t line = first_lines_.Of(v);
    const Origins::File* const file = graph.origins.FileOf(line);
    if (file == nullptr) return line > 0 ? fmt::format("row {}", line - 1) : "the graph";
    return (std::exchange(named, file) == file ? "" : file->name + ": ") + file->PlaceOf(line);
  };
  const std::string first_place = place_of(first);
  Reject(
      "{} has the id {}, and {} has {}, which differs only in case, blanks, Unicode form or how a "
      "number is written.\n  If they are one vertex, pass --ids loose. If they are two, pass --ids "
      "exact.",
      first_place, Quoted(graph.ids[first]), place_of(second), Quoted(graph.ids[second]));
}

// Also merges the last repeats. Only those that lead the same way may add up.
void GraphAssembler::SettleDirection() {
  const auto is_symmetric = [this] { return may_be_symmetric_ && IsSymmetric(rows(), weights_); };
  if (options_.repeats == RepeatRule::kSum || !is_symmetric()) {
    const std::size_t count = rows().size();
    MergeRepeats();
    if ((options_.repeats != RepeatRule::kSum && rows().size() == count) || !is_symmetric()) return;
  }
  options_.directed = false;
  if (options_.repeats == RepeatRule::kSum) options_.repeats = RepeatRule::kMin;
  MergeRepeats();
}

void GraphAssembler::MergeRepeats() {
  LabeledGraph& graph = result_.graph;
  const bool has_no_rule = options_.weighted && options_.repeats == RepeatRule::kUnset;
  std::optional<EdgeId> first_in_doubt;
  std::vector<bool> merged(rows().size());
  std::size_t merges = 0;
  if (has_no_rule) mirrored_.resize(rows().size());
  if (tracker_) tracker_->BeginMerges(rows().size());
  if (options_.multigraph) result_.repeated_edges = 0;  // They stay, and so are found again.
  const std::size_t workers = rows().size() < kLeastRowsForThreads ? 1 : threads();
  ForEachRepeat(rows(), options_.directed, workers, is_paged_ ? kPagedPasses : 2,
                [&](EdgeId first, EdgeId repeat) {
                  ++result_.repeated_edges;
                  if (options_.multigraph) return;
                  merged[repeat] = true;
                  // Weights are merged in no order, so for many merges the rows must be at hand.
                  if (++merges == kManyMerges && options_.weighted) PassThroughRows(false);
                  if (tracker_) tracker_->Merge(first, repeat);
                  if (has_no_rule && !IsMirror(first, repeat))
                    first_in_doubt = std::min(repeat, first_in_doubt.value_or(repeat));
                  if (options_.weighted) MergeWeights(first, repeat);
                });
  if (first_in_doubt) NoteMergedRepeat(*first_in_doubt);
  if (merges > 0) {
    if (is_paged_) PassThroughRows(true);
    if (tracker_) tracker_->CloseGaps();
    DropRows(rows(), merged);
    DropRows(weights_, merged);
    DropRows(mirrored_, merged);
    DropRows(graph.origins.lines, merged);
  }
  if (rows().size() > kMaxEdges) Reject("a graph can have at most {}", Counted(kMaxEdges, "edge"));
}

void GraphAssembler::NoteMergedRepeat(EdgeId repeat) {
  LabeledGraph& graph = result_.graph;
  if (!graph.merged_repeat.empty()) return;
  const Edge edge = rows()[repeat];
  graph.merged_repeat = fmt::format("{}the edge from {} to {}", graph.origins.Locate(repeat),
                                    Quoted(graph.ids[edge.source]), Quoted(graph.ids[edge.target]));
}

// Whether the repeat only says again, from its other end, what the first row has said.
bool GraphAssembler::IsMirror(EdgeId first, EdgeId repeat) {
  if (mirrored_[first] || rows()[first] == rows()[repeat]) return false;
  mirrored_[first] = true;
  return !(weights_[first] < weights_[repeat]) && !(weights_[repeat] < weights_[first]);
}

void GraphAssembler::MergeWeights(EdgeId first, EdgeId repeat) {
  Origins& origins = result_.graph.origins;
  Decimal& kept = weights_[first];
  const Decimal& other = weights_[repeat];
  if (options_.repeats == RepeatRule::kSum) {
    kept = kept + other;
    if (!std::isfinite(kept.nearest))
      Reject("{}the weights of this edge add up to more than a double holds",
             origins.Locate(repeat));
  } else if (options_.repeats == RepeatRule::kMax ? kept < other : other < kept) {
    kept = other;
    if (!origins.lines.empty()) origins.lines[first] = origins.lines[repeat];
  }
}

}  // namespace edgewise::graph
