#include "algorithms/partitioned/row_pieces.h"

namespace edgewise::algorithms::inline EDGEWISE_SYSTEM {
namespace {

// As Arcs::Of has them.
RowTable RowsOfArcs(const Shard& shard, Way way, std::size_t count, DeviceSpan<Index> chosen) {
  const std::size_t stride = shard.arcs().rows;
  return {.count = static_cast<Index>(count),
          .first = shard.first,
          .stride = stride,
          .from = way == Way::kIn ? stride - 1 : 0,
          .to = way == Way::kOut ? 1 : stride,
          .chosen = chosen};
}

Array<Index> LongRows(Device& device, RowTable rows) {
  return Where(device, rows.count,
               [=] EDGEWISE_DEVICE(Index i) { return rows.Whole(i).size() > kLongestPiece; });
}

Array<Index> CountLaterPieces(Device& device, RowTable rows, DeviceSpan<Index> hubs) {
  return Tabulate<Index>(device, hubs.size(), [=] EDGEWISE_DEVICE(Index i) {
    return (rows.Whole(hubs[i]).size() - 1) / kLongestPiece;
  });
}

Array<RowPiece> LaterPieces(Device& device, RowTable rows, DeviceSpan<Index> hubs,
                            DeviceSpan<Index> first, Index count) {
  const Indexes all_hubs{0, static_cast<Index>(hubs.size())};
  return Tabulate<RowPiece>(device, count, [=] EDGEWISE_DEVICE(Index later) {
    const Index hub = PartitionPoint(all_hubs, [&](Index i) { return first[i + 1] <= later; });
    RowPiece rest = rows.Whole(hubs[hub]);
    rest.first += (1 + later - first[hub]) * kLongestPiece;
    return RowPiece{rest.Take(kLongestPiece), rest.row, rows.count + later};
  });
}

}  // namespace

RowPieces::RowPieces(const Shard& shard, Way way)
    : device(shard.device()), rows(RowsOfArcs(shard, way, shard.owners.own_count(), {})) {
  if (shard.most_arcs > kLongestPiece) CutHubs();
}

RowPieces::RowPieces(const Shard& shard, Way way, DeviceSpan<Index> vertices)
    : device(shard.device()), rows(RowsOfArcs(shard, way, vertices.size(), vertices)) {
  if (shard.most_arcs > kLongestPiece) CutHubs();
}

RowPieces::RowPieces(Device& on, DeviceSpan<Index> first)
    : device(on), rows{.count = static_cast<Index>(first.size() - 1), .first = first} {
  CutHubs();
}

// A slice would keep room for all rows.
void RowPieces::CutHubs() {
  hubs = Copy(device, LongRows(device, rows));
  if (hubs.size() == 0) return;
  first_later = Starts(device, CountLaterPieces(device, rows, hubs));
  later = LaterPieces(device, rows, hubs, first_later, first_later.Last(device));
}

RowLayout LayOutRows(const RowPieces& pieces, DeviceSpan<Index> size_of_piece) {
  const Array<Index> firsts =
      Starts(pieces.device, FoldRows<Index>(pieces, [=] EDGEWISE_DEVICE(RowPiece piece) {
               return size_of_piece[piece.number];
             }));
  const Array<Index> places(pieces.device, pieces.size());
  const DeviceSpan<Index> first = firsts;
  const DeviceSpan<Index> place = places;
  const DeviceSpan<Index> hub = pieces.hubs;
  const DeviceSpan<Index> first_later = pieces.first_later;
  const Index rows = pieces.rows.count;
  ForEach(rows, [=] EDGEWISE_DEVICE(Index i) { place[i] = first[i]; });
  ForEach(hub.size(), [=] EDGEWISE_DEVICE(Index i) {
    Index before = hub[i];
    for (const Index piece : Indexes{rows + first_later[i], rows + first_later[i + 1]}) {
      place[piece] = place[before] + size_of_piece[before];
      before = piece;
    }
  });
  return {firsts, places};
}

}  // namespace edgewise::algorithms::inline EDGEWISE_SYSTEM
