// One plain search from the whole batch puts the vertices in order. Sources that lie close see
// nearly that order too, so one sweep over rows of distances, with a few corrections, settles all.
#include "algorithms/lanes/tight_arcs.h"

#include <algorithm>
#include <numeric>
#include <type_traits>

#include "algorithms/lanes/fewest_zeros.h"
#include "algorithms/lanes/nearest_first.h"
#include "algorithms/lanes/position_queue.h"
#include "algorithms/lanes/rough_order.h"
#include "algorithms/lanes/row_array.h"
#include "algorithms/lanes/simd.h"
#include "common/errors.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "algorithms/lanes/tight_arcs.simd.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "algorithms/lanes/row_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace edgewise::algorithms::HWY_NAMESPACE {
namespace {

template <typename Length, std::size_t kWidth>
class Finder final : public TightArcFinder {
 public:
  Finder(const LaneGraph& graph, std::span<const Length> lengths, Radius horizon)
      : csr_(graph.csr),
        original_edge_(graph.original_edge),
        lengths_(lengths),
        slack_(static_cast<Length>(1 + graph.tie_tolerance)),
        far_(Beyond<Length>(horizon)),
        plain_(csr_, lengths, horizon),
        numbered_(graph.is_nearest_first ? csr_.vertex_count() : 0),
        rough_(kWidth > 1 && numbered_.empty() ? RoughOrder::For(graph, horizon) : std::nullopt),
        distances_(std::size_t{outside()} + 1),
        behind_(csr_.vertex_count()) {
    Rows::Fill(distances_[outside()], far_);
    if (graph.counts_zeros) zeros_.emplace(graph);
    result_.position.assign(csr_.vertex_count(), outside());
    result_.arrived.resize(csr_.vertex_count());
    result_.lanes.resize(csr_.arc_count());
    if constexpr (kRounded) {
      negligible_ = NegligibleLength(lengths_);
      has_negligible_ = HasNegligibleLength(lengths_);
    }
  }

  const TightArcs& Find(Batch batch, const std::stop_token& stop) override {
    Settle(batch, stop);
    MarkTightArcs(stop);
    if (std::exchange(has_met_zero_, false)) zeros_->Apply(batch, result_, stop);
    if (has_negligible_) CheckNoVertexIsStranded();
    return result_;
  }

  const TightArcs& FindWithin(Batch batch, double margin, const std::stop_token& stop) override {
    Settle(batch, stop);
    for (std::uint32_t position = 0; const VertexId v : result_.reached) {
      CheckNotStopped(stop);
      const auto from = Rows::Load(distances_[position++]);
      const LaneMask arrived = ArrivedLanes(from);
      for (const ArcId arc : csr_.arcs(v)) {
        const Row& to = RowOf(csr_.head[arc]);
        const auto length = hn::Sub(LengthOf(arc), hn::Set(kTag, static_cast<Length>(margin)));
        LaneMask beyond = 0;
        for (std::size_t i = 0; i < Rows::kCount; ++i)
          beyond |= Rows::LanesOf(hn::Gt(hn::Add(from[i], length), Rows::Load(to, i)), i);
        result_.lanes[arc] = arrived & ~beyond;
      }
    }
    return result_;
  }

  std::span<const VertexId> Reach(Batch batch, const std::stop_token& stop) override {
    Settle(batch, stop);
    return result_.reached;
  }

  void FindLanesWithin(Radius radius, std::span<LaneMask> lanes) const override {
    const Length beyond = std::min(Beyond<Length>(radius), far_);
    for (std::size_t position = 0; position < lanes.size(); ++position)
      lanes[position] = LanesBelow(beyond, Rows::Load(distances_[position]));
  }

  void CopyDistances(std::span<double> rows) const override {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Length distance = distances_[i / kWidth][i % kWidth];
      rows[i] = distance < far_ ? static_cast<double>(distance) : 0;
    }
  }

  FarnessByLane SumReciprocals(Batch batch, const std::stop_token& stop) override {
    return Measure(batch, {}, stop,
                   [](double distance, Crowd) { return distance > 0 ? 1 / distance : 0; });
  }

  FarnessByLane SumDistances(Batch batch, std::span<const Crowd> crowds,
                             const std::stop_token& stop) override {
    return Measure(batch, crowds, stop, [](double distance, Crowd crowd) {
      return crowd.targets * distance + crowd.beyond;
    });
  }

