// How the collectives use the links.
#include <gtest/gtest.h>

#include <algorithm>
#include <thread>

#include "comms/local/local_fabric.h"
#include "tests/comms/contract/group.h"

namespace edgewise::test {
namespace {

struct Traffic {
  std::size_t sent = 0;
  std::size_t largest = 0;
  std::size_t overlaps = 0;  // Times that it sent and received at once.
};

class Metered final : public comms::Transport {
 public:
  Metered(std::unique_ptr<comms::Transport> inner, Traffic& traffic)
      : inner_(std::move(inner)), traffic_(traffic) {}

  Bytes address() const override { return inner_->address(); }
  void Open(std::span<const Bytes> addresses, Rank own) override { inner_->Open(addresses, own); }
  void Abort() override { inner_->Abort(); }

  void Exchange(std::span<const Outgoing> sends, std::span<const Incoming> receives,
                Instant deadline) override {
    for (const Outgoing& send : sends) {
      traffic_.sent += send.data.size();
      traffic_.largest = std::max(traffic_.largest, send.data.size());
    }
    if (!sends.empty() && !receives.empty()) ++traffic_.overlaps;
    inner_->Exchange(sends, receives, deadline);
  }

 private:
  std::unique_ptr<comms::Transport> inner_;
  Traffic& traffic_;
};

TEST(Broadcast, UsesEachLinkOnceAndAllOfThemTogether) {
  constexpr std::size_t kRanks = 6;
  constexpr std::size_t kChunks = 10;
  const comms::LocalFabric fabric;
  std::array<Traffic, kRanks> traffic;
  std::vector<std::unique_ptr<comms::Communicator>> comms;
  std::vector<Bytes> addresses;
  for (Traffic& meter : traffic) {
    comms.push_back(
        comms::NewPeerCommunicator(std::make_unique<Metered>(fabric.NewTransport(), meter)));
    addresses.push_back(comms.back()->address());
  }

  std::vector<std::jthread> threads(kRanks);
  for (std::size_t rank = 0; rank < kRanks; ++rank) {
    threads[rank] = std::jthread([&, rank] {
      comms[rank]->Connect(addresses, Later());
      traffic[rank] = {};
      Bytes data(kChunks * comms::kChunkBytes);
      comms[rank]->Broadcast(data, Rank{0}, Later());
    });
  }
  threads.clear();

  for (std::size_t rank = 0; rank + 1 < kRanks; ++rank) {
    EXPECT_EQ(traffic[rank].sent, kChunks * comms::kChunkBytes);
    EXPECT_EQ(traffic[rank].largest, comms::kChunkBytes);
    EXPECT_EQ(traffic[rank].overlaps, rank == 0 ? 0 : kChunks);
  }
}

}  // namespace
}  // namespace edgewise::test
