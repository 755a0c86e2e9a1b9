// `edgewise run` on a private cluster, as a user sees it.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <fstream>
#include <nlohmann/json.hpp>

#include "algorithms/lanes/instruction_sets.h"
#include "common/features.h"
#include "tests/support/graphs.h"
#include "tests/support/process.h"

namespace edgewise::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

constexpr const char* kPath = "a b\nb c\nc d\n";

Outcome RunOnInput(const std::string& algorithm, const std::string& input,
                   const Words& flags = {}) {
  return Edgewise(Words{"run", algorithm, "-"} + flags, {.input = input});
}

std::vector<std::string> ChildrenOf(pid_t pid) {
  std::vector<std::string> children;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    if (Contains(ReadFile(entry.path() / "status"), fmt::format("\nPPid:\t{}\n", pid)))
      children.push_back(entry.path().filename());
  }
  return children;
}

bool IsRunning(const std::string& pid) {
  const std::string status = ReadFile("/proc/" + pid + "/status");
  return !status.empty() && !Contains(status, "State:\tZ");
}

TEST(Run, GivesTheSameBytesOnEachInstructionSetThatCanBeChosen) {
  const std::string grid = AsText(Grid(30));
  const auto run_on = [&](const std::string& name, const Words& words) {
    return Edgewise(words, {.input = grid, .environment = {"EDGEWISE_INSTRUCTION_SET=" + name}});
  };
  const Words job = {"run", "edge-betweenness", "-"};
  const std::string usual = Edgewise(job, {.input = grid}).out;
  const Words names = algorithms::UsableInstructionSets().names;
  for (const std::string& name : names) {
    EXPECT_EQ(run_on(name, job).out, usual) << name;
    EXPECT_THAT(run_on(name, {"doctor"}).out, HasSubstr(name));
    EXPECT_EQ(Contains(run_on(name, {"doctor"}).out, names.front() + ','), name == names.front());
  }
  EXPECT_THAT(run_on("MMX", job).err, HasSubstr("this processor has " + names.front()));
}

TEST(Run, PrintsResultsAloneOnStandardOutput) {
  const Outcome run = RunOnInput("edge-betweenness", kPath);
  EXPECT_EQ(run.out, "source,target,edge_betweenness\na,b,3\nb,c,4\nc,d,3\n");
  EXPECT_THAT(run.err, HasSubstr("read 4 vertices and 3 edges"));
  EXPECT_EQ(RunOnInput("edge-betweenness", kPath, {"--quiet"}).err, "");
  EXPECT_THAT(RunOnInput("betweenness", "source,target\n", {"--quiet"}).err,
              StartsWith("warning: "));
}

TEST(Run, PassesOnEachOption) {
  const Scratch scratch;
  const auto vertices = [](const Words& flags) {
    return RunOnInput("betweenness", kPath, flags).out;
  };
  EXPECT_EQ(vertices({}), "vertex,betweenness\na,0\nb,2\nc,2\nd,0\n");
  EXPECT_EQ(vertices({"--endpoints", "--top", "3"}), "vertex,betweenness\nb,5\nc,5\na,3\n");
  EXPECT_EQ(vertices({"--normalized", "--vertices", scratch.Write("v", "z\n")}),
            "vertex,betweenness\nz,0\na,0\nb,0.3333333333333333\nc,0.3333333333333333\nd,0\n");
  EXPECT_EQ(vertices({"--sources", scratch.Write("s", "a\n")}),
            "vertex,betweenness\na,0\nb,1\nc,0.5\nd,0\n");
  EXPECT_EQ(vertices({"--samples", "4", "--seed", "9", "--batch-width", "2"}), vertices({}));
  EXPECT_NE(vertices({"--samples", "1", "--seed", "0"}),
            vertices({"--samples", "1", "--seed", "3"}));
  EXPECT_EQ(RunOnInput("betweenness", "").out, "vertex,betweenness\n");
}

