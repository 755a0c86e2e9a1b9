// Loops over the arcs of vertices, or over other rows of items. Only for NAME.thrust.cc.
//
// One thread for a hub would hold up all others, so a long row is cut into pieces, with a thread
// each. The cuts depend on the row alone, and pieces are joined in their order. So a sum along a
// row has the same bits on any ranks and devices.
#pragma once

#include "algorithms/partitioned/parallel.h"

namespace edgewise::algorithms::inline EDGEWISE_SYSTEM {

// A hub of a million arcs then has as many pieces to join as each has arcs.
inline constexpr Index kLongestPiece = 1024;

// Items of one row, for a loop in a kernel. An empty row has an empty piece.
struct RowPiece : Indexes {
  Index row = 0;     // Of arcs: their own vertex.
  Index number = 0;  // The first pieces of all rows come first, and then the later ones.
  bool is_whole_row = false;
};

// What kernels see of some rows.
struct RowTable {
  EDGEWISE_DEVICE RowPiece Whole(Index i) const {
    const Index row = chosen.size() == 0 ? i : chosen[i];
    return {{first[stride * row + from], first[stride * row + to]}, row, i, true};
  }

  Index count = 0;
  DeviceSpan<Index> first;
  std::size_t stride = 1;
  std::size_t from = 0;
  std::size_t to = 1;
  DeviceSpan<Index> chosen;  // Empty for all.
};

// Finding the hubs takes a pass over the rows, so a program keeps what it needs in every round.
// It must not outlive what it was made from.
struct RowPieces {
  // The arcs of all own vertices, or of some.
  RowPieces(const Shard& shard, Way way);
  RowPieces(const Shard& shard, Way way, DeviceSpan<Index> vertices);
  // Rows that lie end to end, and begin as `first` says.
  RowPieces(Device& on, DeviceSpan<Index> first);

  std::size_t size() const { return rows.count + later.size(); }

  Device& device;
  RowTable rows;
  Array<Index> hubs;         // The numbers of the first pieces that have more after them.
  Array<Index> first_later;  // By hub, and one more.
  Array<RowPiece> later;

 private:
  void CutHubs();
};

// Calls the kernel with each piece, in any order and at the same time. The later ones are all long,
// so they are dealt out to threads apart from the rest.
template <typename Kernel>
void ForEachPiece(const RowPieces& pieces, Kernel kernel) {
  const RowTable rows = pieces.rows;
  const DeviceSpan<RowPiece> later = pieces.later;
  ForEach(rows.count, [=] EDGEWISE_DEVICE(Index i) {
    RowPiece piece = rows.Whole(i);
    if (piece.size() > kLongestPiece) [[unlikely]] {
      piece.last = piece.first + kLongestPiece;
      piece.is_whole_row = false;
    }
    kernel(piece);
  });
  ForEach(later.size(), [=] EDGEWISE_DEVICE(Index i) { kernel(later[i]); });
}

// By the number of a piece: what the kernel returns for it.
template <typename T, typename Kernel>
Array<T> TabulatePieces(const RowPieces& pieces, Kernel kernel) {
  Array<T> values(pieces.device, pieces.size());
  const DeviceSpan<T> value = values;
  ForEachPiece(pieces,
               [=] EDGEWISE_DEVICE(RowPiece piece) { value[piece.number] = kernel(piece); });
  return values;
}

struct AsItIs {
  template <typename T>
  EDGEWISE_DEVICE T operator()(Index /*row*/, T value) const {
    return value;
  }
};

// By row: `finish(row, total)`, where the total joins what the kernel returns for its pieces.
template <typename T, typename Kernel, typename Join = Plus, typename Finish = AsItIs>
Array<T> FoldRows(const RowPieces& pieces, Kernel kernel, Join join = {}, Finish finish = {}) {
  const Array<T> values = TabulatePieces<T>(pieces, [=] EDGEWISE_DEVICE(RowPiece piece) {
    const T part = kernel(piece);
    return piece.is_whole_row ? finish(piece.row, part) : part;
  });
  const DeviceSpan<T> value = values;
  const DeviceSpan<Index> hub = pieces.hubs;
  const DeviceSpan<Index> first = pieces.first_later;
  const RowTable rows = pieces.rows;
  ForEach(hub.size(), [=] EDGEWISE_DEVICE(Index i) {
    T total = value[hub[i]];
    for (const Index later : Indexes{first[i], first[i + 1]})
      total = join(total, value[rows.count + later]);
    value[hub[i]] = finish(rows.Whole(hub[i]).row, total);
  });
  return values.Slice(0, rows.count);
}

// Where pieces put what they make, so that it lies end to end in the order of the rows' items.
struct RowLayout {
  Array<Index> first;     // By row, and one more.
  Array<Index> of_piece;  // By its number.
};

RowLayout LayOutRows(const RowPieces& pieces, DeviceSpan<Index> size_of_piece);

}  // namespace edgewise::algorithms::inline EDGEWISE_SYSTEM
