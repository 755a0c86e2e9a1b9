#include "device/device.h"

#include <gtest/gtest.h>
#include <sched.h>

#include "device/cores.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"

namespace edgewise::test {
namespace {

TEST(Device, ThatCannotBeHadIsAnErrorAndNotAFallback) {
  EXPECT_EQ(ChooseDevice("auto").name, "cpu");
  EXPECT_TRUE(Rejects("without CUDA", [] { ChooseDevice("cuda"); }));
  EXPECT_TRUE(Rejects("without CUDA", [] { ChooseDevice("cuda:1"); }));
  for (const char* nonsense : {"gpu", "cuda:", "cuda:x", "cpu:0"}) {
    EXPECT_TRUE(Rejects("must be auto, cpu", [&] { ChooseDevice(nonsense); }));
  }
}

TEST(Cores, FollowTheAffinityMask) {
  cpu_set_t before;
  ASSERT_EQ(sched_getaffinity(0, sizeof(before), &before), 0);
  cpu_set_t one{};
  const int current = sched_getcpu();
  CPU_SET(current, &one);
  ASSERT_EQ(sched_setaffinity(0, sizeof(one), &one), 0);
  EXPECT_EQ(UsableCores(), 1);
  sched_setaffinity(0, sizeof(before), &before);
}

TEST(Cores, FollowAContainersQuota) {
  const Scratch cgroup;
  EXPECT_EQ(CoreQuota(cgroup.Path(".")), std::nullopt);
  std::filesystem::create_directory(cgroup.Path("cpu"));
  cgroup.Write("cpu/cpu.cfs_quota_us", "400000\n");
  cgroup.Write("cpu/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(CoreQuota(cgroup.Path(".")), 4);
  cgroup.Write("cpu.max", "max 100000\n");
  EXPECT_EQ(CoreQuota(cgroup.Path(".")), std::nullopt);
  cgroup.Write("cpu.max", "250000 100000\n");
  EXPECT_EQ(CoreQuota(cgroup.Path(".")), 3);
}

}  // namespace
}  // namespace edgewise::test