TEST(Run, WritesTheFormatThatTheNameAsksFor) {
  const Scratch scratch;
  for (const char* name : {"r.csv", "r.TSV", "r.jsonl"}) {
    EXPECT_EQ(RunOnInput("edge-betweenness", "007,\"x,\"\"y\"\n", {"-o", scratch.Path(name)}).out,
              "");
  }
  EXPECT_EQ(ReadFile(scratch.Path("r.csv")), "source,target,edge_betweenness\n007,\"x,\"\"y\",1\n");
  EXPECT_EQ(ReadFile(scratch.Path("r.TSV")),
            "source\ttarget\tedge_betweenness\n007\t\"x,\"\"y\"\t1\n");
  EXPECT_EQ(ReadFile(scratch.Path("r.jsonl")),
            R"({"source":"007","target":"x,\"y","edge_betweenness":1})"
            "\n");
}

TEST(Run, AddsToStandardOutputInsteadOfReplacingItsFile) {
  const std::string out =
      RunOnInput("betweenness", kPath, {"--report", "-", "-o", "/dev/stdout"}).out;
  EXPECT_THAT(out, StartsWith("{"));
  EXPECT_THAT(out, HasSubstr("}\nvertex,betweenness\n"));
}

TEST(Run, RefusesBadUsageWithStatus2AndLeavesNoOutput) {
  const Scratch scratch;
  const std::string graph = scratch.Write("g.txt", "a b 1\nb c 1e-30\na c 5\n");
  const std::string old = scratch.Write("old.csv", "precious");
  const std::string sources = scratch.Write("s.txt", "a\n\nq\n");
  const std::vector<std::pair<Words, std::string>> mistakes = {
      {{scratch.Path("missing")}, "missing: No such file"},
      {{scratch.Path(".")}, "would overwrite the input"},
      {{}, "either by FILE or by --graph"},
      {{graph, "--frobnicate"}, "--frobnicate"},
      {{graph, "--endpoints"}, "edge-betweenness has no option '--endpoints'"},
      {{graph, "--samples", "0"}, "--samples must be at least 1"},
      {{graph, "--samples", "ten"}, "--samples takes a whole number"},
      {{graph, "--samples", "1", "--samples", "2"}, "--samples"},
      {{graph, "--sources", sources, "--normalized"}, "exclude each other"},
      {{graph, "--sources", sources}, "s.txt: line 3: the graph has no vertex 'q'"},
      {{graph, "--weighted"}, "g.txt: line 2: the edge from 'b' to 'c' is so light"},
      {{graph, "--tie-tolerance", "0.1"}, "--tie-tolerance does nothing here"},
      {{graph, "--repeats", "sum"}, "--repeats merges weights, and the graph has none"},
      {{graph, "--weighted", "--repeats", "mean"}, "--repeats takes max or min or sum"},
      {{graph, "--weighted", "--repeats", "sum", "--multigraph"}, "does nothing with --multigraph"},
      {{graph, "--decimal-mark", "comma"}, "--decimal-mark is for weights"},
      {{graph, "--zero-edges"}, "--zero-edges has no effect"},
      {{graph, "--directed", "--undirected"}, "exclude each other"},
      {{graph, "--directed=no"}, "directed"},
      {{graph, "--delimiter", "::"}, "--delimiter takes one"},
      {{graph, "--workers", "0"}, "--workers must be at least 1"},
      {{graph, "--threads", "-1"}, "--threads must be at least 1"},
      {{graph, "--memory-limit", "8 apples"}, "--memory-limit takes a size"},
      {{graph, "--memory-limit", "-1G"}, "--memory-limit takes a size"},
      {{graph, "--coordinator", "127.0.0.1:1", "--reconnect-timeout", "soon"}, "takes a time"},
      {{graph, "--top", "0"}, "--top must be at least 1"},
      {{graph, "--device", "cuda"},
       kWithCuda ? "--device cuda cannot be had" : "build without CUDA"},
      {{graph, "--config", sources}, "s.txt: line 1: this is not TOML"},
      {{graph, "--log-level", "loud"}, "not a log level"},
      {{graph, "--coordinator", "nonsense"}, "HOST:PORT"},
      {{graph, "--report", scratch.Path("no/such/folder")}, "cannot write"},
      {{graph, "--report", old}, "name the same file"},
      {{"--graph", "g"}, "needs a cluster"},
      {{"-", "--sources", "-"}, "only once"},
      {{old}, "would overwrite the input"},
  };
  for (const auto& [words, message] : mistakes) {
    const Outcome run = Edgewise(Words{"run", "edge-betweenness", "-o", old} + words);
    EXPECT_EQ(run.status, 2) << message;
    EXPECT_THAT(run.err, HasSubstr(message));
    EXPECT_EQ(run.out, "");
  }
  EXPECT_EQ(ReadFile(old), "precious");
  EXPECT_THAT(scratch.Names(), ElementsAre("g.txt", "old.csv", "s.txt"));
}

