// The replay that nearly every batch takes: rows of doubles, with masked vector arithmetic.
#include <array>
#include <memory>
#include <ranges>
#include <vector>

#include "algorithms/betweenness/replay.h"
#include "algorithms/lanes/row_width.h"
#include "algorithms/lanes/simd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "algorithms/betweenness/simd_replay.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace edgewise::betweenness::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Counting in a tiny power of two changes no rounding, and puts the lower half of a double's range
// to use. Between these bounds neither a count nor a share overflows or loses digits.
constexpr double kOnePath = 0x1p-900;
constexpr double kMostPaths = 0x1p900;

// Adds up a vector by halves.
template <typename Tag>
HWY_INLINE double SumByHalves(Tag /*tag*/, hn::Vec<Tag> vector) {
  if constexpr (hn::MaxLanes(Tag()) == 1) {
    return hn::GetLane(vector);
  } else {
    const hn::Half<Tag> half;
    // The halves are found by their arguments: the scalar target does not declare them.
    return SumByHalves(half, hn::Add(LowerHalf(half, vector), UpperHalf(half, vector)));
  }
}

template <std::size_t kWidth>
class SimdReplay final : public Replay {
 public:
  explicit SimdReplay(const Core& core) : core_(core), rows_(core.graph.csr.vertex_count()) {}

  bool Run(Batch batch, const Tape& tape, std::span<double> flows) override {
    for (const VertexId v : tape.reached()) rows_[v] = {};
    for (std::uint32_t lane = 0; lane < batch.size; ++lane) {
      rows_[batch.first + lane][lane] = kOnePath;
      source_mass_[lane] = core_.mass[batch.first + lane].sources;
    }
    CountPaths(tape);
    if (!CountsFit(tape)) return false;
    if (core_.credit == Credit::kEdges) {
      Accumulate<true>(batch, tape, flows);
    } else {
      Accumulate<false>(batch, tape, flows);
    }
    return true;
  }

 private:
  using Row = LaneRow<double, kWidth>;
  using Tag = hn::CappedTag<double, kWidth>;
  using Vector = hn::Vec<Tag>;
  static constexpr Tag kTag{};
  static constexpr std::size_t kVectorLanes = hn::MaxLanes(kTag);
  static constexpr std::size_t kVectors = kWidth / kVectorLanes;
  using Vectors = std::array<Vector, kVectors>;

  static constexpr auto kLaneBits = [] {
    LaneRow<std::uint64_t, kWidth> bits{};
    for (std::uint32_t lane = 0; lane < kWidth; ++lane) bits[lane] = LaneBit(lane);
    return bits;
  }();

  static HWY_INLINE Vector Load(const Row& row, std::size_t i) {
    return hn::Load(kTag, &row[i * kVectorLanes]);
  }

  static HWY_INLINE void Store(Vector vector, Row& row, std::size_t i) {
    hn::Store(vector, kTag, &row[i * kVectorLanes]);
  }

  static HWY_INLINE hn::Mask<Tag> MaskOf(LaneMask lanes, std::size_t i) {
    const hn::RebindToUnsigned<Tag> bits;
    return hn::RebindMask(
        kTag, hn::TestBit(hn::Set(bits, lanes), hn::Load(bits, &kLaneBits[i * kVectorLanes])));
  }

  // Adds the upper half of a row to the lower until one lane is left: first whole vectors, then
  // within the last. That is the same order for every length of vector.
  static HWY_INLINE double Sum(Vectors terms) {
    for (std::size_t half = kVectors / 2; half > 0; half /= 2) {
      for (std::size_t i = 0; i < half; ++i) terms[i] = hn::Add(terms[i], terms[i + half]);
    }
    return SumByHalves(kTag, terms[0]);
  }