 private:
  using Rows = RowVectors<Length, kWidth>;
  using Row = typename Rows::Row;
  static constexpr auto kTag = Rows::kTag;
  static constexpr bool kRounded = std::is_floating_point_v<Length>;
  static constexpr bool kHops = std::is_same_v<Length, std::int16_t>;
  static constexpr std::int64_t kWorthOfALane = kHops ? 1 : 3;  // Its own search needs a heap.

  HWY_INLINE auto LengthOf(ArcId arc) const {
    return hn::Set(kTag, kHops ? Length{1} : lengths_[arc]);
  }

  bool is_bounded() const { return far_ < kFar<Length>; }

  // The position of all that lies past the horizon. No arc can lower its row.
  std::uint32_t outside() const { return csr_.vertex_count(); }

  Row& RowOf(VertexId v) const { return distances_[result_.position[v]]; }

  // Arcs lead to rows a little way ahead, in an order that the processor cannot foresee.
  HWY_INLINE void FetchAhead(std::size_t position) const {
    constexpr std::size_t kRowsAhead = 512;
    constexpr std::size_t kArcsAhead = 6;
    const std::size_t last = result_.reached.size() - 1;
    Rows::Prefetch(distances_[std::min(position + kRowsAhead, last)]);
    const ArcId arc = csr_.first_arc[result_.reached[std::min(position + kArcsAhead, last)]];
    __builtin_prefetch(csr_.head.data() + arc);
    if constexpr (!kHops) __builtin_prefetch(lengths_.data() + arc);
  }

  // Without a branch, so that the compiler can take the lanes together.
  FarnessByLane Measure(Batch batch, std::span<const Crowd> crowds, const std::stop_token& stop,
                        const auto& summand) {
    Settle(batch, stop);
    std::array<double, kWidth> sums{};
    std::array<std::uint32_t, kWidth> reached{};
    for (std::uint32_t position = 0; const VertexId v : result_.reached) {
      const Crowd crowd = crowds.empty() ? Crowd() : crowds[v];
      const Row& row = distances_[position++];
#pragma GCC unroll 1
      for (std::size_t lane = 0; lane < kWidth; ++lane) {
        const std::int32_t has_arrived = row[lane] < far_ ? 1 : 0;
        sums[lane] += summand(static_cast<double>(row[lane]) * has_arrived, crowd) * has_arrived;
        reached[lane] += crowd.targets * has_arrived;
      }
    }
    FarnessByLane farness;
    for (std::uint32_t lane = 0; lane < batch.size; ++lane)
      farness[lane] = {sums[lane], reached[lane]};
    return farness;
  }

  // A lone source takes its distances from this search, so for it the order is exact.
  std::span<const VertexId> OrderFor(Batch batch, const std::stop_token& stop) {
    if (!numbered_.empty() && batch.size > 1) {
      std::iota(numbered_.begin(), numbered_.end(), 0);
      const auto sources = numbered_.begin() + batch.first;
      std::rotate(numbered_.begin(), sources, sources + batch.size);
      return numbered_;
    }
    if (rough_ && batch.size > 1) return rough_->Run(batch, stop);
    plain_.Run(batch, stop);
    return plain_.order();
  }

  // In a small world most vertices within some hops lie on the horizon, with all their arcs.
  std::uint32_t CountLeaving() const {
    const auto is_inside = [&](VertexId v) {
      return !kHops || !is_bounded() || plain_.distance(v) + 1 < far_;
    };
    return static_cast<std::uint32_t>(std::ranges::partition_point(result_.reached, is_inside) -
                                      result_.reached.begin());
  }

  void Settle(Batch batch, const std::stop_token& stop) {
    if (is_bounded()) {
      for (const VertexId v : result_.reached) result_.position[v] = outside();
    }
    result_.reached = OrderFor(batch, stop);
    for (std::uint32_t position = 0; const VertexId v : result_.reached) {
      Rows::Fill(distances_[position], far_);
      if (batch.size == 1) distances_[position][0] = plain_.distance(v);
      result_.position[v] = position++;
    }
    result_.leaving = CountLeaving();
    if (batch.size == 1 || Sweep(batch, stop)) return;
    for (std::uint32_t lane = 0; lane < batch.size; ++lane) {
      plain_.Run({batch.first + lane, 1}, stop);
      for (const VertexId v : plain_.order()) RowOf(v)[lane] = plain_.distance(v);
    }
    result_.reached = OrderFor(batch, stop);
  }