TEST(Run, GivesTheSameBytesOnAnyWorkersAndAllOfThemWork) {
  graph::EdgeList weighted = Grid(24);
  std::mt19937 random(1);
  auto& weights = weighted.weights.emplace<graph::ExactWeights>().values;
  while (weights.size() < weighted.edges.size())
    weights.push_back(static_cast<std::int64_t>(1 + random() % 3));
  const std::string input = AsText(weighted);

  const Scratch scratch;
  for (const Words& job :
       {Words{"edge-betweenness"}, Words{"betweenness", "--weighted", "--samples", "100"}}) {
    const auto run = [&](const Words& flags) {
      return Edgewise(Words{"run"} + job + Words{"-"} + flags, {.input = input});
    };
    const Outcome alone = run({"--threads", "1"});
    ASSERT_EQ(alone.status, 0) << alone.err;
    for (const int workers : {1, 2, 3, 5}) {
      const Outcome shared = run({"--workers", std::to_string(workers), "--threads", "3",
                                  "--report", scratch.Path("report")});
      EXPECT_TRUE(shared.out == alone.out) << workers << " workers: " << shared.err;
      const auto report = nlohmann::json::parse(ReadFile(scratch.Path("report")));
      EXPECT_EQ(report["state"], "done");
      EXPECT_EQ(report["progress"], 1);
      EXPECT_EQ(report["root"], "local-0");
      ASSERT_EQ(report["workers"].size(), workers);
      int tasks = 0;
      for (const auto& worker : report["workers"]) {
        EXPECT_GT(worker["tasks"], 0);
        tasks += worker["tasks"].get<int>();
      }
      EXPECT_EQ(report["tasks"], tasks);
    }
  }
}

TEST(Run, ExplainsWithoutRunning) {
  EXPECT_THAT(RunOnInput("betweenness", kPath, {"--explain", "--workers", "2"}).out,
              HasSubstr("gather partition 2 from rank 1"));
  EXPECT_THAT(RunOnInput("betweenness", kPath, {"--explain=dot"}).out, StartsWith("digraph"));
  EXPECT_EQ(RunOnInput("betweenness", kPath, {"--explain=svg"}).status, 2);
}

TEST(Run, FailsWhenTheOnlyWorkerLeftWasSetAside) {
  const Scratch scratch;
  const std::string pipe = scratch.Path("grid.txt");
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  Process run({"run", "edge-betweenness", pipe, "--workers", "2", "--log-level", "info"});
  ASSERT_TRUE(Eventually([&] { return Contains(run.ErrorsSoFar(), "rank=1 is"); }));
  const std::vector<std::string> workers = ChildrenOf(run.pid());
  ASSERT_EQ(workers.size(), 2);
  const std::string status = ReadFile("/proc/" + workers[0] + "/status");
  const rlim_t used = std::stoull(status.substr(status.find("VmData:") + 7)) << 10U;
  const rlimit little{used + (20U << 20U), RLIM_INFINITY};
  ASSERT_EQ(prlimit(std::stoi(workers[0]), RLIMIT_DATA, &little, nullptr), 0);
  std::ofstream(pipe) << AsText(Grid(600));

  ASSERT_TRUE(Eventually([&] { return Contains(run.ErrorsSoFar(), "set aside, until"); }));
  kill(std::stoi(workers[1]), SIGKILL);
  ASSERT_TRUE(Eventually([&] { return run.HasEnded(); }));
  const Outcome outcome = run.Wait();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("the others lack the memory for this job"));
}

