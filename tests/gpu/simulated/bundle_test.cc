// The bundle of scripts/gpu-check, as far as a machine without a GPU can take it.
#include <gmock/gmock.h>

#include "tests/gpu/rig.h"

namespace edgewise::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Bundle : public testing::Test {
 protected:
  // It is made in one folder, and used in another.
  void Make(const std::string& program, const std::string& tests) {
    const Outcome made = Process({scratch.Path("made"), program, tests},
                                 {.environment = VariablesWith("PATH="),
                                  .program = SourceFolder() / "tests/gpu/bundle/make"})
                             .Wait();
    ASSERT_EQ(made.status, 0) << made.out << made.err;
    fs::rename(scratch.Path("made"), scratch.Path("moved"));
  }

  int Run(const Words& environment, bool sees_gpus, const Words& steps = {}) {
    const int status =
        Process(Words{scratch.Path("report")} + steps,
                {.environment = environment + VariablesWith("PATH=") + TheRig().launch.environment,
                 .program = scratch.Path("moved/run"),
                 .sees_gpus = sees_gpus})
            .Wait()
            .status;
    report = ReadFile(scratch.Path("report"));
    return status;
  }

  Scratch scratch;
  std::string report;
};

TEST_F(Bundle, BringsItsOwnLibrariesAndFailsWithoutADevice) {
  Make(ProgramPath("../tests/edgewise-bundled"), ProgramPath("../tests/gpu_tests"));
  const Outcome libraries = Edgewise({}, {.environment = {"LD_TRACE_LOADED_OBJECTS=1"},
                                          .program = scratch.Path("moved/bin/edgewise")});
  EXPECT_THAT(libraries.out,
              AllOf(HasSubstr("moved/bin/../lib/libgpr"), HasSubstr("moved/bin/../lib/libuct"),
                    Not(HasSubstr("nccl")), Not(HasSubstr("double"))));
  EXPECT_EQ(Run({}, /*sees_gpus=*/false), 1);
  EXPECT_THAT(report,
              AllOf(HasSubstr("FAILED"), HasSubstr("remedy: "), Not(HasSubstr("times as fast"))));
}

// With a few tests of each step, which is enough to try the steps.
TEST_F(Bundle, ReportsOnEachStep) {
  Make(TheRig().launch.program, ProgramPath("../tests/simulated_tests"));
  const Words few = {"GTEST_TOTAL_SHARDS=50", "GTEST_SHARD_INDEX=0", "EDGEWISE_CHECK_SCALE=4"};
  EXPECT_EQ(Run(few, /*sees_gpus=*/true), 0) << report;
  for (const char* part :
       {"test double at", "jobs on three ranks", "no context", "times as fast", "0 scores differ",
        "over NCCL", "the other algorithms", "recovery from"}) {
    EXPECT_THAT(report, HasSubstr(part));
  }
  EXPECT_THAT(report, Not(HasSubstr("GPU")));
  EXPECT_EQ(Run(few + Words{"SIMULATED_FAULT=kernels"}, /*sees_gpus=*/true, {"kernels"}), 1);
  EXPECT_THAT(report, testing::ContainsRegex("FAILED.* s  kernels"));
}

}  // namespace
}  // namespace edgewise::test
