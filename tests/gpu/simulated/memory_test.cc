// How batches are spread over a device whose size the test sets.
#include <gmock/gmock.h>

#include <atomic>
#include <thread>

#include "algorithms/registry.h"
#include "algorithms/run_alone.h"
#include "device/cuda/gpu.h"
#include "device/subscript.h"
#include "tests/doubles/cuda/machine.h"
#include "tests/gpu/rig.h"
#include "tests/support/errors.h"
#include "tests/support/graphs.h"
#include "tests/support/scores.h"

namespace edgewise::test {
namespace {

using testing::FieldsAre;

class Memory : public OnDevice {
 protected:
  ~Memory() override {
    EXPECT_EQ(doubles::MemoryInUse(), 0);
    doubles::SetMemorySize(usual_size_);
  }

  // A batch of 32 needs about 130 KiB.
  std::vector<double> RunWith(std::size_t kibibytes, std::int64_t width = 32) {
    doubles::SetMemorySize(kibibytes << 10U);
    doubles::TakeLaunches();
    return Scores("edge-betweenness", Grid(12),
                  {{{"batch-width", width}, {"samples", std::int64_t{96}}}}, *device);
  }

 private:
  const std::size_t usual_size_ = doubles::MemorySize();
};

TEST_F(Memory, SetsHowManyBatchesRunAtOnceAndChangesNoBit) {
  const std::vector<double> ample = RunWith(10'000);
  EXPECT_THAT(doubles::TakeLaunches(), testing::ElementsAre(FieldsAre(3, 1)));
  EXPECT_EQ(RunWith(800), ample);
  // With room for two teams in half of it, three batches are done sooner by one that is larger.
  EXPECT_THAT(doubles::TakeLaunches(), testing::ElementsAre(FieldsAre(1, 2)));
  EXPECT_EQ(RunWith(200), ample);
  EXPECT_THAT(doubles::TakeLaunches(), testing::ElementsAre(FieldsAre(1, 3)));
}

TEST_F(Memory, TooSmallForOneBatchIsAnErrorThatSuggestsANarrowerOne) {
  EXPECT_TRUE(
      FailsWith(ErrorCode::kResourceExhausted, "lower --batch-width", [&] { RunWith(120); }));
  EXPECT_TRUE(AreNear(RunWith(120, 8), RunWith(10'000)));
  EXPECT_TRUE(
      FailsWith(ErrorCode::kResourceExhausted, "on cuda:3: out of memory", [&] { RunWith(4); }));
}

TEST_F(Memory, ThatOneJobKeepsGoesToAnotherThatLacksRoom) {
  const algorithms::Settings settings{
      {{"batch-width", std::int64_t{32}}, {"samples", std::int64_t{96}}}};
  const std::vector<double> right = RunWith(260);  // Room for one team, and not for two.
  const auto query = algorithms::AskAlone(algorithms::FindAlgorithm("edge-betweenness"), Grid(12),
                                          settings, *device);
  const auto runner = query->NewRunner();
  algorithms::FixedSums sums(query->sum_count());
  runner->Run({{{0, 3}}}, sums, {});
  EXPECT_EQ(RunWith(260), right);
  runner->Run({{{1, 3}}}, sums, {});
  EXPECT_NO_THROW(device->Allocate(180 << 10));
  runner->RunAndFlush({{{2, 3}}}, sums);
  EXPECT_EQ(NumbersOf(query->Finish(sums).front()), right);
}

class Runner : public OnDevice {
 protected:
  ~Runner() override { doubles::SetBeforeEachLaunch({}); }

  std::unique_ptr<algorithms::Query> Ask(const graph::EdgeList& graph) {
    return algorithms::AskAlone(algorithms::FindAlgorithm("edge-betweenness"), graph,
                                {{{"batch-width", std::int64_t{2}}, {"samples", std::int64_t{18}}}},
                                *device);
  }
};

TEST_F(Runner, KeepsItsMemoryAndItsSumsOnTheDeviceBetweenTasks) {
  const auto query = Ask(Grid(8));
  const std::size_t of_query = doubles::MemoryInUse();
  auto runner = query->NewRunner();
  algorithms::FixedSums sums(query->sum_count());
  runner->Run({{{0, 3}}}, sums, {});
  const std::size_t held = doubles::MemoryInUse();
  const std::size_t allocations = doubles::AllocationCount();
  runner->Run({{{1, 3}}}, sums, {});
  EXPECT_GT(held, of_query);
  EXPECT_EQ(doubles::MemoryInUse(), held);
  EXPECT_LE(doubles::AllocationCount() - allocations, 4);  // Of the launch itself.
  EXPECT_THAT(sums.values(), testing::Each(0));

  runner->Flush(sums);
  runner->RunAndFlush({{{2, 3}}}, sums);
  algorithms::FixedSums at_once(query->sum_count());
  query->NewRunner()->RunAndFlush({{algorithms::TaskShare()}}, at_once);
  EXPECT_TRUE(std::ranges::equal(sums.values(), at_once.values()));
  runner.reset();
  EXPECT_EQ(doubles::MemoryInUse(), of_query);
}

// Its few levels are wide enough for all blocks.
TEST_F(Runner, TakesMemoryForJustOneTeamInASmallWorld) {
  graph::EdgeList wheel = ChainOfBundles(199, 1, false);
  for (VertexId v = 2; v < wheel.vertex_count; ++v) wheel.edges.push_back({0, v});
  const auto query = Ask(wheel);
  const auto held_after = [&](algorithms::TaskShare task) {
    const auto runner = query->NewRunner();
    algorithms::FixedSums sums(query->sum_count());
    runner->Run({&task, 1}, sums, {});
    return doubles::MemoryInUse();
  };
  EXPECT_EQ(held_after({0, 3}), held_after({0, 9}));
}

TEST_F(Runner, LetsATransferInAfterOneBatchOfEachTeam) {
  const auto query = Ask(Grid(8));
  algorithms::FixedSums undisturbed(query->sum_count());
  doubles::TakeLaunches();
  query->NewRunner()->RunAndFlush({{algorithms::TaskShare()}}, undisturbed);
  ASSERT_THAT(doubles::TakeLaunches(), testing::ElementsAre(FieldsAre(3, 1)));

  device::Gpu& gpu = *device::AsGpu(*device);
  std::jthread transfer;
  std::size_t launches_before_it = 0;
  doubles::SetBeforeEachLaunch([&] {
    if (transfer.joinable()) return;
    transfer = std::jthread([&] {
      const auto turn = gpu.TakeTurn();
      launches_before_it = doubles::TakeLaunches().size();
    });
    while (std::atomic_ref(gpu.waiting()[0]).load() == 0) std::this_thread::yield();
  });
  algorithms::FixedSums sums(query->sum_count());
  query->NewRunner()->RunAndFlush({{algorithms::TaskShare()}}, sums);
  transfer.join();
  EXPECT_EQ(launches_before_it, 1);
  EXPECT_EQ(doubles::TakeLaunches().size(), 1);  // For the other six batches.
  EXPECT_TRUE(std::ranges::equal(sums.values(), undisturbed.values()));
}

}  // namespace
}  // namespace edgewise::test
