// Rows of counters and of distances, as the threads of a warp work on them: each on the cell of its
// own lane, while other warps do the same.
#pragma once

#include <cstdint>
#include <cuda/std/bit>
#include <type_traits>

#include "algorithms/lanes/cuda/search_memory.h"
#include "device/cuda/team.cuh"

namespace edgewise::algorithms {

// Where a cell of packed rows is.
template <typename Bits>
struct PackedCell {
  __device__ PackedCell(const PackedRows<Bits>& rows, VertexId v, std::uint32_t lane)
      : word(rows.words[std::size_t{v} * rows.row_words + lane * rows.cell_bits / kWordBits]),
        shift(lane * rows.cell_bits % kWordBits),
        ones(~Bits{0} >> (kWordBits - rows.cell_bits)) {}

  __device__ Bits In(Bits of_word) const { return of_word >> shift & ones; }
  __device__ Bits Load() const { return In(device::LoadRelaxed(word)); }

  static constexpr std::uint32_t kWordBits = 8 * sizeof(Bits);

  Bits& word;
  std::uint32_t shift;
  Bits ones;
};

class CounterRows {
 public:
  __device__ explicit CounterRows(const PackedRows<std::uint32_t>& rows) : rows_(rows) {}

  __device__ std::uint32_t Get(VertexId v) const { return Own(v).Load(); }

  __device__ void Add(VertexId v, std::uint32_t count) const {
    if (count == 0) return;
    const auto cell = Own(v);
    atomicAdd(&cell.word, count << cell.shift);
  }

  // Returns whether that has brought it to 0.
  __device__ bool CountDown(VertexId v) const {
    const auto cell = Own(v);
    return cell.In(atomicSub(&cell.word, 1U << cell.shift)) == 1;
  }

 private:
  __device__ PackedCell<std::uint32_t> Own(VertexId v) const { return {rows_, v, device::Lane()}; }

  const PackedRows<std::uint32_t>& rows_;
};

// Lengths are not negative, so they are ordered as their bits are, and integer atomics serve. A
// cell of all ones stands for kFar.
template <typename Length>
class DistanceRows {
 public:
  using Bits = std::conditional_t<sizeof(Length) == sizeof(Word), Word, std::uint32_t>;

  __device__ explicit DistanceRows(const PackedRows<Bits>& rows) : rows_(rows) {}
  __device__ explicit DistanceRows(const AnyDistances& any) : rows_(RowsIn(any)) {}

  __device__ Length Get(VertexId v, std::uint32_t lane = device::Lane()) const {
    const PackedCell<Bits> cell(rows_, v, lane);
    const Bits bits = cell.Load();
    return bits == cell.ones ? kFar<Length> : cuda::std::bit_cast<Length>(bits);
  }

  // For a whole warp. Those that `offer` it lower their cell to `length`, unless it is less.
  __device__ void Lower(VertexId v, bool offers, Length length) const {
    const auto bits = cuda::std::bit_cast<Bits>(length);
    if constexpr (sizeof(Bits) == sizeof(std::uint32_t)) {
      if (rows_.cell_bits < 32) return LowerPacked(v, offers, bits);
    }
    if (offers) atomicMin(&PackedCell<Bits>(rows_, v, device::Lane()).word, bits);
  }

  // Only where a cell is a whole word.
  __device__ void ResetOwn(VertexId v) const {
    PackedCell<Bits>(rows_, v, device::Lane()).word = ~Bits{0};
  }
  // For a whole warp.
  __device__ void Reset(VertexId v) const {
    if (device::Lane() < rows_.row_words)
      rows_.words[std::size_t{v} * rows_.row_words + device::Lane()] = ~Bits{0};
  }
  // For the whole team.
  __device__ void ResetAll() const { device::Team::Fill(rows_.words, ~Bits{0}); }

 private:
  __device__ static const PackedRows<Bits>& RowsIn(const AnyDistances& any) {
    if constexpr (sizeof(Bits) == sizeof(Word)) {
      return any.long_rows;
    } else {
      return any.short_rows;
    }
  }

  // The threads that share a word put their offers together, or they would undo each other's swaps.
  __device__ void LowerPacked(VertexId v, bool offers, std::uint32_t bits) const {
    const std::uint32_t shift = device::Lane() * rows_.cell_bits % 32;
    const std::uint32_t ones = (1U << rows_.cell_bits) - 1;
    std::uint32_t offer = offers ? ~((ones ^ bits) << shift) : ~0U;
    for (std::uint32_t apart = 1; apart * rows_.cell_bits < 32; apart *= 2)
      offer &= __shfl_xor_sync(device::kWholeWarp, offer, static_cast<int>(apart));
    if (shift != 0 || offer == ~0U) return;

    std::uint32_t& word = PackedCell<Bits>(rows_, v, device::Lane()).word;
    for (std::uint32_t known = device::LoadRelaxed(word);;) {
      const std::uint32_t least =
          rows_.cell_bits == 8 ? __vminu4(known, offer) : __vminu2(known, offer);
      const std::uint32_t found = atomicCAS(&word, known, least);
      if (found == known) return;
      known = found;
    }
  }

  const PackedRows<Bits>& rows_;
};

}  // namespace edgewise::algorithms
