// The replays that nearly every batch takes: rows, with masked vector arithmetic.
#include <limits>
#include <memory>
#include <ranges>
#include <type_traits>

#include "algorithms/betweenness/path_counts.h"
#include "algorithms/betweenness/replay.h"
#include "algorithms/lanes/row_array.h"
#include "algorithms/lanes/row_width.h"
#include "algorithms/lanes/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "algorithms/betweenness/replay.simd.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "algorithms/lanes/row_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace edgewise::algorithms::HWY_NAMESPACE {
namespace {

using betweenness::Flows;
using betweenness::Replay;
using betweenness::RowsFor;
using betweenness::Worth;

template <typename Count, std::size_t kWidth>
class SimdReplay final : public Replay {
 public:
  explicit SimdReplay(std::size_t vertex_count) : paths_(vertex_count), shares_(vertex_count) {}

  bool Run(Batch batch, const Tape& tape, Worth worth, Flows flows,
           const std::stop_token& stop) override {
    for (Position v = 0; v < tape.reached.size(); ++v) Counts::Fill(paths_[v], 0);
    for (std::uint32_t lane = 0; lane < batch.size; ++lane) paths_[lane][lane] = kOne;
    std::size_t step = 0;
    InStretches(tape.visits(), stop, [&](auto visits) { step = CountPaths(tape, visits, step); });

    const auto start = [&](auto given) {
      return StartShares(tape.reached.size(), PairsOf(batch, tape.reached, given));
    };
    if (!std::visit(start, worth)) return false;
    InStretches(tape.visits() | std::views::reverse, stop, [&](const auto& visits) {
      step = flows.by_vertex.empty() ? ShareOut<true, false>(tape, visits, step, batch, flows)
             : flows.by_edge.empty() ? ShareOut<false, true>(tape, visits, step, batch, flows)
                                     : ShareOut<true, true>(tape, visits, step, batch, flows);
    });
    return true;
  }

 private:
  using Counts = RowVectors<Count, kWidth>;
  using Doubles = RowVectors<double, kWidth>;
  using Vectors = typename Doubles::Vectors;
  static constexpr bool kIsShort = std::is_integral_v<Count>;
  static constexpr Count kOne = kIsShort ? 1 : betweenness::kOnePath;
  static constexpr Count kTooMany =
      kIsShort ? std::numeric_limits<Count>::max() : betweenness::kMostPaths;

  HWY_INLINE Vectors PathsTo(Position v) const {
    if constexpr (kIsShort) {
      const hn::Rebind<Count, typename Doubles::Tag> narrow;
      const hn::Rebind<std::int32_t, typename Doubles::Tag> wider;
      Vectors paths;
      for (std::size_t i = 0; i < Doubles::kCount; ++i) {
        const auto counts = hn::Load(narrow, &paths_[v][i * Doubles::kLanes]);
        paths[i] = hn::PromoteTo(Doubles::kTag, hn::PromoteTo(wider, counts));
      }
      return paths;
    } else {
      return Doubles::Load(paths_[v]);
    }
  }

  HWY_NOINLINE std::size_t CountPaths(const Tape& tape, std::span<const Tape::Visit> visits,
                                      std::size_t step) {
    auto* const rows = paths_.data();
    const Position* const heads = tape.head.data();
    const LaneMask* const lanes = tape.lanes.data();
    for (const auto [v, step_count] : visits) {
      const auto from = Counts::Load(rows[v]);
      for (const std::size_t end = step + step_count; step != end; ++step) {
        Counts::Prefetch(rows[heads[step + Tape::kLookAhead]]);
        auto& to = rows[heads[step]];
        for (std::size_t i = 0; i < Counts::kCount; ++i) {
          const auto more = Counts::Only(lanes[step], from[i], i);
          if constexpr (kIsShort) {
            Counts::Store(hn::SaturatedAdd(Counts::Load(to, i), more), to, i);
          } else {
            Counts::Store(hn::Add(Counts::Load(to, i), more), to, i);
          }
        }
      }
    }
    return step;
  }

  // That spares the divisions, as it mostly does with lengths.
  HWY_INLINE bool HasNoTie(Position v) const {
    if constexpr (!kIsShort) return false;
    auto most = Counts::Load(paths_[v], 0);
    for (std::size_t i = 1; i < Counts::kCount; ++i)
      most = hn::Max(most, Counts::Load(paths_[v], i));
    return hn::AllFalse(Counts::kTag, hn::Gt(most, hn::Set(Counts::kTag, kOne)));
  }

  // Each gives the function from a position and an `i` to that part of the row of pairs(v).
  static auto PairsOf(Batch batch, std::span<const VertexId> vertices, const auto mass) {
    typename Doubles::Row sources{};
    for (std::uint32_t lane = 0; lane < batch.size; ++lane)
      sources[lane] = mass[batch.first + lane].sources;
    return [=](Position v, std::size_t i) HWY_ATTR {
      return hn::Mul(Doubles::Load(sources, i), hn::Set(Doubles::kTag, mass[vertices[v]].targets));
    };
  }

