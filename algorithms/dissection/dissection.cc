#include "algorithms/dissection/dissection.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "algorithms/dissection/forecast.h"
#include "algorithms/lanes/balls.h"
#include "algorithms/lanes/batches.h"
#include "algorithms/lanes/halving.h"
#include "algorithms/lanes/tight_arcs.h"
#include "common/errors.h"
#include "graph/partition.h"

namespace edgewise::algorithms::dissection {
namespace {

// Rounded lengths tie within a share of the distance, and a source may lie further off than its
// exit. So an exit vouches for every arc within twice that share of the longest possible path.
double MarginOf(const LaneGraph& graph) {
  const auto* const lengths = std::get_if<std::vector<double>>(&graph.lengths);
  if (lengths == nullptr) return 0;
  double longest_path = 0;
  for (const VertexId v : graph.csr.vertices()) {
    double longest = 0;
    for (const ArcId arc : graph.csr.arcs(v)) longest = std::max(longest, (*lengths)[arc]);
    longest_path += longest;
  }
  return 2 * graph.tie_tolerance * longest_path;
}

Cell WholeCell(const Stage& whole, bool directed) {
  const Csr& csr = whole.graph.csr;
  Cell cell{std::vector<VertexId>(csr.vertex_count()),
            std::vector<std::uint8_t>(csr.vertex_count(), 1)};
  std::iota(cell.nodes.begin(), cell.nodes.end(), 0);
  std::vector<Edge> edges;
  for (ArcId arc = 0; arc < csr.arc_count(); ++arc) {
    const Edge edge{whole.tail[arc], csr.head[arc]};
    if (directed || edge.source < edge.target) edges.push_back(edge);
  }
  cell.neighbours = graph::BuildCsr(cell.size(), edges, /*directed=*/false);
  cell.neighbours.edge = {};
  return cell;
}

std::vector<Batch> BatchesOfFirst(VertexId count) {
  return BatchesOf({{TaskShare()}}, count, kMaxLanes);
}

// Sources that lie far apart, for the size of their stage, see it in different orders.
constexpr std::uint32_t kScatteredWidth = 8;
constexpr std::size_t kNodesPerCloseMember = 32;

}  // namespace

// Searches from the separator of a fork, a batch at a time.
class Dissection::Surveyor {
 public:
  Surveyor(Fork& fork, double margin) : stage_(fork.stage), fork_(fork), margin_(margin) {}

  Survey Run(Batch batch, const std::stop_token& stop) {
    if (!finder_) finder_ = NewTightArcFinder(stage_.graph, fork_.width);
    std::vector<LaneMask> lanes(stage_.tail.size());
    for (std::uint32_t lane = 0; lane < batch.size; lane += fork_.width) {
      const Batch part{batch.first + lane, std::min(fork_.width, batch.size - lane)};
      const TightArcs& tight = finder_->FindWithin(part, margin_, stop);
      for (const VertexId v : tight.reached) {
        for (const ArcId arc : stage_.graph.csr.arcs(v)) lanes[arc] |= tight.lanes[arc] << lane;
      }
      if (part.first == 0) NoteOrder(tight.reached);
    }
    Survey survey(lanes.size());
    survey.source.fill(kNoNode);
    std::iota(survey.source.begin(), survey.source.begin() + batch.size, batch.first);
    const auto all = static_cast<LaneMask>((std::uint64_t{1} << batch.size) - 1);
    for (ArcId arc = 0; arc < lanes.size(); ++arc) survey.Note(arc, lanes[arc], all);
    survey.disputes.shrink_to_fit();
    return survey;
  }

  void RunAll(const std::stop_token& stop) {
    for (const Batch batch : BatchesOfFirst(fork_.separator_size))
      stage_.surveys.push_back(Run(batch, stop));
  }

 private:
  void NoteOrder(std::span<const VertexId> reached) {
    stage_.order.assign(reached.begin(), reached.end());
    std::vector<bool> is_reached(stage_.size());
    for (const VertexId v : reached) is_reached[v] = true;
    for (const VertexId v : stage_.graph.csr.vertices()) {
      if (!is_reached[v]) stage_.order.push_back(v);
    }
  }

