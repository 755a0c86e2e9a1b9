// The bundle of scripts/gpu-check, as far as a machine without a GPU can take it.
#include <gmock/gmock.h>

#include <csignal>
#include <iterator>
#include <sstream>

#include "tests/gpu/rig.h"

namespace edgewise::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ContainsRegex;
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

  // One without libraries, whose programs are these scripts.
  void MakeOfScripts(const std::string& program, const std::string& tests) {
    fs::copy(SourceFolder() / "tests/gpu/bundle", scratch.Path("moved"));
    fs::create_directory(scratch.Path("moved/graphs"));
    WriteScript("moved/bin/edgewise", program);
    WriteScript("moved/bin/gpu_tests", tests);
  }

  void WriteScript(const std::string& name, const std::string& text) {
    fs::create_directories(fs::path(scratch.Path(name)).parent_path());
    fs::permissions(scratch.Write(name, "#!/bin/bash\n" + text), fs::perms::owner_all);
  }

  // Of two variables with one name, a shell takes the last.
  Launch LaunchOf(const Words& environment, bool sees_gpus = true) const {
    return {.environment = VariablesWith("PATH=") + TheRig().launch.environment +
                           Words{"EDGEWISE_CHECK_SCALE=4"} + environment,
            .program = scratch.Path("moved/run"),
            .sees_gpus = sees_gpus};
  }

  int Run(const Words& environment, const Words& steps = {}, bool sees_gpus = true) {
    const Outcome run =
        Process(Words{scratch.Path("report")} + steps, LaunchOf(environment, sees_gpus)).Wait();
    report = ReadFile(scratch.Path("report"));
    return run.status;
  }

  // Those in the file "pids". One that nobody has reaped yet has no command line.
  bool HaveAllEnded() const {
    std::istringstream pids(ReadFile(scratch.Path("pids")));
    return std::all_of(std::istream_iterator<std::string>(pids), {}, [](const std::string& pid) {
      return ReadFile("/proc/" + pid + "/cmdline").empty();
    });
  }

  Scratch scratch;
  std::string report;
  const std::string simulated = TheRig().launch.program + R"( "$@")";
  const std::string passes = "echo '[  PASSED  ] 1 test.'";
  // It ignores SIGTERM, and so does its child, which holds its output open.
  const std::string hangs =
      "trap '' TERM; sleep 600 & echo $$ $! >>" + scratch.Path("pids") + "; echo hanging; wait";
};

TEST_F(Bundle, BringsItsOwnLibrariesAndFailsWithoutADevice) {
  Make(ProgramPath("../tests/edgewise-bundled"), ProgramPath("../tests/gpu_tests"));
  const Outcome libraries = Edgewise({}, {.environment = {"LD_TRACE_LOADED_OBJECTS=1"},
                                          .program = scratch.Path("moved/bin/edgewise")});
  EXPECT_THAT(libraries.out,
              AllOf(HasSubstr("moved/bin/../lib/libgpr"), HasSubstr("moved/bin/../lib/libuct"),
                    Not(HasSubstr("nccl")), Not(HasSubstr("double"))));
  EXPECT_EQ(Run({}, {}, /*sees_gpus=*/false), 1);
  EXPECT_THAT(report, AllOf(HasSubstr("FAILED"), HasSubstr("remedy: "), Not(HasSubstr("kernels"))));

  // As in a copy of the tree that has brought nothing else along.
  fs::create_directory(scratch.Path("build"));
  fs::rename(scratch.Path("moved"), scratch.Path("gpu-check"));
  ASSERT_EQ(RunTool({"tar", "-C", scratch.Path(""), "-I", "gzip -1", "-cf",
                     scratch.Path("build/gpu-check.tar.gz"), "gpu-check"})
                .status,
            0);
  const Outcome carried =
      RunTool({SourceFolder() / "scripts/gpu-check", "--report", scratch.Path("another")},
              {.environment = {"EDGEWISE_BUILD=" + scratch.Path("build")}});
  EXPECT_EQ(carried.status, 1) << carried.err;
  EXPECT_THAT(ReadFile(scratch.Path("another")), HasSubstr("remedy: "));
}

// With a few tests of each step, which is enough to try the steps.
TEST_F(Bundle, ReportsOnEachStep) {
  Make(TheRig().launch.program, ProgramPath("../tests/simulated_tests"));
  scratch.Write("moved/graphs/own.txt", "1 2\n2 3\n3 1\n3 4\n");
  // NVIDIA's own tools would find no device to watch.
  WriteScript("tools/compute-sanitizer", R"(echo sanitized; exec "${@:5}")");
  WriteScript("tools/ncu", "echo profiled");
  const Words few = {"GTEST_TOTAL_SHARDS=50", "GTEST_SHARD_INDEX=0",
                     "PATH=" + scratch.Path("tools:/usr/bin:/bin")};
  EXPECT_EQ(Run(few), 0) << report;
  for (const char* part :
       {"cuda:0: test double at", "s  jobs: ", "s  nccl: ", "s  analytics: ", "s  recovery: ",
        "rmat-4.csv --samples 8: ", "of the 20 that", "mesh.csv --samples 8: ",
        "roads.csv --weighted --samples 8: ", "roads.csv --weighted --radius 200: ", "own.txt: ",
        " 0 of 4 scores differ", "sanitized", "profiled"}) {
    EXPECT_THAT(report, HasSubstr(part));
  }
  EXPECT_THAT(report, Not(HasSubstr("GPU")));
  EXPECT_EQ(Run(few + Words{"SIMULATED_FAULT=kernels"}, {"kernels"}), 1);
  EXPECT_THAT(report, ContainsRegex("FAILED +[0-9]+ s  kernels"));
}

