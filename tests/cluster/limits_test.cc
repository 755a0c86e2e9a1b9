// Memory and disk stay within their bounds, and running out of one takes nothing else down.
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>
#include <filesystem>

#include "common/machine.h"
#include "tests/cluster/harness/process_cluster.h"
#include "tests/support/graphs.h"

namespace edgewise::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

constexpr std::uint64_t kMebibyte = 1 << 20;

// Layers of two vertices. Its path counts outgrow a double, and its sources lie far apart, so it
// takes more than is estimated.
std::string Chain(int layers) {
  std::string text;
  for (int v = 0; v < 2 * layers - 2; ++v)
    text += fmt::format("{0} {1}\n{0} {2}\n", v, v / 2 * 2 + 2, v / 2 * 2 + 3);
  return text;
}

// It stops itself as it logs the `end` of its job, so that its peak can be read.
Outcome RunWithin(std::uint64_t limit, const Words& run, const std::string& graph,
                  const std::string& end) {
  Process process(run + Words{"--memory-limit", std::to_string(limit), "--log-level", "info"},
                  {graph, Tripwire(end)});
  EXPECT_TRUE(process.Stops());
  EXPECT_LE(process.BytesOf("VmHWM"), limit);
  process.Signal(SIGCONT);
  return process.Wait();
}

TEST(MemoryLimit, CountsTheGraphThatALocalRunHasRead) {
  const std::string graph = Edgewise({"generate", "rmat", "--scale", "19"}).out;
  EXPECT_THAT(RunWithin(340 * kMebibyte, {"run", "components", "-"}, graph, " failed: ").err,
              HasSubstr("needs at least"));
}

