#include "algorithms/partitioned/peers.h"

#include <utility>

namespace edgewise::algorithms {

Buffer Peers::AllToAll(const Buffer& items, std::size_t item_bytes, const Offsets& outgoing,
                       const Offsets& incoming) const {
  const auto stretch = [&](const Buffer& all, std::size_t begin, std::size_t end) {
    return all.Slice(begin * item_bytes, (end - begin) * item_bytes);
  };
  if (size() == 1) return stretch(items, outgoing[0], outgoing[1]);

  const Buffer arrived = device_.Allocate(incoming.back() * item_bytes);
  std::vector<std::span<const std::byte>> sends;
  std::vector<std::span<std::byte>> receives;
  for (std::uint32_t peer = 0; peer < size(); ++peer) {
    sends.emplace_back(stretch(items, outgoing[peer], outgoing[peer + 1]).bytes());
    receives.push_back(stretch(arrived, incoming[peer], incoming[peer + 1]).bytes());
  }
  bulk_.AllToAll(sends, receives, deadline());
  return arrived;
}

Buffer Peers::Join(const Buffer& own) const {
  if (size() == 1) return own;
  const std::vector<std::size_t> sizes = AllGather(own.size());
  const Buffer all = device_.Allocate(std::reduce(sizes.begin(), sizes.end()));
  std::vector<std::span<std::byte>> receives;
  receives.reserve(size());
  for (std::size_t first = 0; const std::size_t one : sizes)
    receives.push_back(all.bytes().subspan(std::exchange(first, first + one), one));
  bulk_.AllToAll(std::vector<std::span<const std::byte>>(size(), own.bytes()), receives,
                 deadline());
  return all;
}

Routing::Routing(const Peers& peers, Offsets outgoing)
    : peers_(&peers), outgoing_(std::move(outgoing)), incoming_(peers.size() + 1) {
  std::vector<std::size_t> counts(peers.size());
  for (std::uint32_t peer = 0; peer < peers.size(); ++peer)
    counts[peer] = outgoing_[peer + 1] - outgoing_[peer];
  counts = peers.Swap(counts);
  std::partial_sum(counts.begin(), counts.end(), incoming_.begin() + 1);
}

std::vector<Buffer> Collect(const Peers& peers, Bytes own, Rank root) {
  Offsets outgoing(Raw(root) + 1, 0);
  outgoing.resize(peers.size() + 1, own.size());
  const Routing routing(peers, outgoing);
  const Array<std::byte> arrived = routing.Forward(Array(peers.device(), std::move(own)));
  if (peers.rank() != Raw(root)) return {};

  const Buffer all = peers.device().ToHost(arrived.buffer());
  const Offsets& first = routing.incoming();
  std::vector<Buffer> parts(peers.size());
  for (std::uint32_t rank = 0; rank < peers.size(); ++rank)
    parts[rank] = all.Slice(first[rank], first[rank + 1] - first[rank]);
  return parts;
}

}  // namespace edgewise::algorithms