  static auto PairsOf(Batch, std::span<const VertexId>, std::span<const double> rows) {
    return [=](Position v, std::size_t i) HWY_ATTR {
      return hn::LoadU(Doubles::kTag, &rows[v * kWidth + i * Doubles::kLanes]);
    };
  }

  // Returns whether the path counts are within bounds. A lane that did not arrive at a vertex gets
  // a share that is not finite, which no step reads.
  HWY_NOINLINE bool StartShares(std::size_t count, const auto pairs) {
    auto most = hn::Zero(Doubles::kTag);
    for (Position v = 0; v < count; ++v) {
      Vectors shares;
      for (std::size_t i = 0; i < Doubles::kCount; ++i) shares[i] = pairs(v, i);
      if (!HasNoTie(v)) {
        const Vectors paths = PathsTo(v);
        for (std::size_t i = 0; i < Doubles::kCount; ++i) {
          most = hn::Max(most, paths[i]);
          shares[i] = hn::Div(shares[i], paths[i]);
        }
      }
      for (std::size_t i = 0; i < Doubles::kCount; ++i) Doubles::Store(shares[i], shares_[v], i);
    }
    return hn::AllTrue(Doubles::kTag, hn::Lt(most, hn::Set(Doubles::kTag, kTooMany)));
  }

  // Backward from `step`. Most time is spent here.
  template <bool kByEdge, bool kByVertex>
  HWY_NOINLINE std::size_t ShareOut(const Tape& tape, const auto& visits, std::size_t step,
                                    Batch batch, Flows flows) {
    auto* const rows = shares_.data();
    const Position* const heads = tape.head.data();
    const LaneMask* const lanes = tape.lanes.data();
    const EdgeId* const edges = tape.edge.data();
    for (const auto [v, step_count] : visits) {
      const Vectors paths = PathsTo(v);
      Vectors onward;
      onward.fill(hn::Zero(Doubles::kTag));
      for (const std::size_t first = step - step_count; step != first;) {
        --step;
        const std::size_t soon = step - std::min(step, Tape::kLookAhead);
        Doubles::Prefetch(rows[heads[soon]]);
        if constexpr (kByEdge) __builtin_prefetch(&flows.by_edge[edges[soon]]);
        Vectors shares;
        for (std::size_t i = 0; i < Doubles::kCount; ++i) {
          shares[i] = Doubles::Only(lanes[step], Doubles::Load(rows[heads[step]], i), i);
          onward[i] = hn::Add(onward[i], shares[i]);
        }
        if constexpr (kByEdge) flows.by_edge[edges[step]] += Dot(paths, shares);
      }
      if constexpr (kByVertex)
        flows.by_vertex[tape.reached[v]] += Dot(v < batch.size ? Without(v, paths) : paths, onward);
      for (std::size_t i = 0; i < Doubles::kCount; ++i)
        Doubles::Store(hn::Add(Doubles::Load(rows[v], i), onward[i]), rows[v], i);
    }
    return step;
  }

  static HWY_INLINE Vectors Without(std::uint32_t lane, Vectors row) {
    if constexpr (kWidth == 1) return {hn::Zero(Doubles::kTag)};
    for (std::size_t i = 0; i < Doubles::kCount; ++i)
      row[i] = Doubles::Only(~LaneBit(lane), row[i], i);
    return row;
  }

  static HWY_INLINE double Dot(const Vectors& a, Vectors b) {
    for (std::size_t i = 0; i < Doubles::kCount; ++i) b[i] = hn::Mul(a[i], b[i]);
    return Doubles::Sum(b);
  }

  RowArray<typename Counts::Row> paths_;
  RowArray<typename Doubles::Row> shares_;
};

std::unique_ptr<Replay> NewReplay(RowsFor rows, bool is_short) {
  return WithRowWidth(rows.width, [&](auto width) -> std::unique_ptr<Replay> {
    if (is_short) return std::make_unique<SimdReplay<std::uint16_t, width()>>(rows.vertex_count);
    return std::make_unique<SimdReplay<double, width()>>(rows.vertex_count);
  });
}

}  // namespace
}  // namespace edgewise::algorithms::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace edgewise::algorithms {

HWY_EXPORT(NewReplay);

std::unique_ptr<betweenness::Replay> betweenness::NewShortReplay(RowsFor rows) {
  return HWY_DYNAMIC_DISPATCH(NewReplay)(rows, true);
}

std::unique_ptr<betweenness::Replay> betweenness::NewDoubleReplay(RowsFor rows) {
  return HWY_DYNAMIC_DISPATCH(NewReplay)(rows, false);
}

}  // namespace edgewise::algorithms
#endif
