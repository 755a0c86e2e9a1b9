#include "algorithms/neighbours/lists.h"

#include <algorithm>
#include <utility>

#include "algorithms/partitioned/halo.h"

namespace edgewise::algorithms::inline EDGEWISE_SYSTEM::neighbours {
namespace {

// A directed vertex's arcs out and in, merged by their far ends. Of equal ones, those out are
// first.
struct MergedArcs {
  static constexpr Index kNoVertex = ~Index{0};

  EDGEWISE_DEVICE Index Next(Indexes row) const {
    return row.size() > 0 ? far[row.first] : kNoVertex;
  }

  // Passes over so many, by bisection.
  EDGEWISE_DEVICE void Skip(Index count) {
    const Indexes possible{count - std::min(count, in.size()), std::min(count, out.size())};
    const Index of_out = PartitionPoint(
        possible, [&](Index i) { return far[out.first + i] <= far[in.first + count - 1 - i]; });
    out.first += of_out;
    in.first += count - of_out;
  }

  // Returns its far end.
  EDGEWISE_DEVICE Index Pop() {
    const Index outward = Next(out);
    const Index inward = Next(in);
    out.first += outward <= inward ? 1 : 0;
    in.first += outward <= inward ? 0 : 1;
    return std::min(outward, inward);
  }

  DeviceSpan<Index> far;
  Indexes out;
  Indexes in;
};

// Over all pieces of a vertex, calls `visit` once with each one that has an arc to or from it, in
// ascending order, and with 1 or 2 ways.
template <typename Visit>
EDGEWISE_DEVICE void ForEachNeighbour(const Arcs& arcs, RowPiece piece, Visit visit) {
  const Index before = piece.first - arcs.All(piece.row).first;
  Index last = MergedArcs::kNoVertex;
  if (arcs.rows == 1) {
    if (before > 0) last = arcs.far[piece.first - 1];
    for (const Index arc : piece) {
      const Index far = arcs.far[arc];
      if (far != last) visit(far, 2);
      last = far;
    }
    return;
  }
  MergedArcs rest{arcs.far, arcs.Out(piece.row), arcs.In(piece.row)};
  if (before > 0) {
    rest.Skip(before - 1);
    last = rest.Pop();
  }
  for (Index left = piece.size(); left > 0; --left) {
    const Index ways = rest.Next(rest.out) == rest.Next(rest.in) ? 2 : 1;
    const Index far = rest.Pop();
    if (far != last) visit(far, ways);
    last = far;
  }
}

struct Choice {
  EDGEWISE_DEVICE bool Takes(Index self, Index far) const {
    if (which == Listed::kAll) return true;
    if (which == Listed::kOthers) return far != self;
    const auto rank = [&](Index v) { return std::uint64_t{arc_count[v]} << 32U | v; };
    return (rank(far) > rank(self)) == (which == Listed::kLater);
  }

