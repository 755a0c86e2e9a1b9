// Breadth-first search on bit masks. Lanes that reach a vertex at the same level share its visit,
// so a batch costs O(arcs) for each level at which its sources see a vertex.
#include <memory>
#include <vector>

#include "algorithms/lanes/search.h"

namespace edgewise {
namespace {

class HopSearch final : public Search {
 public:
  explicit HopSearch(const Csr& csr)
      : csr_(csr),
        unseen_(csr.vertex_count(), kAllLanes),
        arriving_(csr.vertex_count()),
        next_(csr.vertex_count() + 1) {}

  void Run(Batch batch, Tape& tape) override {
    tape.Clear();
    for (std::uint32_t lane = 0; lane < batch.size; ++lane) {
      next_[lane] = batch.first + lane;
      arriving_[batch.first + lane] = LaneBit(lane);
    }
    for (std::size_t count = batch.size; count > 0; count = ExpandLevel(tape)) {
      EnterLevel(count, tape);
    }
    for (const VertexId v : tape.reached()) unseen_[v] = kAllLanes;
  }

 private:
  static constexpr LaneMask kAllLanes = ~LaneMask{0};

  struct Arrival {
    VertexId vertex;
    LaneMask lanes;
  };

  // The whole level is marked as seen before any of it is expanded, or it would step into itself.
  void EnterLevel(std::size_t count, Tape& tape) {
    level_.resize(count);
    for (std::size_t i = 0; i < count; ++i) {
      const VertexId v = next_[i];
      if (unseen_[v] == kAllLanes) tape.NoteReached(v);
      level_[i] = {v, arriving_[v]};
      unseen_[v] &= ~arriving_[v];
      arriving_[v] = 0;
    }
  }

  // Returns how many vertices the next level has.
  std::size_t ExpandLevel(Tape& tape) {
    const VertexId* const head = csr_.head.data();
    const LaneMask* const unseen = unseen_.data();
    const std::size_t first_step = tape.steps().size();
    for (const auto [vertex, lanes] : level_) {
      tape.Record(csr_, vertex, lanes, [=](ArcId arc) { return unseen[head[arc]]; });
    }

    std::size_t count = 0;
    for (const auto [arc, lanes] : tape.steps().subspan(first_step)) {
      const VertexId v = head[arc];
      const LaneMask earlier = arriving_[v];
      next_[count] = v;
      count += earlier == 0;
      arriving_[v] = earlier | lanes;
    }
    return count;
  }

  const Csr& csr_;
  std::vector<LaneMask> unseen_;    // By vertex.
  std::vector<LaneMask> arriving_;  // By vertex: the lanes that reach it at the next level.
  std::vector<VertexId> next_;      // The next level, with a spare place to write to blindly.
  std::vector<Arrival> level_;
};

}  // namespace

std::unique_ptr<Search> NewHopSearch(const Csr& csr) { return std::make_unique<HopSearch>(csr); }

}  // namespace edgewise