  // Gives up if the corrections come to cost much of what a search for each lane would.
  HWY_NOINLINE bool Sweep(Batch batch, const std::stop_token& stop) {
    for (std::uint32_t lane = 0; lane < batch.size; ++lane) distances_[lane][lane] = 0;
    const std::span<const VertexId> order = result_.reached;
    const std::int64_t lanes = batch.size;
    std::int64_t credit = is_bounded() ? lanes * std::ssize(order) : csr_.arc_count();
    for (std::uint32_t front = 0; front < result_.leaving; ++front) {
      CheckNotStopped(stop);
      FetchAhead(front);
      credit += kWorthOfALane * lanes * Offer(front, front);
      while (!behind_.empty() && credit >= 0) credit -= 2 * Offer(behind_.TakeLeast(), front);
      if (credit < 0) break;
    }
    while (!behind_.empty()) behind_.TakeLeast();
    return credit >= 0;
  }

  // Lowers the rows at the far ends of the arcs out of `v`, and returns how many those are.
  HWY_INLINE std::int64_t Offer(std::uint32_t tail, std::uint32_t front) {
    const VertexId v = result_.reached[tail];
    const auto from = Rows::Load(distances_[tail]);
    for (const ArcId arc : csr_.arcs(v)) {
      const std::uint32_t position = result_.position[csr_.head[arc]];
      Row& to = distances_[position];
      const auto length = LengthOf(arc);
      auto lowered = hn::FirstN(kTag, 0);
      for (std::size_t i = 0; i < Rows::kCount; ++i) {
        const auto offered = hn::Add(from[i], length);
        const auto known = Rows::Load(to, i);
        lowered = hn::Or(lowered, hn::Lt(offered, known));
        Rows::Store(hn::Min(offered, known), to, i);
      }
      if (Both(position <= front, !hn::AllFalse(kTag, lowered))) behind_.Insert(position);
    }
    return csr_.degree(v);
  }

  // Seldom true, though each alone is a coin toss. So it takes one branch, not two.
  static HWY_INLINE bool Both(bool a, bool b) {
    return static_cast<int>(a) + static_cast<int>(b) == 2;
  }

  HWY_NOINLINE void MarkTightArcs(const std::stop_token& stop) {
    result_.backward.clear();
    const bool is_plain = !is_bounded() && !zeros_;
    for (std::uint32_t position = 0; position < result_.reached.size(); ++position) {
      CheckNotStopped(stop);
      FetchAhead(position);
      const VertexId v = result_.reached[position];
      const auto from = Rows::Load(distances_[position]);
      result_.arrived[v] = ArrivedLanes(from);
      if (position >= result_.leaving) continue;
      for (const ArcId arc : csr_.arcs(v)) {
        const VertexId head = csr_.head[arc];
        const LaneMask lanes = result_.lanes[arc] =
            is_plain ? TightLanes(from, RowOf(head), LengthOf(arc)) : CarefulLanes(from, arc);
        if (Both(lanes != 0, result_.position[head] < position)) result_.backward.push_back(arc);
      }
    }
  }

  static HWY_INLINE LaneMask LanesBelow(Length bound, const typename Rows::Vectors& distances) {
    LaneMask lanes = 0;
    for (std::size_t i = 0; i < Rows::kCount; ++i)
      lanes |= Rows::LanesOf(hn::Lt(distances[i], hn::Set(kTag, bound)), i);
    return lanes;
  }

  HWY_INLINE LaneMask ArrivedLanes(const typename Rows::Vectors& distances) const {
    return LanesBelow(far_, distances);
  }

  // With a horizon or a length of 0, lanes that have not arrived could pass for tight.
  HWY_INLINE LaneMask CarefulLanes(const typename Rows::Vectors& from, ArcId arc) {
    const Row& to = RowOf(csr_.head[arc]);
    const LaneMask at_head = ArrivedLanes(Rows::Load(to));
    if (kHops || lengths_[arc] > 0) return at_head & TightLanes(from, to, LengthOf(arc));
    has_met_zero_ = zeros_.has_value();
    LaneMask further = 0;
    for (std::size_t i = 0; i < Rows::kCount; ++i) {
      auto known = Rows::Load(to, i);
      if constexpr (kRounded) known = hn::Mul(known, hn::Set(kTag, slack_));
      further |= Rows::LanesOf(hn::Gt(from[i], known), i);
    }
    return at_head & ArrivedLanes(from) & ~further;
  }

