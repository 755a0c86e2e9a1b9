// Workers that somebody else starts.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/cluster/harness/process_cluster.h"

namespace edgewise::test {
namespace {

using nlohmann::json;

TEST(Launchers, MpirunStartsWorkersBeforeThereIsAnAddress) {
  // mpirun listens on every interface that it sees.
  if (!Network::WhyNot().empty()) GTEST_SKIP() << Network::WhyNot();
  const Network network({"host"}, 1);
  const Scratch scratch;
  const Launch there{.input = "a b\nb c\n", .network = network.PathOf("host")};
  const Words file = {"--address-file", scratch.Path("address")};
  Process workers(
      Words{"mpirun", "--allow-run-as-root", "--oversubscribe", "-n", "3", ProgramPath(), "worker",
            "--host", "h"} +
          file,
      ForTool({.environment = {"HOME=" + scratch.Path(""), "TMPDIR=" + scratch.Path("")},
               .network = there.network}));
  Process coordinator(
      Words{"coordinator", "--listen", "127.0.0.1:0", "--min-workers", "3", "--no-state"} + file,
      there);
  ASSERT_TRUE(Eventually([&] { return Contains(coordinator.ErrorsSoFar(), "the broadcast root"); }))
      << workers.ErrorsSoFar();
  EXPECT_EQ(Edgewise(Words{"run", "betweenness", "-"} + file, there).out,
            "vertex,betweenness\na,0\nb,1\nc,0\n");

  const json status = json::parse(Edgewise(Words{"status", "--json"} + file, there).out);
  for (const json& worker : status["workers"]) {
    const std::string rank = worker["rank"].dump();
    EXPECT_EQ(worker["name"], "h-cpu-" + rank);
    EXPECT_TRUE(Contains(ReadFile("/proc/" + worker["pid"].dump() + "/environ"),
                         "OMPI_COMM_WORLD_LOCAL_RANK=" + rank));
  }
  coordinator.Signal(SIGTERM);
  EXPECT_EQ(workers.Wait().status, 0);
}

TEST(Launchers, SlurmsVariablesGiveTheNameAndTheThreads) {
  const ProcessCluster cluster;
  Launch task = cluster.With();
  task.environment = task.environment + Words{"SLURM_LOCALID=5", "SLURM_CPUS_PER_TASK=1"};
  const Process first({"worker", "--host", "h"}, task);
  const Process second({"worker", "--host", "h"}, task);
  ASSERT_TRUE(cluster.IsReadyWith(2));
  const json workers = cluster.Status()["workers"];
  EXPECT_EQ(workers[0]["name"], "h-cpu-5");
  EXPECT_EQ(workers[1]["name"], "h-cpu-6");
  EXPECT_EQ(workers[0]["threads"], 1);
}

TEST(Launchers, SlurmsTasksShareANodesMemoryAsTheyAreSpread) {
  const auto share_on = [](const std::string& node, const std::string& counts) {
    const Words task = {"SLURM_LOCALID=0", "SLURM_NODEID=" + node,
                        "SLURM_STEP_TASKS_PER_NODE=" + counts};
    const ProcessCluster cluster;
    const Process worker({"worker", "--threads", "1", "--coordinator", cluster.address()},
                         {.environment = task});
    EXPECT_TRUE(cluster.IsReadyWith(1));
    const std::string log = worker.ErrorsSoFar();
    const std::size_t start = log.find("1 thread and ");
    return log.substr(start, log.find(" on ", start) - start);
  };
  EXPECT_EQ(share_on("1", "4(x2),3,1"), share_on("0", "4"));
  EXPECT_EQ(share_on("2", "4(x2),3,1"), share_on("0", "3"));
  EXPECT_NE(share_on("0", "4"), share_on("0", "3"));
}

// As Debian has a host's own name in /etc/hosts.
TEST(Launchers, AWorkerBesideTheCoordinatorOffersNoLoopbackIfItWasGivenAName) {
  if (!Network::WhyNot().empty()) GTEST_SKIP() << Network::WhyNot();
  const Network network({"head"}, 1);
  const Scratch scratch;
  const Outcome worker = RunTool({"sh", "-c", R"(mount --bind "$0" /etc/hosts && exec "$@")",
                                  scratch.Write("hosts", "127.0.1.1 head\n"), ProgramPath(),
                                  "worker", "--coordinator", "head:1", "--connect-timeout", "0.1"},
                                 {.network = network.PathOf("head")});
  EXPECT_TRUE(Contains(worker.err, "peers reach this worker through eth0")) << worker.err;
}

}  // namespace
}  // namespace edgewise::test
