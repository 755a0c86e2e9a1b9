// The search of a pair without lengths: breadth first, a whole level at a time.
#include <algorithm>
#include <array>
#include <ranges>

#include "algorithms/estimates/pair_search.h"

namespace edgewise::algorithms::estimates {
namespace {

enum class Mark : std::uint8_t { kNone, kNew, kForward, kBackward, kOnPath };

// As a search takes it, so against the edge if that is the backward one.
struct Hop {
  VertexId from;
  ArcId arc;
};

struct Ball {
  std::span<const VertexId> rim() const {
    return std::span(vertices).subspan(rim_begin, size - rim_begin);
  }

  const Csr& csr;
  Mark mark;
  // These two only grow, so that a level can be written without a branch.
  std::vector<VertexId> vertices = {0};
  std::vector<Hop> hops;  // From each level to the next.
  std::size_t size = 0;
  std::size_t hop_count = 0;
  std::size_t rim_begin = 0;
  std::size_t weighed = 0;  // The vertices of the rim before this one have so many arcs.
  std::size_t weight = 0;
};

class SearchByHops final : public PairSearch {
 public:
  explicit SearchByHops(const TwoWayGraph& graph)
      : forward_{graph.out, Mark::kForward},
        backward_{graph.in(), Mark::kBackward},
        marks_(graph.out.vertex_count()) {}

  std::span<const PathArc> Run(VertexId source, VertexId target) override {
    Begin(forward_, source);
    Begin(backward_, target);
    arcs_.clear();
    for (Ball* ball = &Lighter(); ball->weight > 0 && !Meets(*ball); ball = &Lighter()) Grow(*ball);
    if (!arcs_.empty()) TraceBack();
    for (const Ball* const ball : {&forward_, &backward_}) {
      for (const VertexId v : std::span(ball->vertices).first(ball->size)) marks_[v] = Mark::kNone;
    }
    return arcs_;
  }

 private:
  static constexpr std::uint64_t kTicksOfARow = 12;
  static constexpr std::uint64_t kTicksOfAHop = 3;

  void Begin(Ball& ball, VertexId centre) {
    ball.vertices[0] = centre;
    ball.size = 1;
    ball.hop_count = ball.rim_begin = ball.weighed = ball.weight = 0;
    marks_[centre] = ball.mark;
  }

  // The one whose rim has fewer arcs. The other is weighed no further than it takes to tell.
  Ball& Lighter() {
    while (true) {
      Ball& ball = forward_.weight <= backward_.weight ? forward_ : backward_;
      if (ball.weighed == ball.size) return ball;
      const VertexId v = ball.vertices[ball.weighed++];
      __builtin_prefetch(ball.csr.head.data() + ball.csr.first_arc[v]);
      ball.weight += ball.csr.degree(v);
      ticks += kTicksOfARow;
    }
  }

  // Their edges are seldom in a cache. In a loop of their own, all are waited for at once.
  void AddArcs(const Ball& ball, std::span<const Hop> hops) {
    for (const Hop hop : hops) {
      const VertexId to = ball.csr.head[hop.arc];
      const EdgeId edge = ball.csr.edge[hop.arc];
      arcs_.push_back(&ball == &forward_ ? PathArc{hop.from, to, edge}
                                         : PathArc{to, hop.from, edge});
    }
  }

  // The last level is by far the largest, and needs only this look.
  bool Meets(const Ball& ball) {
    const Mark other = &ball == &forward_ ? Mark::kBackward : Mark::kForward;
    const Mark* const marks = marks_.data();
    const VertexId* const heads = ball.csr.head.data();
    found_.resize(std::max(found_.size(), ball.weight + 1));
    Hop* next = found_.data();
    for (const VertexId v : ball.rim()) {
      for (const ArcId arc : ball.csr.arcs(v)) {
        if (marks[heads[arc]] == other) [[unlikely]]
          *next++ = {v, arc};
      }
    }
    AddArcs(ball, {found_.data(), next});
    ticks += ball.weight;
    return !arcs_.empty();
  }

  void Grow(Ball& ball) {
    ball.vertices.resize(std::max(ball.vertices.size(), ball.size + ball.weight + 1));
    ball.hops.resize(std::max(ball.hops.size(), ball.hop_count + ball.weight + 1));
    Mark* const marks = marks_.data();
    const VertexId* const heads = ball.csr.head.data();
    VertexId* next_vertex = &ball.vertices[ball.size];
    Hop* next_hop = &ball.hops[ball.hop_count];
    for (const VertexId v : ball.rim()) {
      for (const ArcId arc : ball.csr.arcs(v)) {
        const VertexId head = heads[arc];
        const Mark mark = marks[head];
        *next_vertex = head;
        next_vertex += mark == Mark::kNone ? 1 : 0;
        *next_hop = {v, arc};
        next_hop += mark <= Mark::kNew ? 1 : 0;
        marks[head] = std::max(mark, Mark::kNew);
      }
    }
    ticks += kTicksOfAHop * ball.weight;
    ball.weighed = ball.rim_begin = ball.size;
    ball.weight = 0;
    ball.size = next_vertex - ball.vertices.data();
    ball.hop_count = next_hop - ball.hops.data();
    const Mark own = ball.mark;
    for (const VertexId v : ball.rim()) marks[v] = own;
  }

  // From the arcs at which the two have met, to both centres.
  void TraceBack() {
    for (const PathArc arc : arcs_) marks_[arc.tail] = marks_[arc.head] = Mark::kOnPath;
    TraceBack(forward_);
    std::ranges::reverse(arcs_);
    TraceBack(backward_);
  }

  void TraceBack(const Ball& ball) {
    Mark* const marks = marks_.data();
    const VertexId* const heads = ball.csr.head.data();
    found_.resize(std::max(found_.size(), ball.hop_count));
    Hop* next = found_.data();
    for (const Hop hop : std::span(ball.hops).first(ball.hop_count) | std::views::reverse) {
      if (marks[heads[hop.arc]] != Mark::kOnPath) continue;
      marks[hop.from] = Mark::kOnPath;
      *next++ = hop;
    }
    AddArcs(ball, {found_.data(), next});
  }

  Ball forward_;
  Ball backward_;
  std::vector<Mark> marks_;  // By vertex.
  std::vector<Hop> found_;
  std::vector<PathArc> arcs_;
};

}  // namespace

std::unique_ptr<PairSearch> NewSearchByHops(const TwoWayGraph& graph) {
  return std::make_unique<SearchByHops>(graph);
}

}  // namespace edgewise::algorithms::estimates
