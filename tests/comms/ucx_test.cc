// What only processes can do to each other.
#include <gtest/gtest.h>

#include <csignal>
#include <thread>

#include "comms/ucx/interfaces.h"
#include "tests/comms/contract/group.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"

namespace edgewise::test {
namespace {

constexpr std::size_t kWords = 1 << 20;

TEST(Ucx, AKilledPeerFailsATransferBeforeItsDeadline) {
  RunGroup(UcxProcesses(), 3, [](Peer& peer) {
    std::vector<std::uint64_t> words(kWords);
    peer.meet();
    if (peer.index == 2) peer.vanish(SIGKILL);
    const Instant deadline = Later();
    EXPECT_TRUE(
        FailsWith(ErrorCode::kUnavailable, "", [&] { peer.comm->AllReduce(words, deadline); }));
    EXPECT_LT(Clock::now(), deadline);
  });
}

TEST(Ucx, AFrozenPeerCostsNoMoreThanTheDeadline) {
  RunGroup(UcxProcesses(), 2, [](Peer& peer) {
    std::vector<std::uint64_t> words(kWords);
    peer.meet();
    if (peer.index == 0) peer.vanish(SIGSTOP);
    EXPECT_TRUE(FailsWith(ErrorCode::kUnavailable, "deadline", [&] {
      peer.comm->AllReduce(words, Clock::now() + std::chrono::milliseconds(200));
    }));
  });
}

// With other settings, UCX aborts the survivor's whole process now and then.
TEST(Ucx, APeerThatDiesWhileConnectingTakesNobodyWithIt) {
  for (int round = 0; round < 40; ++round) {
    RunUnconnected(UcxProcesses(), 3, [round](Peer& peer) {
      peer.meet();
      std::jthread killer;
      if (peer.index == 1) {
        killer = std::jthread([&] {
          std::this_thread::sleep_for(
              std::chrono::microseconds(150 * round));  // Varies the moment.
          peer.vanish(SIGKILL);
        });
      }
      std::vector<std::uint64_t> words(1);
      EXPECT_TRUE(FailsWith(ErrorCode::kUnavailable, "", [&] {
        peer.connect();
        while (true) peer.comm->AllReduce(words, Later());
      }));
    });
  }
}

// So it does if the first sign of a death is a send that fails halfway.
TEST(Ucx, APeerThatDiesWhileBothSendTakesNobodyWithIt) {
  for (int round = 0; round < 80; ++round) {
    RunGroup(UcxProcesses(), 2, [round](Peer& peer) {
      const Bytes out(8 * kWords);
      Bytes in(out.size());
      std::vector<std::span<const std::byte>> outgoing(2);
      std::vector<std::span<std::byte>> incoming(2);
      outgoing[1 - peer.index] = out;
      incoming[1 - peer.index] = in;
      peer.meet();
      std::jthread killer;
      if (peer.index == 1) {
        killer = std::jthread([&] {
          std::this_thread::sleep_for(std::chrono::microseconds(5000 + 150 * round));
          peer.vanish(SIGKILL);
        });
      }
      EXPECT_TRUE(FailsWith(ErrorCode::kUnavailable, "", [&] {
        while (true) peer.comm->AllToAll(outgoing, incoming, Later());
      }));
    });
  }
}

TEST(Interfaces, TowardThisMachineAreLoopbackAlone) {
  EXPECT_EQ(comms::InterfaceToward("127.0.0.1"), "lo");
  EXPECT_NO_THROW(comms::CheckInterface("lo"));
  EXPECT_TRUE(Rejects("no interface 'nowhere0' that is up; it has ",
                      [] { comms::CheckInterface("nowhere0"); }));
}

TEST(Interfaces, BringTheActiveRdmaPortsOfTheirCards) {
  const Scratch cards;
  for (const std::string folder :
       {"mlx5_0/device/net/ib0", "mlx5_0/ports/1", "mlx5_0/ports/2", "mlx5_1/ports/1"})
    std::filesystem::create_directories(cards.Path(folder));
  cards.Write("mlx5_0/ports/1/state", "4: ACTIVE\n");
  cards.Write("mlx5_0/ports/2/state", "1: DOWN\n");
  cards.Write("mlx5_1/ports/1/state", "4: ACTIVE\n");
  using Names = std::vector<std::string>;
  EXPECT_EQ(comms::WithRdmaPorts({"eth0", "ib0"}, false, cards.Path("")),
            (Names{"eth0", "ib0", "mlx5_0:1"}));
  EXPECT_EQ(comms::WithRdmaPorts({"mlx5_1:1"}, true, cards.Path("")),
            (Names{"mlx5_1:1", "mlx5_0:1"}));
}

}  // namespace
}  // namespace edgewise::test
