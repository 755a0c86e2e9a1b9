#include <gtest/gtest.h>
#include <sched.h>

#include "common/cores.h"
#include "device/choice.h"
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

TEST(Device, ThatALocalRunLeavesOpenIsTheCpuWithoutALookAtCuda) {
  const auto survey = [] {
    ADD_FAILURE() << "CUDA was started";
    return OldThenTwoNew();
  };
  EXPECT_FALSE(device::ChooseDevices(device::LocalRequest("auto"), survey).is_cuda());
  EXPECT_TRUE(device::ChooseDevices(device::LocalRequest("cuda"), OldThenTwoNew).is_cuda());
  EXPECT_EQ(device::WhyLocalAutoTakesCpu(device::ChooseDevices("auto", NoDriver)), "no driver");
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

// A folder that stands for /proc/self, and for the mounts that it lists.
class Cgroups : public testing::Test {
 protected:
  void Set(const std::string& file, const std::string& text) const {
    std::filesystem::create_directories(std::filesystem::path(root.Path(file)).parent_path());
    root.Write(file, text + '\n');
  }
  std::string Mount(const std::string& branch, const std::string& at,
                    const std::string& kind) const {
    return "30 20 0:26 " + branch + ' ' + root.Path(at) + " rw shared:4 - " + kind + '\n';
  }
  Folders Found() const { return CgroupsOf(root.Path("")); }

  Scratch root;
};

TEST_F(Cgroups, OfASlurmStepHaveTheLeastLimitsOnTheWayUp) {
  Set("cgroup", "0::/slurm/job_7/step_0/task_1");
  Set("mountinfo", Mount("/", "with\\040blank", "cgroup2 cgroup2 rw"));
  Set("with blank/slurm/job_7/step_0/task_1/memory.max", "max");
  Set("with blank/slurm/job_7/step_0/task_1/cpu.max", "max 100000");
  EXPECT_EQ(CoreQuota(Found()), std::nullopt);

  Set("with blank/slurm/job_7/step_0/memory.max", "3000");
  Set("with blank/slurm/job_7/memory.max", "5000");
  Set("with blank/slurm/job_8/memory.max", "1000");
  Set("with blank/slurm/job_7/step_0/cpu.max", "800000 100000");
  Set("with blank/slurm/cpu.max", "250000 100000");
  EXPECT_EQ(UsableMemory(Found()), 3000);
  EXPECT_EQ(CoreQuota(Found()), 3);
}

TEST_F(Cgroups, OfVersionOneAreFoundBelowTheBranchThatAContainerMounts) {
  Set("cgroup", "4:memory:/docker/abc/unit\n2:cpu,cpuacct:/docker/abc");
  Set("mountinfo", Mount("/docker/abc", "memory", "cgroup cgroup rw,memory") +
                       Mount("/docker/abc", "cpu", "cgroup cgroup rw,cpu,cpuacct"));
  Set("memory/memory.limit_in_bytes", "9000");
  Set("memory/unit/memory.limit_in_bytes", "2000");
  Set("cpu/cpu.cfs_quota_us", "400000");
  Set("cpu/cpu.cfs_period_us", "100000");
  EXPECT_EQ(UsableMemory(Found()), 2000);
  EXPECT_EQ(CoreQuota(Found()), 4);
}

}  // namespace
}  // namespace edgewise::test
