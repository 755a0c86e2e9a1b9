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

using betweenness::Core;
using betweenness::Credit;
using betweenness::Replay;

template <typename Count, std::size_t kWidth>
class SimdReplay final : public Replay {
 public:
  explicit SimdReplay(const Core& core)
      : core_(core), paths_(core.mass.size()), shares_(core.mass.size()) {}

  bool Run(Batch batch, const Tape& tape, std::span<double> flows,
           const std::stop_token& stop) override {
    for (Position v = 0; v < tape.reached.size(); ++v) Counts::Fill(paths_[v], 0);
    SetSourcePaths(batch, kOne);
    std::size_t step = 0;
    InStretches(tape.visits(), stop, [&](auto visits) { step = CountPaths(tape, visits, step); });

    if (!StartShares(batch, tape.reached)) return false;
    const bool by_arc = core_.credit == Credit::kEdges;
    if (!by_arc) SetSourcePaths(batch, 0);
    InStretches(tape.visits() | std::views::reverse, stop, [&](const auto& visits) {
      step = by_arc ? ShareOut<true>(tape, visits, step, flows)
                    : ShareOut<false>(tape, visits, step, flows);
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

  void SetSourcePaths(Batch batch, Count paths) {
    for (std::uint32_t lane = 0; lane < batch.size; ++lane) paths_[lane][lane] = paths;
  }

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

  // Returns whether the path counts are within bounds. A lane that did not arrive at a vertex gets
  // a share that is not finite, which no step reads.
  HWY_NOINLINE bool StartShares(Batch batch, std::span<const VertexId> vertices) {
    typename Doubles::Row sources{};
    for (std::uint32_t lane = 0; lane < batch.size; ++lane)
      sources[lane] = core_.mass[batch.first + lane].sources;
    auto most = hn::Zero(Doubles::kTag);
    for (Position v = 0; v < vertices.size(); ++v) {
      const auto targets = hn::Set(Doubles::kTag, core_.mass[vertices[v]].targets);
      const Vectors paths = PathsTo(v);
      for (std::size_t i = 0; i < Doubles::kCount; ++i) {
        most = hn::Max(most, paths[i]);
        Doubles::Store(hn::Div(hn::Mul(Doubles::Load(sources, i), targets), paths[i]), shares_[v],
                       i);
      }
    }
    return hn::AllTrue(Doubles::kTag, hn::Lt(most, hn::Set(Doubles::kTag, kTooMany)));
  }

  // Backward from `step`. Most time is spent here.
  template <bool kByArc>
  HWY_NOINLINE std::size_t ShareOut(const Tape& tape, const auto& visits, std::size_t step,
                                    std::span<double> flows) {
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
        Doubles::Prefetch(rows[heads[step - std::min(step, Tape::kLookAhead)]]);
        Vectors shares;
        for (std::size_t i = 0; i < Doubles::kCount; ++i) {
          shares[i] = Doubles::Only(lanes[step], Doubles::Load(rows[heads[step]], i), i);
          onward[i] = hn::Add(onward[i], shares[i]);
        }
        if constexpr (kByArc) flows[edges[step]] += Dot(paths, shares);
      }
      if constexpr (!kByArc) flows[tape.reached[v]] += Dot(paths, onward);
      for (std::size_t i = 0; i < Doubles::kCount; ++i)
        Doubles::Store(hn::Add(Doubles::Load(rows[v], i), onward[i]), rows[v], i);
    }
    return step;
  }

  static HWY_INLINE double Dot(const Vectors& a, Vectors b) {
    for (std::size_t i = 0; i < Doubles::kCount; ++i) b[i] = hn::Mul(a[i], b[i]);
    return Doubles::Sum(b);
  }

  const Core& core_;
  RowArray<typename Counts::Row> paths_;
  RowArray<typename Doubles::Row> shares_;
};

std::unique_ptr<Replay> NewReplay(const Core& core, bool is_short) {
  return WithRowWidth(core.width, [&](auto width) -> std::unique_ptr<Replay> {
    if (is_short) return std::make_unique<SimdReplay<std::uint16_t, width()>>(core);
    return std::make_unique<SimdReplay<double, width()>>(core);
  });
}

}  // namespace
}  // namespace edgewise::algorithms::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace edgewise::algorithms {

HWY_EXPORT(NewReplay);

std::unique_ptr<betweenness::Replay> betweenness::NewShortReplay(const Core& core) {
  return HWY_DYNAMIC_DISPATCH(NewReplay)(core, true);
}

std::unique_ptr<betweenness::Replay> betweenness::NewDoubleReplay(const Core& core) {
  return HWY_DYNAMIC_DISPATCH(NewReplay)(core, false);
}

}  // namespace edgewise::algorithms
#endif
