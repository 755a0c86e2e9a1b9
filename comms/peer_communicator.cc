#include "comms/peer_communicator.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "common/errors.h"

namespace edgewise::comms {
namespace {

template <typename T>
std::span<const T> AsSpan(const std::optional<T>& item) {
  return item ? std::span(&*item, 1) : std::span<const T>();
}

class PeerCommunicator final : public Communicator {
 public:
  explicit PeerCommunicator(std::unique_ptr<Transport> transport)
      : transport_(std::move(transport)) {}

  Bytes address() const override { return transport_->address(); }
  Rank rank() const override { return rank_; }
  std::uint32_t size() const override { return size_; }
  void Abort() override { transport_->Abort(); }

  void Connect(std::span<const Bytes> addresses, Instant deadline) override {
    const auto own = std::ranges::find(addresses, address());
    if (own == addresses.end()) Fail(ErrorCode::kInternal, "this member is not in its own group");
    rank_ = Rank{static_cast<std::uint32_t>(own - addresses.begin())};
    size_ = static_cast<std::uint32_t>(addresses.size());
    transport_->Open(addresses, rank_);
    Greet(deadline);
    transport_->StopListening();
  }

  void Send(std::span<const std::byte> data, Rank to, Instant deadline) override {
    transport_->Exchange({{{CheckPeer(to), data}}}, {}, deadline);
  }

  void Receive(std::span<std::byte> data, Rank from, Instant deadline) override {
    transport_->Exchange({}, {{{CheckPeer(from), data}}}, deadline);
  }

  void Broadcast(std::span<std::byte> data, Rank root, Instant deadline) override {
    const Chunks chunks(data);
    Relay(
        chunks, Inward(root), Outward(root), deadline, [&](std::size_t i) { return chunks[i]; },
        [](std::size_t) {});
  }

  void Reduce(std::span<std::uint64_t> words, Rank root, Instant deadline) override {
    const Chunks chunks(words);
    std::vector<std::uint64_t> arrived(chunks[0].size());
    Relay(
        chunks, Outward(root), Inward(root), deadline,
        [&](std::size_t i) { return std::span(arrived).first(chunks[i].size()); },
        [&](std::size_t i) {
          std::ranges::transform(chunks[i], arrived, chunks[i].begin(), std::plus());
        });
  }

  void AllReduce(std::span<std::uint64_t> words, Instant deadline) override {
    Reduce(words, Rank{0}, deadline);
    Broadcast(std::as_writable_bytes(words), Rank{0}, deadline);
  }

  void AllToAll(std::span<const std::span<const std::byte>> outgoing,
                std::span<const std::span<std::byte>> incoming, Instant deadline) override {
    const std::uint32_t own = Raw(rank_);
    CheckAllToAll(outgoing, incoming);
    std::ranges::copy(outgoing[own], incoming[own].begin());
    // Each rank starts with its neighbour, so that none is everyone's first target.
    std::vector<Transport::Outgoing> sends;
    std::vector<Transport::Incoming> receives;
    for (std::uint32_t step = 1; step < size_; ++step) {
      const Rank peer = After(step);
      sends.push_back({peer, outgoing[Raw(peer)]});
      receives.push_back({peer, incoming[Raw(peer)]});
    }
    transport_->Exchange(sends, receives, deadline);
  }

 private:
  Rank After(std::uint32_t steps) const { return Rank{(Raw(rank_) + steps) % size_}; }

  Rank CheckRank(Rank rank) const {
    if (Raw(rank) >= size_)
      Fail(ErrorCode::kInternal, "there is no rank {} among {}", Raw(rank), size_);
    return rank;
  }

  Rank CheckPeer(Rank peer) const {
    if (peer == rank_) Fail(ErrorCode::kInternal, "rank {} cannot be its own peer", Raw(peer));
    return CheckRank(peer);
  }

  // The neighbours in the chain that starts at `root`, toward it and away from it.
  std::optional<Rank> Inward(Rank root) const {
    return CheckRank(root) == rank_ ? std::nullopt : std::optional(After(size_ - 1));
  }
  std::optional<Rank> Outward(Rank root) const {
    return CheckRank(root) == After(1) ? std::nullopt : std::optional(After(1));
  }

  // Receives chunk i into landing(i) and calls landed(i), while chunk i - 1 goes on its way.
  template <typename T>
  void Relay(Chunks<T> chunks, std::optional<Rank> from, std::optional<Rank> to, Instant deadline,
             const auto& landing, const auto& landed) {
    for (std::size_t i = 0; i <= chunks.size(); ++i) {
      std::optional<Transport::Outgoing> send;
      std::optional<Transport::Incoming> receive;
      if (to && i > 0) send = {*to, std::as_bytes(chunks[i - 1])};
      if (from && i < chunks.size()) receive = {*from, std::as_writable_bytes(landing(i))};
      transport_->Exchange(AsSpan(send), AsSpan(receive), deadline);
      if (receive) landed(i);
    }
  }

  // Tells each peer which rank it is taken for. That proves every link, and that all agree.
  void Greet(Instant deadline) {
    struct Greeting {
      Rank rank;
      std::uint32_t size;
    };
    std::vector<Greeting> said(size_);
    for (std::uint32_t peer = 0; peer < size_; ++peer) said[peer] = {Rank{peer}, size_};
    const std::vector<Greeting> heard = ExchangeValues<Greeting>(said, deadline);
    if (std::ranges::any_of(heard,
                            [&](Greeting g) { return g.rank != rank_ || g.size != size_; })) {
      Abort();
      Fail(ErrorCode::kInternal, "the members of the group disagree on their ranks");
    }
  }

  std::unique_ptr<Transport> transport_;
  Rank rank_{};
  std::uint32_t size_ = 0;
};

}  // namespace

std::unique_ptr<Communicator> NewPeerCommunicator(std::unique_ptr<Transport> transport) {
  return std::make_unique<PeerCommunicator>(std::move(transport));
}

}  // namespace edgewise::comms