TEST(MemoryLimit, IsABoundOnTheWholeProcess) {
  const Words run = {"run", "edge-betweenness", "-", "--samples", "64", "--batch-width",
                     "32",  "--threads",        "2", "--no-state"};
  const std::string chain = Chain(100'000);

  const Outcome refused = RunWithin(280 * kMebibyte, run, chain, " failed: ");
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(
      refused.err,
      ContainsRegex("edgewise: .*needs at least [0-9.]+ MiB, and its --memory-limit is 280.0 MiB"));

  // That is room for two threads as estimated, but not for one at its peak beside another.
  const Outcome narrowed = RunWithin(512 * kMebibyte, run, chain, " done");
  EXPECT_THAT(narrowed.err, HasSubstr("goes on with 1 thread"));
  EXPECT_TRUE(narrowed.out == Edgewise(run, {chain}).out);
}

TEST(MemoryLimit, OfTheShellEndsARunWithAReasonWhereverItIsMet) {
  const std::string graph = AsText(Grid(200));
  int refusals = 0;
  for (const char* const workers : {"1", "2"}) {
    for (int mebibytes = 50; mebibytes < 150; mebibytes += 9) {
      const Outcome run = RunTool(
          {"prlimit", fmt::format("--as={}", mebibytes * kMebibyte), ProgramPath(), "run",
           "edge-betweenness", "-", "--samples", "256", "--workers", workers, "--threads", "2"},
          {graph});
      if (run.status == 0) continue;
      ++refusals;
      EXPECT_EQ(run.status, 1) << mebibytes << ' ' << run.err;
      EXPECT_THAT(run.err, ContainsRegex("edgewise: .*memory.*under ulimit -v")) << mebibytes;
    }
  }
  EXPECT_GT(refusals, 0);
}

TEST(MemoryLimit, ThatOneWorkerMeetsSetsItAsideUntilTheJobHasEnded) {
  ProcessCluster cluster;
  for (const char* const name : {"a", "b"}) cluster.AddWorker(name);
  ASSERT_TRUE(cluster.IsReadyWith(2));
  const rlimit little{cluster.worker("b").BytesOf("VmData") + 20 * kMebibyte, RLIM_INFINITY};
  ASSERT_EQ(prlimit(cluster.worker("b").pid(), RLIMIT_DATA, &little, nullptr), 0);

  const Words run = {"run", "edge-betweenness", "-", "--samples", "16"};
  const std::string graph = AsText(Grid(600));
  EXPECT_TRUE(cluster.Run(run, graph).out == Edgewise(run, {graph}).out);
  EXPECT_TRUE(cluster.Logs("goes on without that worker"));
  EXPECT_TRUE(cluster.IsReadyWith(2));
}

TEST(Coordinator, HoldsNeitherGraphsNorResultsAndStoresEqualUploadsOnce) {
  ProcessCluster cluster;
  cluster.AddWorker("w");
  const Scratch scratch;
  const Graph graph = ReadGraph({scratch.Write("grid.txt", AsText(Grid(1000)))}).graph;
  std::string job;
  for (const char* const source : {"v0", "v1", "v2", "v3"}) {
    const Client client = cluster.client();
    job = client.SubmitJob(AlgorithmJob("edge-betweenness", client.UploadGraph(graph).name,
                                        {{"sources", VertexList{{source}}}}));
    EXPECT_EQ(client.GetBatch(job).rows(), graph.info().edges);
  }
  // They would take 180 MiB.
  EXPECT_LT(cluster.coordinator().BytesOf("VmHWM"), 95 * kMebibyte);
  EXPECT_EQ(FilesUnder(UserStateFolder(), ".graph").size(), 1);

  cluster.RestartCoordinator();
  const std::string io = ReadFile(fmt::format("/proc/{}/io", cluster.coordinator().pid()));
  EXPECT_LT(std::stoull(io.substr(io.find(' '))) + cluster.coordinator().BytesOf("VmHWM"),
            40 * kMebibyte);
  EXPECT_EQ(cluster.client().GetBatch(job, {.top = 3}).rows(), 3);
}

TEST(Coordinator, KeepsASharedFileUntilItsLastGraphGoesAndMendsItByAnUpload) {
  ProcessCluster cluster;
  cluster.AddWorker("w");
  const auto load = [&](const char* name) {
    return cluster.Run({"load", "-", "--name", name}, "a b\n").status;
  };
  ASSERT_EQ(load("first") + load("second"), 0);
  cluster.Run({"drop", "first"});
  cluster.RestartCoordinator();

  std::filesystem::resize_file(FilesUnder(UserStateFolder(), ".graph").at(0), 40);
  const Words run = {"run", "betweenness", "--graph", "second"};
  EXPECT_THAT(cluster.Run(run).err, HasSubstr("is damaged"));
  ASSERT_EQ(load("third"), 0);
  EXPECT_EQ(cluster.Run(run).out, "vertex,betweenness\na,0\nb,0\n");
}

TEST(DiskLimit, TakesTheOldestEndedJobsAndRefusesAGraphThatCannotFit) {
  ProcessCluster cluster({"--disk-limit", "2M"});
  cluster.AddWorker("w");
  ASSERT_EQ(cluster.Run({"load", "-", "--name", "kept"}, AsText(Grid(120))).status, 0);
  Words jobs;
  for (int side = 100; side < 108; ++side) {
    jobs.push_back(cluster.Detach({"edge-betweenness", "-", "--samples", "1"}, AsText(Grid(side))));
    EXPECT_EQ(cluster.Run({"result", jobs.back()}).status, 0);
  }
  EXPECT_TRUE(Eventually([&] {
    std::uint64_t bytes = 0;
    std::error_code gone;
    for (const std::string& file : FilesUnder(UserStateFolder() / "coordinator-0/data"))
      bytes += std::filesystem::file_size(file, gone);
    return bytes <= 2 * kMebibyte;
  }));
  EXPECT_EQ(cluster.Run({"result", jobs.front()}).status, 2);
  EXPECT_EQ(cluster.Run({"result", jobs.back()}).status, 0);

  for (const int side : {250, 400}) {
    const Outcome refused = cluster.Run({"load", "-", "--name", "large"}, AsText(Grid(side)));
    EXPECT_EQ(refused.status, 1);
    EXPECT_THAT(refused.err, HasSubstr("--disk-limit is 2.0 MiB"));
  }
  EXPECT_EQ(cluster.client().ListGraphs().size(), 1);
}

}  // namespace
}  // namespace edgewise::test