TEST_F(Bundle, HasEverySuiteInSomeStep) {
  const std::string tests = ProgramPath("../tests/gpu_tests");
  MakeOfScripts(simulated, "unset EDGEWISE_BUNDLE; " + tests + R"( --gtest_list_tests "$@")");
  Run({}, {"kernels", "analytics", "jobs", "nccl", "recovery"});
  std::istringstream listed(Edgewise({"--gtest_list_tests"}, {.program = tests}).out);
  int suites = 0;
  for (std::string line; std::getline(listed, line);) {
    if (line.starts_with(' ') || line.starts_with("Running main")) continue;
    EXPECT_TRUE(Contains(report, '\n' + line + '\n')) << line << " is in no step";
    ++suites;
  }
  EXPECT_GT(suites, 0);
}

TEST_F(Bundle, StopsAStepThatHangsInTimeForTheNext) {
  MakeOfScripts("echo ok cuda:0; echo ok nccl",
                "if [[ $1 == *Kernels* ]]; then " + hangs + "; fi; " + passes);
  EXPECT_EQ(Run({"EDGEWISE_CHECK_SECONDS=5"}, {"kernels", "recovery"}), 1);
  EXPECT_THAT(report, AllOf(ContainsRegex("hanging\nSTOPPED +[0-9]+ s  kernels"),
                            ContainsRegex("passed +[0-9]+ s  recovery")));
  EXPECT_TRUE(Eventually([&] { return HaveAllEnded(); }));
}

TEST_F(Bundle, EndsThoughEverythingHangs) {
  MakeOfScripts(hangs, hangs);
  EXPECT_EQ(Run({"EDGEWISE_CHECK_SECONDS=2"}), 1);
  EXPECT_THAT(report, AllOf(ContainsRegex("Summary\nSTOPPED +[0-9]+ s  device"),
                            ContainsRegex("STOPPED +[0-9]+ s  profile")));
  EXPECT_TRUE(Eventually([&] { return HaveAllEnded(); }));
}

TEST_F(Bundle, WritesItsReportAsItGoesAndLeavesNothingWhenItIsEnded) {
  MakeOfScripts(simulated, hangs);
  Process run({scratch.Path("report")}, LaunchOf({}));
  ASSERT_TRUE(Eventually([&] { return Contains(ReadFile(scratch.Path("report")), "hanging"); }));
  run.Signal(SIGTERM);
  EXPECT_NE(run.Wait().status, 0);
  EXPECT_THAT(ReadFile(scratch.Path("report")), HasSubstr("Summary\npassed"));
  EXPECT_TRUE(Eventually([&] { return HaveAllEnded(); }));
}

TEST_F(Bundle, FindsNcclInTheWheelOfAnyPythonAndHasItWarn) {
  MakeOfScripts(simulated, "echo $NCCL_DEBUG from $EDGEWISE_NCCL_LIBRARY; " + passes);
  const fs::path library = scratch.Path("site/nvidia/nccl/lib/libnccl.so.2");
  fs::create_directories(library.parent_path());
  fs::copy_file(ProgramPath("../tests/doubles/libnccl_double.so"), library);
  WriteScript("first/python3", "exit 1");
  WriteScript("second/python3", "PYTHONPATH=" + scratch.Path("site") + R"( /usr/bin/python3 "$@")");
  const std::string path = scratch.Path("first:") + scratch.Path("second:/usr/bin:/bin");
  EXPECT_EQ(Run({"EDGEWISE_NCCL_LIBRARY=missing.so", "PATH=" + path}, {"nccl"}), 0) << report;
  EXPECT_THAT(report, HasSubstr("WARN from " + fs::canonical(library).string()));
}

TEST_F(Bundle, GivesNoFigureForARunThatMayHaveLeftItsDevice) {
  MakeOfScripts(simulated + " && if [[ $* == *'--device cuda'* ]]; then echo warning >&2; fi", "");
  EXPECT_EQ(Run({}, {"mesh"}), 1);
  EXPECT_THAT(report, AllOf(HasSubstr("not that of the device"), Not(HasSubstr("times as fast"))));
}

TEST_F(Bundle, FailsARaceWhoseScoresDiffer) {
  MakeOfScripts(simulated + R"( $([[ $* == *'--device cuda'* ]] && echo --seed 1))", "");
  EXPECT_EQ(Run({}, {"mesh"}), 1);
  EXPECT_THAT(report, ContainsRegex(" [1-9][0-9]* of [0-9]+ scores differ"));
}

}  // namespace
}  // namespace edgewise::test
