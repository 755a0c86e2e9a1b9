// The search of a pair with lengths. Dijkstra's search from both ends finds the distance. The one
// from the source then goes on through what the other has found, so that ties are judged as in the
// exact run: by distances from the source.
#include <algorithm>
#include <deque>
#include <functional>
#include <tuple>
#include <utility>

#include "algorithms/estimates/pair_search.h"
#include "common/match.h"

namespace edgewise::algorithms::estimates {
namespace {

template <typename Length>
struct Front {
  using Entry = std::pair<Length, VertexId>;
  static constexpr Length kNoWay = kFar<Length>;

  explicit Front(const Csr& its_csr) : csr(its_csr), distance(csr.vertex_count(), kNoWay) {}

  void Begin(VertexId centre) {
    for (const VertexId v : reached) distance[v] = kNoWay;
    reached.clear();
    heap.clear();
    work = 0;
    Lower(centre, 0);
  }

  void Lower(VertexId v, Length offer) {
    constexpr std::uint64_t kTicksOfAnEntry = 40;
    if (distance[v] == kNoWay) reached.push_back(v);
    distance[v] = offer;
    heap.emplace_back(offer, v);
    std::ranges::push_heap(heap, std::greater());
    work += kTicksOfAnEntry;
  }

  // All that is nearer has been followed.
  Length radius() const { return heap.empty() ? kNoWay : heap.front().first; }

  Entry Pop() {
    std::ranges::pop_heap(heap, std::greater());
    const Entry nearest = heap.back();
    heap.pop_back();
    return nearest;
  }

  const Csr& csr;
  std::vector<Length> distance;
  std::vector<VertexId> reached;
  std::vector<Entry> heap;  // With entries that a nearer one has outdated.
  std::uint64_t work = 0;
};

template <typename Length>
class SearchByLengths final : public PairSearch {
 public:
  SearchByLengths(const TwoWayGraph& graph, const std::vector<Length>& lengths, double tolerance)
      : lengths_(lengths),
        tolerance_(tolerance),
        has_zeros_(std::ranges::count(lengths, 0) > 0),
        forward_(graph.out),
        backward_(graph.in()),
        zeros_(graph.out.vertex_count(), kUnseen) {}

  std::span<const PathArc> Run(VertexId source, VertexId target) override {
    forward_.Begin(source);
    backward_.Begin(target);
    limit_ = kNoLimit;
    has_way_ = has_met_ = false;
    arcs_.clear();
    while (IsWithinLimit(forward_.radius(), backward_.radius()))
      forward_.work <= backward_.work ? Follow(forward_, backward_) : Follow(backward_, forward_);
    if (has_way_) {
      has_met_ = true;
      while (forward_.radius() <= limit_) Follow(forward_, backward_);
      TraceBack(source, target);
    }
    ticks += forward_.work + backward_.work;
    return arcs_;
  }

 private:
  static constexpr Length kNoWay = kFar<Length>;
  static constexpr Length kNoLimit = std::is_integral_v<Length> ? kNoWay - 1 : kNoWay / 4 * 3;
  static constexpr VertexId kUnseen = ~VertexId{0};
  static constexpr std::uint64_t kTicksOfAnArc = 4;

  bool IsWithinLimit(Length a, Length b) const { return a <= limit_ && b <= limit_ - a; }

  // Rounded ties add up along a path, so the limit leaves ample room for them.
  void NoteWay(Length length) {
    if constexpr (!std::is_integral_v<Length>) length *= 1 + 1e-4;
    limit_ = std::min(limit_, length);
    has_way_ = true;
  }