  void CountPaths(const Tape& tape) {
    Row* const rows = rows_.data();
    const VertexId* const head = core_.graph.csr.head.data();
    const Tape::Step* step = tape.steps().data();
    for (const Tape::Visit visit : tape.visits()) {
      if (visit.step_count == 0) continue;
      Vectors paths;
      for (std::size_t i = 0; i < kVectors; ++i) paths[i] = Load(rows[visit.vertex], i);
      for (const Tape::Step* const end = step + visit.step_count; step < end; ++step) {
        Row& to = rows[head[step->arc]];
        const LaneMask lanes = step->lanes;
        for (std::size_t i = 0; i < kVectors; ++i) {
          Store(hn::Add(Load(to, i), hn::IfThenElseZero(MaskOf(lanes, i), paths[i])), to, i);
        }
      }
    }
  }

  bool CountsFit(const Tape& tape) const {
    Vectors most;
    most.fill(hn::Zero(kTag));
    for (const VertexId v : tape.reached()) {
      for (std::size_t i = 0; i < kVectors; ++i) most[i] = hn::Max(most[i], Load(rows_[v], i));
    }
    return Sum(most) <= kMostPaths;
  }

  template <bool kByArc>
  void Accumulate(Batch batch, const Tape& tape, std::span<double> flows) {
    Row* const rows = rows_.data();
    const VertexId* const head = core_.graph.csr.head.data();
    const Tape::Step* step = tape.steps().data() + tape.steps().size();
    for (const Tape::Visit visit : tape.visits() | std::views::reverse) {
      Row& own = rows[visit.vertex];
      Vectors beyond;
      beyond.fill(hn::Zero(kTag));
      for (std::uint32_t left = visit.step_count; left > 0; --left) {
        const auto [arc, lanes] = *--step;
        const Row& next = rows[head[arc]];
        Vectors carried;
        for (std::size_t i = 0; i < kVectors; ++i) {
          const Vector share = hn::IfThenElseZero(MaskOf(lanes, i), Load(next, i));
          beyond[i] = hn::Add(beyond[i], share);
          carried[i] = hn::Mul(Load(own, i), share);
        }
        if constexpr (kByArc) flows[arc] += Sum(carried);
      }
      if constexpr (!kByArc) flows[visit.vertex] += FlowThrough(batch, visit, beyond);
      ReplacePathsWithShares(visit, beyond);
    }
  }

  HWY_INLINE double FlowThrough(Batch batch, Tape::Visit visit, const Vectors& beyond) const {
    const VertexCredit credit = CreditOf(core_, batch, visit);
    Vectors passing;
    for (std::size_t i = 0; i < kVectors; ++i) {
      passing[i] = hn::IfThenElseZero(MaskOf(credit.onward_lanes, i),
                                      hn::Mul(Load(rows_[visit.vertex], i), beyond[i]));
    }
    return Sum(passing) + credit.ending_paths;
  }

  HWY_INLINE void ReplacePathsWithShares(Tape::Visit visit, const Vectors& beyond) {
    Row& own = rows_[visit.vertex];
    const Vector targets = hn::Set(kTag, core_.mass[visit.vertex].targets);
    for (std::size_t i = 0; i < kVectors; ++i) {
      const Vector paths = Load(own, i);
      const Vector share =
          hn::Add(hn::Div(hn::Mul(Load(source_mass_, i), targets), paths), beyond[i]);
      Store(hn::IfThenElse(MaskOf(visit.lanes, i), share, paths), own, i);
    }
  }

  const Core& core_;
  std::vector<Row>
      rows_;  // By vertex: paths, and in the lanes that were replayed backward, shares.
  Row source_mass_{};
};

std::unique_ptr<Replay> NewReplay(const Core& core) {
  return WithRowWidth(core.width, [&](auto width) -> std::unique_ptr<Replay> {
    return std::make_unique<SimdReplay<width()>>(core);
  });
}

}  // namespace
}  // namespace edgewise::betweenness::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace edgewise::betweenness {

HWY_EXPORT(NewReplay);

std::unique_ptr<Replay> NewSimdReplay(const Core& core) {
  return HWY_DYNAMIC_DISPATCH(NewReplay)(core);
}

}  // namespace edgewise::betweenness
#endif
