// Breadth-first search on bit masks. Lanes that reach a vertex at the same level leave it together,
// so a batch costs O(arcs) for each level at which its sources see a vertex.
#include <algorithm>
#include <limits>
#include <memory>
#include <ranges>
#include <utility>
#include <vector>

#include "algorithms/lanes/search.h"
#include "algorithms/vocabulary.h"
#include "common/errors.h"

namespace edgewise::algorithms {
namespace {

class LevelSearch final : public Search {
 public:
  LevelSearch(const LaneGraph& graph, std::vector<Arrival>* arrivals)
      : csr_(graph.csr),
        arrivals_(arrivals),
        directed_(graph.directed),
        arrived_(csr_.vertex_count()),
        position_(csr_.vertex_count(), kNowhere),
        reached_(std::size_t{csr_.vertex_count()} + 1),
        arriving_(csr_.vertex_count()),
        level_(reached_.size()) {}

  void Run(Batch batch, Tape& tape, const std::stop_token& stop) override {
    for (const VertexId v : std::span(reached_).first(reached_count_)) {
      arrived_[v] = 0;
      position_[v] = kNowhere;
    }
    tape.Clear();
    for (Position lane = 0; lane < batch.size; ++lane) {
      reached_[lane] = batch.first + lane;
      position_[batch.first + lane] = level_[lane] = lane;
      arriving_[lane] = LaneBit(lane);
    }
    if (arrivals_ != nullptr) arrivals_->clear();
    std::size_t count = reached_count_ = batch.size;
    for (std::uint32_t level = 0; count > 0; ++level) {
      const std::size_t first_step = tape.step_count;
      Advance(std::span(level_).first(count), tape, stop);
      for (std::size_t i = 0; arrivals_ != nullptr && i < count; ++i)
        arrivals_->push_back({leaving_[i].position, leaving_[i].lanes, level});
      count = FindNextLevel(tape, first_step);
    }
    tape.reached = std::span(reached_).first(reached_count_);
    tape.arrived = arrived_;
  }

 private:
  // All that leaving a vertex takes, so that nothing is looked up after a wrong guess of its
  // degree.
  struct Departure {
    Position position;
    LaneMask lanes;
    ArcId first_arc;
    ArcId end_arc;
  };

  static constexpr Position kNowhere = std::numeric_limits<Position>::max();

  // Past so many positions for each step, sorting the steps costs less than a look at all those.
  static constexpr std::size_t kSparse = 32;
  // The arcs of a vertex are fetched so many visits early.
  static constexpr std::size_t kAhead = 6;
  static constexpr std::size_t kCostOfLookingBack = 2;  // For an arc, against leaving along one.

  // The new steps have vertices for heads. The whole level arrives before any of it leaves, or it
  // would step into itself.
  void Advance(std::span<const Position> level, Tape& tape, const std::stop_token& stop) {
    LaneMask active = 0;
    std::size_t arcs = 0;
    leaving_.resize(level.size() + kAhead);
    for (Departure* next = leaving_.data(); const Position position : level) {
      const VertexId v = reached_[position];
      const LaneMask lanes = std::exchange(arriving_[position], 0);
      *next++ = {position, lanes, csr_.first_arc[v], csr_.first_arc[v + 1]};
      arrived_[v] |= lanes;
      active |= lanes;
      arcs += csr_.degree(v);
    }
    !directed_&& FindFewOpen(active, arcs) ? LookBack(tape, stop) : Leave(level.size(), tape, stop);
  }

  // Lists the vertices that some of these lanes have yet to reach, unless they have so many arcs
  // that leaving a level with `arcs` costs less.
  bool FindFewOpen(LaneMask active, std::size_t arcs) {
    if (arcs < csr_.arc_count() / 4 + csr_.vertex_count()) return false;
    open_.resize(reached_.size());
    std::size_t count = 0;
    std::size_t open_arcs = 0;
    for (const VertexId v : csr_.vertices()) {
      const auto is_open = static_cast<std::uint32_t>((active & ~arrived_[v]) != 0);
      open_[count] = v;
      count += is_open;
      open_arcs += std::size_t{is_open} * csr_.degree(v);
    }
    open_.resize(count);
    return kCostOfLookingBack * open_arcs < arcs;
  }

  // Finds the same steps from their heads (Beamer et al. 2012), each as a visit of its own. A lane
  // that is at one end of an edge and not yet at the other has that end on its level.
  void LookBack(Tape& tape, const std::stop_token& stop) {
    for (const VertexId v : open_) {
      CheckNotStopped(stop);
      tape.Enter(csr_, v, v, [lacking = ~arrived_[v], this](VertexId tail) {
        return Tape::Taken{position_[tail], lacking & arrived_[tail]};
      });
    }
  }

  void Leave(std::size_t count, Tape& tape, const std::stop_token& stop) {
    for (std::size_t i = 0; i < count; ++i) {
      CheckNotStopped(stop);
      __builtin_prefetch(csr_.head.data() + leaving_[i + kAhead].first_arc);
      __builtin_prefetch(csr_.edge.data() + leaving_[i + kAhead].first_arc);
      const Departure from = leaving_[i];
      tape.Leave(csr_, std::views::iota(from.first_arc, from.end_arc), from.position,
                 [lanes = from.lanes, arrived = arrived_.data()](ArcId, VertexId head) {
                   return Tape::Taken{head, lanes & ~arrived[head]};
                 });
    }
  }

  // Turns the heads of these steps into positions, and returns how many those are.
  std::size_t FindNextLevel(Tape& tape, std::size_t first_step) {
    const auto heads = std::span(tape.head).subspan(first_step, tape.step_count - first_step);
    const LaneMask* lanes = tape.lanes.data() + first_step;
    Position end = reached_count_;
    Position lowest = end;
    for (Position& head : heads) {
      const Position known = position_[head];
      const auto is_new = static_cast<Position>(known == kNowhere);
      const Position position = known + is_new * (end - kNowhere);
      reached_[end] = head;
      end += is_new;
      head = position_[head] = position;
      arriving_[position] |= *lanes++;
      lowest = std::min(lowest, position);
    }
    reached_count_ = end;

    std::size_t count = 0;
    if (end - lowest > kSparse * heads.size()) {
      const auto sorted = std::span(level_).first(heads.size());
      std::ranges::copy(heads, sorted.begin());
      std::ranges::sort(sorted);
      return sorted.size() - std::ranges::unique(sorted).size();
    }
    for (Position position = lowest; position < end; ++position) {
      level_[count] = position;
      count += arriving_[position] != 0;
    }
    return count;
  }

  const Csr& csr_;
  std::vector<Arrival>* const arrivals_;
  const bool directed_;
  std::vector<LaneMask> arrived_;   // By vertex.
  std::vector<Position> position_;  // By vertex.
  std::vector<VertexId> reached_;   // By position, with a spare place to write to blindly.
  Position reached_count_ = 0;
  std::vector<LaneMask> arriving_;  // By position: the lanes in which it is on the level.
  std::vector<Position> level_;
  std::vector<Departure> leaving_;
  std::vector<VertexId> open_;
};

}  // namespace

std::unique_ptr<Search> NewLevelSearch(const LaneGraph& graph, std::vector<Arrival>* arrivals) {
  return std::make_unique<LevelSearch>(graph, arrivals);
}

}  // namespace edgewise::algorithms
