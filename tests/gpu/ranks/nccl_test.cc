// The NCCL communicator, between processes.
#include <gmock/gmock.h>

#include <thread>

#include "tests/comms/contract/contract.h"
#include "tests/gpu/ranks/nccl_medium.h"
#include "tests/gpu/rig.h"
#include "tests/support/errors.h"
#include "tests/support/graphs.h"
#include "tests/support/scores.h"

namespace edgewise::test {

INSTANTIATE_TEST_SUITE_P(Comms, Contract, testing::Values(NcclProcesses()), NameOfMedium);

namespace {

using Nccl = OnRanks;
using Contexts = OnRanks;

TEST_F(Nccl, RanksThatDisagreeOnARootAreToldBeforeNcclSeesIt) {
  RunGroup(NcclProcesses(), 2, [](Peer& peer) {
    Bytes data(8);
    const Instant deadline = Later();
    EXPECT_TRUE(FailsWith(ErrorCode::kUnavailable, "",
                          [&] { peer.comm->Broadcast(data, Rank{peer.index}, deadline); }));
    EXPECT_LT(Clock::now(), deadline);
  });
}

TEST_F(Contexts, AreOnARanksOwnDeviceAloneWhicheverThreadsDoItsWork) {
  RunUnconnected(NcclProcesses(), 2, [](Peer& peer) {
    std::vector<std::uint64_t> words = {1};
    std::jthread(peer.connect).join();
    std::jthread([&] { peer.comm->AllReduce(words, Later()); }).join();
    const std::shared_ptr<device::Device> device = OpenDeviceOf(peer.index);
    std::jthread([&] { Scores("betweenness", Grid(3), {}, *device); }).join();
    device::Buffer last_use = device->Allocate(1);
    std::jthread([&] { last_use = {}; }).join();
    peer.meet();
    std::jthread([&] { peer.comm.reset(); }).join();
    EXPECT_EQ(words[0], 2);
    EXPECT_THAT(DevicesWithContexts(), testing::ElementsAre(*device->info().cuda_index));
  });
}

}  // namespace
}  // namespace edgewise::test
