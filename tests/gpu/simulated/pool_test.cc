// When the memory of a device is reused, and when it is given back.
#include <gtest/gtest.h>

#include <thread>

#include "algorithms/partitioned/round_loop.h"
#include "comms/local/lone_communicator.h"
#include "device/cuda/gpu.h"
#include "tests/doubles/cuda/machine.h"
#include "tests/gpu/rig.h"
#include "tests/support/errors.h"
#include "tests/support/graphs.h"
#include "tests/support/ranks.h"

namespace edgewise::test {
namespace {

class Pool : public OnDevice {
 protected:
  static constexpr std::size_t kMuch = 100'000;

  ~Pool() override {
    EXPECT_EQ(doubles::MemoryInUse(), 0);
    doubles::SetMemorySize(usual_size_);
  }

  device::Gpu& gpu() { return *device::AsGpu(*device); }

 private:
  const std::size_t usual_size_ = doubles::MemorySize();
};

// Each round is a stretch of its own, as on a large graph.
TEST_F(Pool, SparesLaterRoundsAllAllocationsAndEndsWithTheProgram) {
  const graph::EdgeList graph = Grid(20);
  const std::unique_ptr<comms::Communicator> nobody = comms::NewLoneCommunicator(*device);
  const algorithms::Peers peers(*device, *nobody, *nobody);
  algorithms::RoundLoop loop(peers, 1);
  const std::unique_ptr<algorithms::ShardBuilder> builder = loop.StartShard(graph);
  loop.RunStretch(*builder, Duration::max(), {});
  const algorithms::Shard shard = builder->TakeShard();
  const std::size_t of_the_shard = doubles::MemoryInUse();

  for (const char* const algorithm : {"pagerank", "eigenvector"}) {
    std::unique_ptr<algorithms::Program> program =
        loop.Start(algorithm, shard, InputFor(graph, {}));
    const auto run = [&](int rounds) {
      for (int i = 0; i < rounds; ++i) ASSERT_LT(loop.RunStretch(*program, {}, {}), 1);
    };
    run(10);
    const std::size_t early = doubles::AllocationCount();
    run(10);
    EXPECT_EQ(doubles::AllocationCount(), early) << algorithm;
    program.reset();
    EXPECT_EQ(doubles::MemoryInUse(), of_the_shard) << algorithm;
  }
}

TEST_F(Pool, KeepsNothingWithoutALease) {
  gpu().Allocate(kMuch);
  EXPECT_EQ(doubles::MemoryInUse(), 0);
}

TEST_F(Pool, ReusesABlockForARequestOfAboutItsSizeFromAnyThread) {
  const auto lease = gpu().LeasePool();
  const std::size_t before = doubles::AllocationCount();
  std::jthread([last_use = gpu().Allocate(kMuch)]() mutable { last_use = {}; }).join();
  EXPECT_EQ(gpu().Allocate(kMuch - 1000).size(), kMuch - 1000);
  EXPECT_EQ(doubles::AllocationCount(), before + 1);
  gpu().Allocate(kMuch / 2);
  EXPECT_EQ(doubles::AllocationCount(), before + 2);
}

TEST_F(Pool, DoesNotPileUpBlocksUnderGrowingRequests) {
  const auto lease = gpu().LeasePool();
  for (std::size_t size = kMuch / 2; size <= kMuch; size += 1000) gpu().Allocate(size);
  EXPECT_LE(doubles::MemoryInUse(), 2 * kMuch);
}

TEST_F(Pool, FreesWhatIsIdleBeforeItFails) {
  doubles::SetMemorySize(3 * kMuch);
  const auto lease = gpu().LeasePool();
  gpu().Allocate(2 * kMuch);
  EXPECT_EQ(gpu().free_bytes(), 3 * kMuch);
  const device::Buffer all = gpu().Allocate(3 * kMuch);
  EXPECT_EQ(gpu().free_bytes(), 0);
  EXPECT_TRUE(
      FailsWith(ErrorCode::kResourceExhausted, "out of memory", [&] { gpu().Allocate(1); }));
}

TEST_F(Pool, StaysWithinTheLimit) {
  device = device::OpenDevice(device->info(), 3 * kMuch);
  const auto lease = gpu().LeasePool();
  gpu().Allocate(2 * kMuch);
  EXPECT_EQ(gpu().free_bytes(), 3 * kMuch);
  const device::Buffer most = gpu().Allocate(5 * kMuch / 2);
  EXPECT_EQ(doubles::MemoryInUse(), most.size());
  EXPECT_EQ(gpu().free_bytes(), kMuch / 2);
}

}  // namespace
}  // namespace edgewise::test