  Stage& stage_;
  const Fork& fork_;
  const double margin_;
  std::unique_ptr<TightArcFinder> finder_;
};

std::unique_ptr<Dissection> Dissection::IfItPays(const LaneGraph& graph, VertexId source_count,
                                                 std::span<const std::uint32_t> targets,
                                                 const std::stop_token& stop) {
  const VertexId n = graph.csr.vertex_count();
  if (!graph.has_rows) return nullptr;
  Forecast forecast = Probe(graph, source_count, MarginOf(graph), stop);
  if (!forecast.Pays()) return nullptr;
  auto dissection = std::make_unique<Dissection>(graph, targets, Shape(), stop);
  const Fork& top = dissection->top_;
  forecast.separator = static_cast<double>(top.separator_size) / n;
  const bool has_come_apart = top.pieces.front().size() <= n / 3;
  return has_come_apart && forecast.Pays() ? std::move(dissection) : nullptr;
}

Dissection::Dissection(const LaneGraph& graph, std::span<const std::uint32_t> targets, Shape shape,
                       const std::stop_token& stop)
    : shape_(shape), margin_(MarginOf(graph)) {
  const Stage whole = WholeStage(graph, targets);
  const Cell all = WholeCell(whole, graph.directed);
  top_ = NewFork(whole, all, SplitCell(all, shape.branches, shape.leaf_size, stop));
  top_chores_.resize(BatchesOfFirst(top_.separator_size).size());
  top_.stage.surveys.resize(top_chores_.size());
  branches_.resize(top_.pieces.size());
  branch_chores_.resize(top_.pieces.size());
}

Dissection::Fork Dissection::NewFork(const Stage& outer, const Cell& cell, Split split) const {
  std::vector<bool> is_cut(cell.size());
  for (const VertexId member : split.separator) is_cut[member] = true;
  std::vector<VertexId> members = GrowBalls(cell.neighbours, is_cut, kScatteredWidth).order;
  for (VertexId member = 0; member < cell.size(); ++member) {
    if (!is_cut[member]) members.push_back(member);
  }
  std::vector<VertexId> number(cell.size());
  for (VertexId node = 0; const VertexId member : members) number[member] = node++;
  for (Cell& piece : split.pieces) {
    for (VertexId& node : piece.nodes) node = number[node];
  }
  Fork fork{Shrink(outer, cell, members, margin_, /*is_fork=*/true), std::move(split.pieces),
            static_cast<VertexId>(split.separator.size())};
  if (fork.separator_size <= kScatteredWidth ||
      cell.size() > fork.stage.size() / kNodesPerCloseMember) {
    fork.width = kScatteredWidth;
  }
  return fork;
}

// A thread first takes the batches that nobody has begun, and only then waits for the others.
const Dissection::Fork& Dissection::SurveyedTop(const std::stop_token& stop) const {
  Surveyor surveyor(top_, margin_);
  const std::vector<Batch> batches = BatchesOfFirst(top_.separator_size);
  for (const bool waits : {false, true}) {
    for (std::size_t i = 0; i < top_chores_.size(); ++i) {
      Chore& chore = top_chores_[i];
      const auto lock =
          waits ? std::unique_lock(chore.mutex) : std::unique_lock(chore.mutex, std::try_to_lock);
      if (!lock || chore.is_done) continue;
      top_.stage.surveys[i] = surveyor.Run(batches[i], stop);
      chore.is_done = true;
    }
  }
  return top_;
}

const Dissection::Fork& Dissection::Branch(std::size_t index, const std::stop_token& stop) const {
  const Fork& top = SurveyedTop(stop);
  Chore& chore = branch_chores_[index];
  const std::scoped_lock lock(chore.mutex);
  Fork& branch = branches_[index];
  if (chore.is_done) return branch;
  const Cell& cell = top.pieces[index];
  branch = NewFork(top.stage, cell, SplitCell(cell, shape_.twigs, shape_.leaf_size, stop));
  Surveyor(branch, margin_).RunAll(stop);
  chore.is_done = true;
  return branch;
}

// Neighbouring tasks lie in different branches, so that threads make those side by side. The
// smallest cells come last.
void Dissection::Run(TaskShare task, Visitor& visitor, const std::stop_token& stop) const {
  const auto slots = static_cast<std::uint32_t>(branches_.size() * shape_.twigs);
  const std::uint32_t end = graph::ShareBegin(slots, task.index + 1, task.count);
  for (std::uint32_t slot = graph::ShareBegin(slots, task.index, task.count); slot < end; ++slot) {
    const Fork& branch = Branch(slot % branches_.size(), stop);
    const std::size_t piece = slot / branches_.size();
    if (piece >= branch.pieces.size()) continue;
    visitor.Enter(top_.stage);
    visitor.Enter(branch.stage);
    Descend(branch.stage, branch.pieces[piece], visitor, stop);
    visitor.Leave(branch.stage, &top_.stage);
    visitor.Leave(top_.stage, nullptr);
  }
}

void Dissection::Descend(const Stage& outer, const Cell& cell, Visitor& visitor,
                         const std::stop_token& stop) const {
  CheckNotStopped(stop);
  Split split = SplitCell(cell, shape_.pieces, shape_.leaf_size, stop);
  if (split.pieces.size() == 1) {
    const bool is_small = cell.size() <= shape_.leaf_size;
    const std::vector all(cell.size(), true);
    Stage leaf = Shrink(outer, cell,
                        is_small ? GrowBalls(cell.neighbours, all, kMaxLanes).order
                                 : GroupByHalving(cell.neighbours, cell.neighbours, all, kMaxLanes),
                        margin_, /*is_fork=*/false);
    leaf.graph.is_nearest_first = is_small;
    visitor.Enter(leaf);
    visitor.Search(leaf, BatchesOfFirst(cell.size()), stop);
    visitor.Leave(leaf, &outer);
    return;
  }
  Fork fork = NewFork(outer, cell, std::move(split));
  Surveyor(fork, margin_).RunAll(stop);
  visitor.Enter(fork.stage);
  for (const Cell& piece : fork.pieces) Descend(fork.stage, piece, visitor, stop);
  visitor.Leave(fork.stage, &outer);
}

}  // namespace edgewise::algorithms::dissection