class LongRun : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(Eventually([&] { return Contains(run.ErrorsSoFar(), " started"); }));
    workers = ChildrenOf(run.pid());
    ASSERT_EQ(workers.size(), 2);
  }

  void TearDown() override {
    EXPECT_THAT(scratch.Names(), IsEmpty());
    for (const std::string& pid : workers) EXPECT_TRUE(Eventually([&] { return !IsRunning(pid); }));
    EXPECT_THAT(run.ErrorsSoFar(), Not(HasSubstr("edgewise: no answer")));
  }

  Scratch scratch;
  Process run{{"run", "betweenness", "-", "--workers", "2", "--log-level", "info", "-o",
               scratch.Path("r.csv")},
              {.input = AsText(Grid(400)), .environment = {"TMPDIR=" + scratch.Path("")}}};
  std::vector<std::string> workers;
};

TEST_F(LongRun, EndsWith130OnCtrlCAndLeavesNothing) {
  run.Signal(SIGINT);
  const Outcome outcome = run.Wait();
  EXPECT_EQ(outcome.status, 130);
  EXPECT_THAT(outcome.err, HasSubstr("cancelled"));
}

TEST_F(LongRun, LeavesNothingEvenWhenKilled) {
  run.Signal(SIGKILL);
  EXPECT_EQ(run.Wait().status, 128 + SIGKILL);
}

TEST_F(LongRun, EndsWhenItsTerminalHangsUp) {
  run.Signal(SIGHUP);
  EXPECT_EQ(run.Wait().status, 128 + SIGHUP);
}

TEST_F(LongRun, GoesOnWhenAWorkerDiesAndFailsWith1WhenTheLastDoes) {
  kill(std::stoi(workers[0]), SIGKILL);
  ASSERT_TRUE(Eventually([&] { return Contains(run.ErrorsSoFar(), "epoch=2 started"); }));
  kill(std::stoi(workers[1]), SIGKILL);
  const Outcome outcome = run.Wait();
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("all workers of the local cluster were lost"));
}

TEST(Program, HelpsAndRefusesWhatItDoesNotKnow) {
  EXPECT_THAT(Edgewise({"--help"}).out, HasSubstr("coordinator"));
  EXPECT_THAT(Edgewise({"run", "--help"}).out, HasSubstr("--tie-tolerance X"));
  EXPECT_THAT(Edgewise({"--version"}).out, StartsWith("edgewise 0."));
  EXPECT_THAT(Edgewise({"algorithms"}).out, HasSubstr("Columns: source, target, edge_betweenness"));
  for (const Words& words : std::vector<Words>{{},
                                               {"fly"},
                                               {"run"},
                                               {"run", "pagerink", "-"},
                                               {"status"},
                                               {"coordinator", "--listen", "0.0.0.0:0"}}) {
    EXPECT_EQ(Edgewise(words).status, 2) << testing::PrintToString(words);
  }
}

TEST(Readme, ShowsWhatItsExamplePrints) {
  const std::string harbour = SourceFolder() / "examples/harbour.csv";
  const Outcome run = Edgewise({"run", "edge-betweenness", harbour, "--weighted", "--top", "5"});
  ASSERT_EQ(ParseCsv(run.out).size(), 6);
  EXPECT_THAT(ReadFile(SourceFolder() / "README.md"), HasSubstr(run.out));
  EXPECT_THAT(Edgewise({harbour}, {.program = ProgramPath("edgewise-example")}).out,
              StartsWith("Market - North Bridge: 0.435897\n"));
}

}  // namespace
}  // namespace edgewise::test
