// Rows as vectors of the instruction set that is being compiled for. Include it after highway.h,
// which has it read once for each.
#if defined(EDGEWISE_ROW_VECTORS) == defined(HWY_TARGET_TOGGLE)
#ifdef EDGEWISE_ROW_VECTORS
#undef EDGEWISE_ROW_VECTORS
#else
#define EDGEWISE_ROW_VECTORS
#endif

#include <hwy/highway.h>

#include <array>
#include <cstddef>
#include <cstdint>

#include "algorithms/lanes/row_width.h"

HWY_BEFORE_NAMESPACE();
namespace edgewise::algorithms::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// A row is kCount vectors, and `i` says which.
template <typename T, std::size_t kWidth>
struct RowVectors {
  using Row = LaneRow<T, kWidth>;
  using Tag = hn::CappedTag<T, kWidth>;
  using Vector = hn::Vec<Tag>;
  static constexpr Tag kTag{};
  static constexpr std::size_t kLanes = hn::MaxLanes(kTag);
  static constexpr std::size_t kCount = kWidth / kLanes;
  using Vectors = std::array<Vector, kCount>;

  static HWY_INLINE Vector Load(const Row& row, std::size_t i) {
    return hn::Load(kTag, &row[i * kLanes]);
  }

  static HWY_INLINE void Store(Vector vector, Row& row, std::size_t i) {
    hn::Store(vector, kTag, &row[i * kLanes]);
  }

  static HWY_INLINE Vectors Load(const Row& row) {
    Vectors vectors;
    for (std::size_t i = 0; i < kCount; ++i) vectors[i] = Load(row, i);
    return vectors;
  }

  static HWY_INLINE void Fill(Row& row, T value) {
    for (std::size_t i = 0; i < kCount; ++i) Store(hn::Set(kTag, value), row, i);
  }

  static HWY_INLINE void Prefetch(const Row& row) {
    for (std::size_t lane = 0; lane < kWidth; lane += kCacheLine / sizeof(T))
      __builtin_prefetch(&row[lane]);
  }

  // With 0 in the other lanes. There must be some.
  static HWY_INLINE Vector Only(const LaneMask& lanes, Vector vector, std::size_t i) {
    if constexpr (kWidth == 1) {
      return vector;
    } else if constexpr (kLanes % 8 == 0) {
      const auto* const bytes = reinterpret_cast<const std::uint8_t*>(&lanes);
      return hn::IfThenElseZero(hn::LoadMaskBits(kTag, bytes + i * kLanes / 8), vector);
    } else {
      const auto* const bytes = reinterpret_cast<const std::uint8_t*>(&lanes);
      const auto& mask = kMasks[bytes[i * kLanes / 8]];
      return hn::And(
          hn::BitCast(kTag, hn::Load(hn::RebindToUnsigned<Tag>(), &mask[i * kLanes % 8])), vector);
    }
  }

  static HWY_INLINE LaneMask LanesOf(hn::Mask<Tag> mask, std::size_t i) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(kTag, mask, reinterpret_cast<std::uint8_t*>(&bits));
    return static_cast<LaneMask>(bits << (i * kLanes));
  }

  // Adds the upper half of a row to the lower until one lane is left: first whole vectors, then
  // within the last. That is the same order for every length of vector.
  static HWY_INLINE T Sum(Vectors terms) {
    for (std::size_t half = kCount / 2; half > 0; half /= 2) {
      for (std::size_t i = 0; i < half; ++i) terms[i] = hn::Add(terms[i], terms[i + half]);
    }
    return SumByHalves(kTag, terms[0]);
  }

 private:
  // By byte of a mask, for vectors of fewer lanes than that has.
  static constexpr auto kMasks = [] {
    using Bits = hwy::MakeUnsigned<T>;
    std::array<LaneRow<Bits, 8>, (kLanes < 8 ? 256 : 0)> masks{};
    for (std::size_t lanes = 0; lanes < masks.size(); ++lanes) {
      for (std::size_t lane = 0; lane < 8; ++lane)
        masks[lanes][lane] = (lanes >> lane) % 2 == 0 ? 0 : hwy::LimitsMax<Bits>();
    }
    return masks;
  }();

  template <typename Part>
  static HWY_INLINE T SumByHalves(Part /*tag*/, hn::Vec<Part> vector) {
    if constexpr (hn::MaxLanes(Part()) == 1) {
      return hn::GetLane(vector);
    } else {
      const hn::Half<Part> half;
      // The halves are found by their arguments: the scalar target does not declare them.
      return SumByHalves(half, hn::Add(LowerHalf(half, vector), UpperHalf(half, vector)));
    }
  }
};

}  // namespace edgewise::algorithms::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
