#include "tests/comms/contract/contract.h"

#include <unistd.h>

#include "comms/local/local_fabric.h"
#include "comms/striped_transport.h"
#include "comms/ucx/ucx_communicator.h"

namespace edgewise::test {

Medium TwoRails() {
  return {"TwoRails", false, [a = comms::LocalFabric(), b = comms::LocalFabric()](std::uint32_t) {
            std::vector<std::unique_ptr<comms::Transport>> rails;
            for (const comms::LocalFabric& fabric : {a, b}) rails.push_back(fabric.NewTransport());
            return comms::NewPeerCommunicator(comms::Stripe(std::move(rails)));
          }};
}

Medium SealedUcx() {
  return {"SealedUcx", true, [](std::uint32_t) {
            return comms::NewUcxCommunicator({"lo"}, {Bytes(32), /*seals=*/true});
          }};
}

INSTANTIATE_TEST_SUITE_P(Comms, Contract,
                         testing::Values(Threads(), TwoRails(), SocketProcesses(), UcxProcesses(),
                                         SealedUcx()),
                         NameOfMedium);

TEST(Sockets, AreClosedToOtherUsers) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can be another user";
  const Medium two_users{"", true, [](std::uint32_t index) {
                           EXPECT_EQ(setuid(60'000 + index), 0);
                           return SocketProcesses().new_communicator(index);
                         }};
  RunUnconnected(two_users, 2, [](Peer& peer) { EXPECT_THROW(peer.connect(), Error); });
}

}  // namespace edgewise::test