  Listed which;
  DeviceSpan<Index> arc_count;  // By vertex of the halo.
};

// Each piece has as much room as it has arcs. Returns how much of that it takes.
Array<Index> Draft(const RowPieces& pieces, Arcs arcs, Choice choice,
                   DeviceSpan<Neighbour> in_halo) {
  return TabulatePieces<Index>(pieces, [=] EDGEWISE_DEVICE(RowPiece piece) {
    Index size = 0;
    ForEachNeighbour(arcs, piece, [&](Index far, Index ways) {
      in_halo[piece.first + size] = {2 * far + ways - 1};
      size += choice.Takes(arcs.first_own + piece.row, far) ? 1 : 0;
    });
    return size;
  });
}

OwnLists CloseUp(const RowPieces& pieces, DeviceSpan<Neighbour> draft, DeviceSpan<Index> size,
                 DeviceSpan<VertexId> halo) {
  const RowLayout layout = LayOutRows(pieces, size);
  const Index count = layout.first.Last(pieces.device);
  OwnLists lists{layout.first, {pieces.device, count}, {pieces.device, count}};
  const DeviceSpan<Index> first = layout.of_piece;
  const DeviceSpan<Neighbour> items = lists.items;
  const DeviceSpan<Index> place = lists.place;
  ForEachPiece(pieces, [=] EDGEWISE_DEVICE(RowPiece piece) {
    Index item = first[piece.number];
    for (const Index from : piece.Take(size[piece.number])) {
      const Neighbour one = draft[from];
      place[item] = one.vertex();
      items[item++] = {2 * halo[one.vertex()] + one.ways() - 1};
    }
  });
  return lists;
}

Array<Index> ArcCounts(Device& device, Arcs arcs) {
  return Tabulate<Index>(device, arcs.own_count,
                         [=] EDGEWISE_DEVICE(Index v) { return arcs.All(v).size(); });
}

Array<Index> SizesOf(Device& device, Lists lists) {
  return Tabulate<Index>(device, lists.first.size() - 1,
                         [=] EDGEWISE_DEVICE(Index v) { return lists.Of(v).size(); });
}

// The items that all intersections of this rank will pass.
std::uint64_t Work(Device& device, DeviceSpan<Neighbour> partners, DeviceSpan<Index> size) {
  return Sum(device, Tabulate<std::uint64_t>(device, partners.size(), [=] EDGEWISE_DEVICE(Index i) {
               return size[partners[i].vertex()];
             }));
}

Array<VertexId> Wanted(Device& device, DeviceSpan<Neighbour> partners, Turn turn, VertexId count) {
  const Array<Index> flags = Filled<Index>(device, count, 0);
  const DeviceSpan<Index> is_wanted = flags;
  ForEach(partners.size(), [=] EDGEWISE_DEVICE(Index i) {
    if (turn.Has(partners[i])) Atomic<Index>(is_wanted[partners[i].vertex()]).store(1, kRelaxed);
  });
  return Where(device, count, [=] EDGEWISE_DEVICE(VertexId v) { return is_wanted[v] != 0; });
}

Array<Index> Inverse(Device& device, DeviceSpan<Index> places, std::size_t bound) {
  Array<Index> inverse(device, bound);
  ForEach(places.size(),
          [=, index = inverse.view()] EDGEWISE_DEVICE(Index i) { index[places[i]] = i; });
  return inverse;
}

// Of what `by_item` has for the lists of these vertices. The copies begin as `first` says.
template <typename T>
Array<T> CopyLists(Device& device, Lists own, DeviceSpan<T> by_item, DeviceSpan<VertexId> asked,
                   VertexId first_own, const Array<Index>& first) {
  Array<T> copies(device, first.Last(device));
  ForEachPiece({device, first}, [=, copy = copies.view(),
                                 start = first.view()] EDGEWISE_DEVICE(RowPiece piece) {
    Index from = own.Of(asked[piece.row] - first_own).first + piece.first - start[piece.row];
    for (const Index to : piece) copy[to] = by_item[from++];
  });
  return copies;
}

}  // namespace

Array<Index> OwnLists::Sizes(Device& device) const { return SizesOf(device, view()); }

Array<Index> CountOthers(const Shard& shard) {
  const Arcs arcs = shard.arcs();
  return FoldRows<Index>({shard, Way::kBoth}, [=] EDGEWISE_DEVICE(RowPiece piece) {
    Index count = 0;
    ForEachNeighbour(arcs, piece,
                     [&](Index far, Index) { count += far != arcs.first_own + piece.row ? 1 : 0; });
    return count;
  });
}

OwnLists ListNeighbours(const Shard& shard, Listed which) {
  Device& device = shard.device();
  const Array<Index> arc_count = Read(device, shard.halo, ArcCounts(device, shard.arcs()));
  const Array<Neighbour> draft(device, shard.far.size());
  const RowPieces pieces(shard, Way::kBoth);
  return CloseUp(pieces, draft, Draft(pieces, shard.arcs(), {which, arc_count}, draft),
                 shard.halo.vertices);
}

Lender::Lender(const Owners& owners, OwnLists lists, std::optional<Array<double>> values)
    : owners_(owners),
      device_(owners.peers->device()),
      lists_(std::move(lists)),
      values_(std::move(values)),
      sizes_(Joined(*owners.peers, lists_.Sizes(device_))) {}

// Enough turns that a rank borrows about as much at a time as it owns, and that a round is short.
// Each also passes over all lists, so they must not be too many.
Turn Lender::FirstTurn(DeviceSpan<Neighbour> partners) const {
  const Peers& peers = *owners_.peers;
  const std::uint64_t work_per_turn = std::max<std::uint64_t>(1U << 27U, 8 * lists_.items.size());
  const auto turns = static_cast<Index>(Work(device_, partners, sizes_) / work_per_turn + 1);
  return {0, std::max(peers.size(), std::ranges::max(peers.AllGather(turns)))};
}

Loan Lender::Lend(DeviceSpan<Neighbour> partners, Turn turn) const {
  const VertexId n = owners_.vertex_count();
  if (owners_.peers->size() == 1) {
    return {turn, lists_.first, lists_.items, values_.value_or(Array<double>()),
            Sequence(device_, n)};
  }
  const Array<VertexId> wanted = Wanted(device_, partners, turn, n);
  const Routing requests = ToOwners(owners_, wanted);
  const Array<VertexId> asked = requests.Forward(wanted);
  const Array<Index> first = Starts(device_, Gather<Index>(device_, sizes_, asked));
  Offsets outgoing;
  for (const std::size_t request : requests.incoming())
    outgoing.push_back(first.Slice(request, 1).Last(device_));
  const Routing answers(*owners_.peers, outgoing);
  const auto send = [&]<typename T>(const Array<T>& by_item) {
    return answers.Forward(
        CopyLists<T>(device_, lists_.view(), by_item, asked, owners_.first_own(), first));
  };
  return {turn, Starts(device_, Gather<Index>(device_, sizes_, wanted)), send(lists_.items),
          values_ ? send(*values_) : Array<double>(), Inverse(device_, wanted, n)};
}

}  // namespace edgewise::algorithms::inline EDGEWISE_SYSTEM::neighbours
