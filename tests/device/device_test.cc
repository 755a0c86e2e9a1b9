#include <gtest/gtest.h>
#include <sched.h>

#include "device/choice.h"
#include "device/cores.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"

namespace edgewise::test {
namespace {

device::CudaSurvey NoDriver() { return {.lack = MissingDependency{"no driver", "get one"}}; }

device::CudaSurvey OldThenTwoNew() {
  return {.devices = {{{0}, 75, MissingDependency{"too old", "buy another"}}, {{1}}, {{2}}}};
}

TEST(Device, ThatCannotBeHadIsAnErrorAndNotAFallback) {
  for (const char* request : {"cuda", "cuda:1"})
    EXPECT_TRUE(Rejects("cannot be had: no driver; get one",
                        [&] { device::ChooseDevices(request, NoDriver); }));
  EXPECT_TRUE(
      Rejects("too old; buy another", [] { device::ChooseDevices("cuda:0", OldThenTwoNew); }));
  EXPECT_TRUE(Rejects("only 3 devices", [] { device::ChooseDevices("cuda:3", OldThenTwoNew); }));
  for (const char* nonsense : {"gpu", "cuda:", "cuda:x", "cuda:-1", "cuda:1x", "cpu:0"})
    EXPECT_TRUE(Rejects("must be auto, cpu", [&] { device::ChooseDevices(nonsense); }));
}

TEST(Device, ThatIsLeftOpenIsAnyUsableOneOrElseTheCpu) {
  for (const char* request : {"auto", "cuda"}) {
    const device::DeviceChoice choice = device::ChooseDevices(request, OldThenTwoNew);
    ASSERT_EQ(choice.devices.size(), 2);
    EXPECT_EQ(choice.devices.front().name(), "cuda:1");
  }
  const device::DeviceChoice without = device::ChooseDevices("auto", NoDriver);
  EXPECT_EQ(without.devices.at(0).name(), "cpu");
  EXPECT_EQ(without.reason, "no driver");
}

TEST(Cores, FollowTheAffinityMask) {
  cpu_set_t before;
  ASSERT_EQ(sched_getaffinity(0, sizeof(before), &before), 0);
  cpu_set_t one{};
  const int current = sched_getcpu();
  CPU_SET(current, &one);
  ASSERT_EQ(sched_setaffinity(0, sizeof(one), &one), 0);
  EXPECT_EQ(device::UsableCores(), 1);
  sched_setaffinity(0, sizeof(before), &before);
}

TEST(Cores, FollowAContainersQuota) {
  const Scratch cgroup;
  EXPECT_EQ(device::CoreQuota(cgroup.Path(".")), std::nullopt);
  std::filesystem::create_directory(cgroup.Path("cpu"));
  cgroup.Write("cpu/cpu.cfs_quota_us", "400000\n");
  cgroup.Write("cpu/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(device::CoreQuota(cgroup.Path(".")), 4);
  cgroup.Write("cpu.max", "max 100000\n");
  EXPECT_EQ(device::CoreQuota(cgroup.Path(".")), std::nullopt);
  cgroup.Write("cpu.max", "250000 100000\n");
  EXPECT_EQ(device::CoreQuota(cgroup.Path(".")), 3);
}

}  // namespace
}  // namespace edgewise::test
