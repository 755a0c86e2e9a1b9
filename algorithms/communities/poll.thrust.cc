#include "algorithms/communities/poll.h"

namespace edgewise::algorithms::inline EDGEWISE_SYSTEM::voting {
namespace {

Array<Index> ArcCountsOf(Device& device, Arcs arcs, DeviceSpan<VertexId> vertices) {
  return Tabulate<Index>(device, vertices.size(), [=] EDGEWISE_DEVICE(Index i) {
    return arcs.All(vertices[i] - arcs.first_own).size();
  });
}

// The cell that first takes a slot for a label collects its votes.
void CountVotes(const RowPieces& pieces, Arcs arcs, DeviceSpan<VertexId> hubs,
                DeviceSpan<Index> label, DeviceSpan<Tally::Cell> cells) {
  const RowTable tables = pieces.rows;
  ForEachPiece(pieces, [=] EDGEWISE_DEVICE(RowPiece piece) {
    const Index first_arc = arcs.All(hubs[piece.row] - arcs.first_own).first;
    const Index first_cell = tables.Whole(piece.row).first;
    for (const Index i : piece) cells[i] = {0, label[arcs.far[first_arc + i - first_cell]], {}};
  });
  ForEachPiece(pieces, [=] EDGEWISE_DEVICE(RowPiece piece) {
    const Index v = hubs[piece.row] - arcs.first_own;
    const Indexes table = tables.Whole(piece.row);
    for (const Index i : piece) {
      const Weight weight = Tally::VoteOf(arcs, v, arcs.All(v).first + i - table.first);
      for (Tally::Probe probe(table, cells[i].label); weight > 0; probe.Advance()) {
        Index& slot = probe.In(cells);
        Index taken = 0;
        Atomic<Index>(slot).compare_exchange_strong(taken, i + 1, kRelaxed);
        Tally::Cell& found = cells[taken == 0 ? i : taken - 1];
        if (found.label != cells[i].label) continue;
        AtomicAdd(found.weight, weight);
        break;
      }
    }
  });
}

}  // namespace

Array<Index> CellsFor(const Network& network, DeviceSpan<VertexId> voters) {
  const Arcs arcs = network.arcs();
  const std::size_t threads = (voters.size() + kVotersPerThread - 1) / kVotersPerThread;
  return Starts(network.device,
                Tabulate<Index>(network.device, threads, [=] EDGEWISE_DEVICE(Index thread) {
                  Index most = 0;
                  for (Index i = thread * kVotersPerThread;
                       i < (thread + 1) * kVotersPerThread && i < voters.size(); ++i) {
                    const Index votes = arcs.All(voters[i] - arcs.first_own).size();
                    if (votes <= kMostVotesPerThread) most = std::max(most, votes);
                  }
                  return most;
                }));
}

Array<Index> HubsAmong(const Network& network, DeviceSpan<VertexId> voters) {
  const Arcs arcs = network.arcs();
  return Where(network.device, voters.size(), [=] EDGEWISE_DEVICE(Index i) {
    return arcs.All(voters[i] - arcs.first_own).size() > kMostVotesPerThread;
  });
}

HubTallies::HubTallies(const Network& network, DeviceSpan<VertexId> hubs, DeviceSpan<Index> label)
    : first(Starts(network.device, ArcCountsOf(network.device, network.arcs(), hubs))),
      pieces(network.device, first),
      cells(network.device, first.Last(network.device)) {
  CountVotes(pieces, network.arcs(), hubs, label, cells);
}

}  // namespace edgewise::algorithms::inline EDGEWISE_SYSTEM::voting