  HWY_INLINE LaneMask TightLanes(const typename Rows::Vectors& from, const Row& to,
                                 typename Rows::Vector length) const {
    LaneMask lanes = 0;
    for (std::size_t i = 0; i < Rows::kCount; ++i) {
      const auto offered = hn::Add(from[i], length);
      const auto known = Rows::Load(to, i);
      if constexpr (kRounded) {
        const auto is_near = hn::Le(offered, hn::Mul(known, hn::Set(kTag, slack_)));
        lanes |= Rows::LanesOf(hn::And(hn::Lt(from[i], known), is_near), i);
      } else {
        lanes |= Rows::LanesOf(hn::Eq(offered, known), i);
      }
    }
    return lanes;
  }

  // An arc so short that adding it changes no distance is not tight. That is harmless only while
  // its head has another way in.
  void CheckNoVertexIsStranded() {
    entered_.resize(csr_.vertex_count());
    for (const VertexId v : result_.reached) entered_[v] = 0;
    for (const VertexId v : result_.reached) {
      for (const ArcId arc : csr_.arcs(v)) entered_[csr_.head[arc]] |= result_.lanes[arc];
    }
    for (const VertexId v : result_.reached) {
      for (const ArcId arc : csr_.arcs(v)) {
        if (lengths_[arc] > 0 && lengths_[arc] <= negligible_ && Strands(RowOf(v), arc))
          FailForLostEdge(original_edge_[csr_.edge[arc]]);
      }
    }
  }

  bool Strands(const Row& from, ArcId arc) const {
    const VertexId head = csr_.head[arc];
    for (std::uint32_t lane = 0; lane < kWidth; ++lane) {
      const Length distance = RowOf(head)[lane];
      const bool lost = distance < far_ && from[lane] + lengths_[arc] == distance;
      if (lost && (entered_[head] & LaneBit(lane)) == 0) return true;
    }
    return false;
  }

  const Csr& csr_;
  const std::span<const EdgeId> original_edge_;
  const std::span<const Length> lengths_;
  const Length slack_;
  const Length far_;       // The distance of a lane that has not arrived.
  Length negligible_ = 0;  // No longer arc can be lost to rounding.
  bool has_negligible_ = false;

  NearestFirst<Length> plain_;
  std::vector<VertexId> numbered_;  // Empty unless the graph is numbered nearest first.
  std::optional<RoughOrder> rough_;
  RowArray<Row> distances_;  // By position.
  PositionQueue behind_;     // Those that were lowered after the sweep had passed them.
  std::optional<FewestZeros> zeros_;
  bool has_met_zero_ = false;
  std::vector<LaneMask> entered_;
  TightArcs result_;
};

template <typename Length>
std::unique_ptr<TightArcFinder> NewFinderOf(const LaneGraph& graph, std::uint32_t width,
                                            Radius horizon) {
  std::span<const Length> lengths;
  if constexpr (sizeof(Length) > 2) lengths = std::get<std::vector<Length>>(graph.lengths);
  return WithRowWidth(width, [&](auto row_width) -> std::unique_ptr<TightArcFinder> {
    return std::make_unique<Finder<Length, row_width()>>(graph, lengths, horizon);
  });
}

std::unique_ptr<TightArcFinder> NewFinder(const LaneGraph& graph, std::uint32_t width,
                                          Radius horizon) {
  if (std::holds_alternative<std::monostate>(graph.lengths))
    return NewFinderOf<std::int16_t>(graph, width, horizon);
  if (std::holds_alternative<std::vector<std::int32_t>>(graph.lengths))
    return NewFinderOf<std::int32_t>(graph, width, horizon);
  if (std::holds_alternative<std::vector<std::int64_t>>(graph.lengths))
    return NewFinderOf<std::int64_t>(graph, width, horizon);
  return NewFinderOf<double>(graph, width, horizon);
}

}  // namespace
}  // namespace edgewise::algorithms::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace edgewise::algorithms {

HWY_EXPORT(NewFinder);

std::unique_ptr<TightArcFinder> NewTightArcFinder(const LaneGraph& graph, std::uint32_t width,
                                                  Radius horizon) {
  return HWY_DYNAMIC_DISPATCH(NewFinder)(graph, width, horizon);
}

}  // namespace edgewise::algorithms
#endif
