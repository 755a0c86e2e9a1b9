// What somebody can do who is not of the group.
#include <gmock/gmock.h>

#include "comms/local/local_fabric.h"
#include "comms/sealed_transport.h"
#include "comms/ucx/ucx_communicator.h"
#include "tests/comms/contract/group.h"
#include "tests/support/errors.h"

namespace edgewise::test {
namespace {

TEST(Ucx, HearsNobodyWhoHasItsAddressButNotItsSecret) {
  const Medium own_secrets{"", true, [](std::uint32_t index) {
                             return comms::NewUcxCommunicator({"lo"}, {Pack(index)});
                           }};
  RunUnconnected(own_secrets, 2, [](Peer& peer) {
    peer.patience = std::chrono::milliseconds(500);
    EXPECT_TRUE(FailsWith(ErrorCode::kUnavailable, "", peer.connect));
  });
}

// Lets the test see and change each long message that arrives.
class Tapped final : public comms::Transport {
 public:
  using Tap = std::function<void(std::span<std::byte>)>;

  Tapped(std::unique_ptr<Transport> inner, Tap tap)
      : inner_(std::move(inner)), tap_(std::move(tap)) {}

  Bytes address() const override { return inner_->address(); }
  void Open(std::span<const Bytes> addresses, Rank own) override { inner_->Open(addresses, own); }
  void Abort() override { inner_->Abort(); }
  void Exchange(std::span<const Outgoing> sends, std::span<const Incoming> receives,
                Instant deadline) override {
    inner_->Exchange(sends, receives, deadline);
    for (const Incoming& message : receives) {
      if (message.data.size() > 100) tap_(message.data);
    }
  }

 private:
  std::unique_ptr<Transport> inner_;
  Tap tap_;
};

// Rank 0 sends 1,000 zeros twice. Returns how often rank 1 has got them.
int TimesReceivedThrough(const Tapped::Tap& tap) {
  const Medium sealed{"", false, [&, fabric = comms::LocalFabric()](std::uint32_t) {
                        return comms::NewPeerCommunicator(comms::Seal(
                            std::make_unique<Tapped>(fabric.NewTransport(), tap), Bytes(32)));
                      }};
  int received = 0;
  RunGroup(sealed, 2, [&](Peer& peer) {
    const Bytes zeros(1000);
    try {
      for (int i = 0; i < 2; ++i) {
        Bytes got(zeros.size(), std::byte{1});
        peer.index == 0 ? peer.comm->Send(zeros, Rank{1}, Later())
                        : peer.comm->Receive(got, Rank{0}, Later());
        if (got == zeros) ++received;
      }
    } catch (const Error& error) {
      EXPECT_TRUE(peer.index == 0 || std::string(error.what()).ends_with("changed on its way"));
    }
  });
  return received;
}

TEST(Sealing, HidesAMessageAndRefusesOneThatIsChangedOrRepeated) {
  EXPECT_EQ(TimesReceivedThrough([](std::span<std::byte> seen) {
              EXPECT_LT(std::ranges::count(seen, std::byte{0}), 30);
            }),
            2);
  EXPECT_EQ(TimesReceivedThrough([](std::span<std::byte> seen) { seen[500] ^= std::byte{1}; }), 0);

  Bytes first;
  EXPECT_EQ(TimesReceivedThrough([&](std::span<std::byte> seen) {
              if (first.empty()) first.assign(seen.begin(), seen.end());
              std::ranges::copy(first, seen.begin());
            }),
            1);
}

}  // namespace
}  // namespace edgewise::test