  // Each vertex of a shortest path is followed by one of the two before they have met. After that,
  // only such vertices matter.
  void Follow(Front<Length>& front, const Front<Length>& other) {
    const auto [distance, v] = front.Pop();
    if (distance != front.distance[v] || (has_met_ && !IsWithinLimit(distance, other.distance[v])))
      return;
    front.work += kTicksOfAnArc * front.csr.degree(v);
    const Length beyond = other.radius();
    for (const ArcId arc : front.csr.arcs(v)) {
      const VertexId head = front.csr.head[arc];
      const Length offer = distance + lengths_[front.csr.edge[arc]];
      if (offer >= front.distance[head] ||
          !IsWithinLimit(offer, std::min(other.distance[head], beyond)))
        continue;
      front.Lower(head, offer);
      if (IsWithinLimit(offer, other.distance[head])) NoteWay(offer + other.distance[head]);
    }
  }

  bool LosesNoLength(PathArc arc) const {
    const Length near = forward_.distance[arc.tail];
    const Length far = forward_.distance[arc.head];
    const Length length = lengths_[arc.edge];
    if constexpr (std::is_integral_v<Length>) {
      return near + length == far;
    } else {
      return (near < far || length == 0) && near + length <= far * (1 + tolerance_);
    }
  }

  void TraceBack(VertexId source, VertexId target) {
    const Csr& in = backward_.csr;
    found_ = {target};
    zeros_[target] = kUnseen - 1;
    for (std::size_t next = 0; next < found_.size(); ++next) {
      backward_.work += kTicksOfAnArc * in.degree(found_[next]);
      for (const ArcId arc : in.arcs(found_[next])) {
        const PathArc step{in.head[arc], found_[next], in.edge[arc]};
        if (!LosesNoLength(step)) continue;
        arcs_.push_back(step);
        if (std::exchange(zeros_[step.tail], kUnseen - 1) == kUnseen) found_.push_back(step.tail);
      }
    }
    if (has_zeros_) KeepFewestZeros(source);
    std::ranges::sort(arcs_, {}, [&](PathArc arc) {
      return std::tuple(zeros_[arc.tail], forward_.distance[arc.tail], arc.tail, arc.edge);
    });
    for (const VertexId v : found_) zeros_[v] = kUnseen;
  }

  // Breadth first by the arcs of length 0, which cost 1 where the others are free.
  void KeepFewestZeros(VertexId source) {
    const auto cost = [&](PathArc arc) -> VertexId { return lengths_[arc.edge] == 0 ? 1 : 0; };
    std::ranges::sort(arcs_, {}, &PathArc::tail);
    zeros_[source] = 0;
    for (std::deque<VertexId> lowered = {source}; !lowered.empty();) {
      const VertexId v = lowered.front();
      lowered.pop_front();
      for (const PathArc arc : std::ranges::equal_range(arcs_, v, {}, &PathArc::tail)) {
        if (zeros_[v] + cost(arc) >= zeros_[arc.head]) continue;
        zeros_[arc.head] = zeros_[v] + cost(arc);
        cost(arc) == 0 ? lowered.push_front(arc.head) : lowered.push_back(arc.head);
      }
    }
    std::erase_if(arcs_,
                  [&](PathArc arc) { return zeros_[arc.tail] + cost(arc) != zeros_[arc.head]; });
  }

  const std::vector<Length>& lengths_;
  const double tolerance_;
  const bool has_zeros_;
  Front<Length> forward_;
  Front<Length> backward_;
  Length limit_ = 0;  // No shortest path is longer.
  bool has_way_ = false;
  bool has_met_ = false;
  std::vector<VertexId> found_;
  std::vector<VertexId> zeros_;  // By vertex, if it is found: the fewest on a way to it.
  std::vector<PathArc> arcs_;
};

}  // namespace

std::unique_ptr<PairSearch> NewSearchByLengths(const TwoWayGraph& graph, double tie_tolerance) {
  return Match(
      graph.lengths, [](std::monostate) { return std::unique_ptr<PairSearch>(); },
      [&]<typename Length>(const std::vector<Length>& lengths) -> std::unique_ptr<PairSearch> {
        return std::make_unique<SearchByLengths<Length>>(graph, lengths, tie_tolerance);
      });
}

}  // namespace edgewise::algorithms::estimates
