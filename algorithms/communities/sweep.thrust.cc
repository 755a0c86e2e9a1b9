#include "algorithms/communities/sweep.h"

#include "algorithms/partitioned/halo.h"

namespace edgewise::algorithms::inline EDGEWISE_SYSTEM::voting {
namespace {

struct SavedVertex {
  Index label;
  Index is_at_rest;
};

}  // namespace

Array<VertexId> VotersOf(const Network& network, Lot lot, Index turn,
                         DeviceSpan<Index> is_at_rest) {
  const VertexId first = network.shard.owners.first_own();
  const VertexId count = network.shard.owners.own_count();
  const Index first_block = first / Lot::kTurns;
  const Array<Index> blocks =
      Where(network.device, count / Lot::kTurns + 2, [=] EDGEWISE_DEVICE(Index block) {
        const VertexId v = lot.VoterOf(first_block + block, turn);
        return v - first < count && is_at_rest[v] == 0;
      });
  const DeviceSpan<Index> block = blocks;
  return Tabulate<VertexId>(network.device, block.size(), [=] EDGEWISE_DEVICE(Index i) {
    return lot.VoterOf(first_block + block[i], turn);
  });
}

Array<Move> MovesAmong(const Network& network, DeviceSpan<VertexId> voters,
                       DeviceSpan<Index> choice, DeviceSpan<Index> label) {
  const Array<Index> movers = Where(network.device, voters.size(), [=] EDGEWISE_DEVICE(Index i) {
    return choice[i] != label[voters[i]];
  });
  const DeviceSpan<Index> mover = movers;
  return Joined(network.shard.peers(),
                Tabulate<Move>(network.device, mover.size(), [=] EDGEWISE_DEVICE(Index i) {
                  return Move{voters[mover[i]], choice[mover[i]]};
                }));
}

Array<Index> AtRestAfter(const Network& network, DeviceSpan<Index> before,
                         DeviceSpan<Index> after) {
  const Arcs arcs = network.arcs();
  Array<Index> flags = Filled<Index>(network.device, after.size(), 1);
  const DeviceSpan<Index> is_at_rest = flags;
  ForEachPiece(network.pieces, [=] EDGEWISE_DEVICE(RowPiece piece) {
    const Index label = after[arcs.first_own + piece.row];
    if (label == before[arcs.first_own + piece.row]) return;
    for (const Index arc : piece) {
      if (after[arcs.far[arc]] != label)
        Atomic<Index>(is_at_rest[arcs.far[arc]]).store(0, kRelaxed);
    }
  });
  const Halo& halo = network.shard.halo;
  LowerAtOwners(halo, Gather<Index>(network.device, flags, halo.vertices), network.Own(flags));
  return flags;
}

Standing::Standing(const Network& network, const Snapshot& snapshot) {
  std::vector<Index> labels;
  std::vector<Index> flags;
  for (const SavedVertex vertex : snapshot.ByVertex<SavedVertex>()) {
    labels.push_back(vertex.label);
    flags.push_back(vertex.is_at_rest);
  }
  label = Joined(network.shard.peers(), Array(network.device, std::move(labels)));
  is_at_rest = Joined(network.shard.peers(), Array(network.device, std::move(flags)));
}

Bytes Standing::ByVertex(const Network& network) const {
  const std::vector<Index> flags = network.Own(is_at_rest).Download(network.device);
  std::vector<SavedVertex> vertices;
  for (const Index one : network.Own(label).Download(network.device))
    vertices.push_back({one, flags[vertices.size()]});
  return Snapshot::Of(true, vertices).by_vertex;
}

}  // namespace edgewise::algorithms::inline EDGEWISE_SYSTEM::voting
