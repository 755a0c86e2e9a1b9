// The doubles are only worth something if they refuse what hardware would get wrong.
#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include "comms/nccl/library.h"
#include "comms/nccl/nccl_link.h"
#include "tests/doubles/cuda/machine.h"
#include "tests/gpu/rig.h"
#include "tests/support/errors.h"

namespace edgewise::test {
namespace {

using namespace std::chrono_literals;

TEST(CudaDouble, RefusesAnotherDeviceAndAThreadThatSelectedNone) {
  EXPECT_DEATH((OpenDeviceOf(1), OpenDeviceOf(0)), "another device was touched");
  void* address = nullptr;
  EXPECT_DEATH((OpenDeviceOf(3), std::jthread([&] { cudaMalloc(&address, 1); })),
               "before it had selected");
}

TEST(CudaDouble, RefusesHostMemoryAsDeviceMemory) {
  std::vector<std::byte> host(4);
  EXPECT_DEATH(OpenDeviceOf(3)->Copy(host, host), "host memory was given as device memory");
}

// Two ranks with two communicators each. Rank 1 is a child, which only has to play along.
class NcclDouble : public OnRanks {
 protected:
  struct End {
    int rank;
    device::Gpu& gpu;
    std::array<comms::NcclLink*, 2> links;
  };

  void ExpectRefusal(const std::string& fault, const std::function<void(const End&)>& play) {
    std::array<ncclUniqueId, 2> ids{};
    for (ncclUniqueId& id : ids) api->get_unique_id(&id);
    const auto as_rank = [&](std::uint32_t rank) {
      const std::shared_ptr<device::Device> device = OpenDeviceOf(rank);
      comms::NcclLink first(api, *device::AsGpu(*device));
      comms::NcclLink second(api, *device::AsGpu(*device));
      first.Init(ids[0], Rank{rank}, 2, comms::Group::kReplicate, {}, later);
      second.Init(ids[1], Rank{rank}, 2, comms::Group::kReduce, {}, later);
      const bool refused = FailsWith(ErrorCode::kUnavailable, fault, [&] {
        play({static_cast<int>(rank), *device::AsGpu(*device), {&first, &second}});
      });
      return refused ? 0 : 1;
    };
    std::array<pid_t, 2> children{};
    for (const std::uint32_t rank : {0, 1}) {
      children[rank] = fork();
      if (children[rank] == 0) _exit(as_rank(rank));
    }
    int refusals = 0;
    for (int status = 0; const pid_t child : children)
      refusals += waitpid(child, &status, 0) == child && status == 0 ? 1 : 0;
    EXPECT_GT(refusals, 0) << fault;
  }

  void Broadcast(comms::NcclLink& link, std::span<std::byte> data, int root, Instant deadline) {
    link.Run(
        [&](ncclComm_t comm, cudaStream_t stream) {
          return api->broadcast(data.data(), data.data(), data.size(), ncclUint8, root, comm,
                                stream);
        },
        deadline);
  }

  const std::shared_ptr<const comms::NcclApi> api = comms::LoadNccl().api;
  const Instant later = Clock::now() + 2min;
};

TEST_F(NcclDouble, RefusesUnequalRootsOrCounts) {
  ExpectRefusal("disagree on the call", [&](const End& end) {
    Broadcast(*end.links[0], end.gpu.Allocate(8).bytes(), end.rank, later);
  });
  ExpectRefusal("disagree on the call", [&](const End& end) {
    Broadcast(*end.links[0], end.gpu.Allocate(8 + end.rank).bytes(), 0, later);
  });
}

TEST_F(NcclDouble, RefusesCallsInAnotherOrder) {
  ExpectRefusal("different orders", [&](const End& end) {
    Broadcast(*end.links[end.rank], end.gpu.Allocate(8).bytes(), 0, later);
  });
}

TEST_F(NcclDouble, RefusesHostMemory) {
  std::vector<std::byte> host(8);
  ExpectRefusal("host memory", [&](const End& end) { Broadcast(*end.links[0], host, 0, later); });
}

TEST_F(NcclDouble, RefusesUseBeforeInitEnds) {
  const auto ask_at_once = [&] {
    OpenDeviceOf(3);
    ncclUniqueId id{};
    ncclComm_t comm = nullptr;
    ncclConfig_t config = NCCL_CONFIG_INITIALIZER;
    config.blocking = 0;
    int rank = 0;
    api->get_unique_id(&id);
    api->init_rank(&comm, 1, id, 0, &config);
    _exit(api->user_rank(comm, &rank));
  };
  EXPECT_EXIT(ask_at_once(), testing::ExitedWithCode(ncclInvalidUsage), "while it was in progress");
}

// The product's waits, where no check beside NCCL gets there first.
using NcclLinks = NcclDouble;

TEST_F(NcclLinks, GiveUpOnAnInitThatAPeerNeverJoins) {
  const auto init_alone = [&] {
    const std::shared_ptr<device::Device> device = OpenDeviceOf(3);
    comms::NcclLink link(api, *device::AsGpu(*device));
    const auto init = [&] { link.Init(link.NewId(), Rank{0}, 2, {}, {}, Clock::now() + 20ms); };
    _exit(FailsWith(ErrorCode::kUnavailable, "deadline", init) ? 0 : 1);
  };
  EXPECT_EXIT(init_alone(), testing::ExitedWithCode(0), "");
}

TEST_F(NcclLinks, EndAWaitForAKilledPeerAtTheDeadlineOrWhenAborted) {
  ExpectRefusal("deadline", [&](const End& end) {
    if (end.rank == 1) _exit(1);
    Broadcast(*end.links[0], end.gpu.Allocate(8).bytes(), 1, Clock::now() + 20ms);
  });
  ExpectRefusal("aborted", [&](const End& end) {
    if (end.rank == 1) _exit(1);
    const device::Buffer data = end.gpu.Allocate(8);
    end.links[0]->Run(
        [&](ncclComm_t comm, cudaStream_t stream) {
          std::jthread([&] { end.links[0]->Abort(); }).join();
          return api->receive(data.bytes().data(), 8, ncclUint8, 1, comm, stream);
        },
        later);
  });
}

}  // namespace
}  // namespace edgewise::test
