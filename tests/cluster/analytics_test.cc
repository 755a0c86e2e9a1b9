// Estimates, communities and the everyday algorithms on real processes.
#include <gmock/gmock.h>

#include <csignal>

#include "tests/cluster/harness/process_cluster.h"
#include "tests/support/graphs.h"

namespace edgewise::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class SmallWorld : public testing::Test {
 protected:
  std::string Generate(const std::string& scale) {
    std::string path = scratch.Path(scale + ".csv");
    EXPECT_EQ(Edgewise({"generate", "rmat", "--scale", scale, "--weighted", "-o", path}).status, 0);
    return path;
  }

  // Stops the coordinator and kills the only worker at its `nth` task. Three others go on.
  static void CheckGoesOn(const Words& run, int nth) {
    constexpr const char* kBegins = "compute begins";
    Process alone(Words{"run", "--threads", "1", "--log-level", "debug"} + run);
    const Outcome whole = alone.Wait();
    ASSERT_EQ(whole.status, 0) << whole.err;
    EXPECT_THAT(whole.err, Not(HasSubstr("betweenness: 0\n"))) << "it drew no pairs";

    ProcessCluster cluster({"--worker-timeout", "100"});
    cluster.AddWorker("a", "here", {}, Tripwire(kBegins, nth));
    const std::string job = cluster.Detach(run);
    cluster.StopCoordinatorBehind("a");
    cluster.worker("a").Signal(SIGKILL);
    cluster.RestartCoordinator();
    const Words others = {"b", "c", "d"};
    for (const std::string& name : others) cluster.AddWorker(name);
    EXPECT_TRUE(cluster.Run({"result", job, "--table", run[0]}).out == whole.out);

    std::size_t tasks = 0;
    for (const std::string& name : others) tasks += TimesLogged(cluster.worker(name), kBegins);
    EXPECT_GT(tasks, 0);
    EXPECT_LE(tasks, TimesLogged(alone, kBegins) - nth + 2);
  }

  Scratch scratch;
};

TEST_F(SmallWorld, EachAlgorithmGivesTheSameBytesOnThreeWorkers) {
  const std::string small = Generate("7");
  const std::string large = Generate("14");
  const Words strengths = {large, "--directed", "--weighted", "--repeats", "sum"};
  for (const Words& run : std::vector<Words>{
           {"edge-betweenness", large, "--error", "0.01"},
           {"betweenness", large, "--directed", "--weighted", "--top", "1", "--relative-error",
            "0.5"},
           {"girvan-newman", small, "--directed", "--weighted", "--table", "removals"},
           {"label-propagation", large},
           {"core-number", large},
           {"triangles", large},
           {"strong-components", large, "--directed"},
           {"jaccard", large, "--largest-component"},
           {"sssp", large, "--weighted", "--source", "0", "--predecessors", "--radius", "20"},
           Words{"leiden"} + strengths,
           Words{"degree"} + strengths,
           Words{"clustering"} + strengths,
           Words{"eigenvector"} + strengths,
           Words{"katz", "--alpha", "1e-6"} + strengths,
           Words{"hits"} + strengths}) {
    SCOPED_TRACE(run[0]);
    const Outcome alone = Edgewise(Words{"run", "--threads", "1"} + run);
    ASSERT_EQ(alone.status, 0) << alone.err;
    EXPECT_THAT(alone.err, Not(HasSubstr("betweenness: 0\n"))) << "it drew no pairs";
    EXPECT_TRUE(Edgewise(Words{"run", "--threads", "2", "--workers", "3"} + run).out == alone.out);
  }
}

TEST_F(SmallWorld, ATopIsReadLaterOnlyWhereItHolds) {
  ProcessCluster cluster;
  cluster.AddWorker("a");
  const Words run = {"edge-betweenness", Generate("8")};
  const std::string sampled = cluster.Detach(run + Words{"--samples", "9"});
  EXPECT_EQ(cluster.Run({"result", sampled}).status, 0);
  EXPECT_THAT(cluster.Run({"result", sampled, "--top", "1"}).err, HasSubstr("--relative-error"));

  const Words top = run + Words{"--top", "3", "--relative-error", "0.1"};
  const std::string out = cluster.Run({"result", cluster.Detach(top)}).out;
  EXPECT_EQ(std::ranges::count(out, '\n'), 4);
  EXPECT_EQ(cluster.Run(Words{"run"} + top).out, out);
  const std::string waited = cluster.client().ListJobs().back().id;
  EXPECT_THAT(cluster.Run({"result", waited, "--top", "4"}).err, HasSubstr("for the top 3 only"));
}

TEST_F(SmallWorld, AnEstimateGoesOnFromItsSecondStageToTheSameBytes) {
  CheckGoesOn({"betweenness", Generate("14"), "--error", "0.005"}, 12);
}

TEST_F(SmallWorld, GirvanNewmanGoesOnFromItsSecondRemovalToTheSameBytes) {
  const std::string path = scratch.Write("path", AsText(ChainOfBundles(24'000, 1, false)));
  CheckGoesOn({"girvan-newman", path, "--communities", "6"}, 110);
}

}  // namespace
}  // namespace edgewise::test
