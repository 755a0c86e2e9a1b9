// The order in which threads get a device to themselves.
#include <gmock/gmock.h>

#include <atomic>
#include <thread>

#include "device/cuda/gpu.h"
#include "device/subscript.h"
#include "tests/doubles/cuda/machine.h"
#include "tests/gpu/rig.h"
#include "tests/support/graphs.h"
#include "tests/support/scores.h"

namespace edgewise::test {
namespace {

class TurnsOnAGpu : public OnDevice {
 protected:
  device::Gpu& gpu() { return *device::AsGpu(*device); }
  std::uint32_t Waiting() { return std::atomic_ref(gpu().waiting()[0]).load(); }

  // Returns once it waits for the turn. In that, it notes its name.
  std::jthread Queue(int name) {
    const std::uint32_t ahead = Waiting();
    std::jthread thread([this, name] {
      const auto turn = gpu().TakeTurn();
      served.push_back(name);
    });
    while (Waiting() == ahead) std::this_thread::yield();
    return thread;
  }

  std::vector<int> served;
};

TEST_F(TurnsOnAGpu, GoToThoseWhoWaitBeforeAHolderWhoAsksAgain) {
  auto turn = gpu().TakeTurn();
  const std::array others = {Queue(1), Queue(2), Queue(3)};
  EXPECT_EQ(Waiting(), 3);
  turn.unlock();
  const auto again = gpu().TakeTurn();
  EXPECT_THAT(served, testing::ElementsAre(1, 2, 3));
  EXPECT_EQ(Waiting(), 0);
}

TEST_F(TurnsOnAGpu, NestWithoutLettingAnotherIn) {
  auto turn = gpu().TakeTurn();
  const std::jthread other = Queue(1);
  for (int i = 0; i < 100; ++i) {
    const auto inner = gpu().TakeTurn();
  }
  EXPECT_EQ(Waiting(), 1);
  EXPECT_THAT(served, testing::IsEmpty());
  turn.unlock();
}

TEST_F(TurnsOnAGpu, AreHeldThroughALaunch) {
  std::jthread other;
  doubles::SetBeforeEachLaunch([&] {
    if (!other.joinable()) other = Queue(1);
  });
  Scores("closeness", Grid(3), {}, *device);
  doubles::SetBeforeEachLaunch({});
  ASSERT_TRUE(other.joinable());
  other.join();
  EXPECT_THAT(served, testing::ElementsAre(1));
}

}  // namespace
}  // namespace edgewise::test
