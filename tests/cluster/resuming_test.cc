// Work that was stopped goes on, locally and on a cluster.
#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>

#include "common/machine.h"
#include "tests/cluster/harness/process_cluster.h"
#include "tests/support/graphs.h"

namespace edgewise::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr const char* kGoesOn = "going on from a checkpoint, at ";

// A job of 39 tasks.
class LocalRun : public testing::Test {
 protected:
  // After 20 of them.
  Outcome StopWith(int signal, const Words& flags = {}) const {
    Process stopped(run + flags + Words{"--log-level", "debug"},
                    {graph, Tripwire("compute begins", 21)});
    EXPECT_TRUE(stopped.Stops());
    stopped.Signal(signal);
    stopped.Signal(SIGCONT);
    return stopped.Wait();
  }

  void ExpectToGoOn(const Words& flags = {}, int most_tasks = 19) const {
    const Outcome again =
        Edgewise(run + flags + Words{"--report", scratch.Path("report")}, {graph});
    EXPECT_THAT(again.err, HasSubstr(kGoesOn));
    EXPECT_TRUE(again.out == Edgewise(run + flags, {graph}).out);
    EXPECT_LE(nlohmann::json::parse(ReadFile(scratch.Path("report")))["workers"][0]["tasks"],
              most_tasks);
    EXPECT_THAT(FilesUnder(UserStateFolder()), IsEmpty());
  }

  std::string graph = AsText(Grid(100));
  Words run = {"run", "edge-betweenness", "-", "--threads", "1"};
  Scratch scratch;
};

TEST_F(LocalRun, GoesOnAfterCtrlCOrSigterm) {
  for (const int signal : {SIGINT, SIGTERM}) {
    EXPECT_EQ(StopWith(signal).status, 128 + signal);
    ExpectToGoOn();
  }
}

TEST_F(LocalRun, GoesOnAfterAKillOnAnyNumberOfWorkers) {
  const Outcome killed =
      Edgewise(run + Words{"--log-level", "debug", "--checkpoint-interval", "0.1"},
               {graph, Tripwire("has a checkpoint of", 1, SIGKILL)});
  ASSERT_EQ(killed.status, 128 + SIGKILL);
  ExpectToGoOn({"--workers", "2"}, 38);
}

// The tests of the dissection show that it is chosen for this town.
TEST_F(LocalRun, OfADissectedTownGoesOnToTheSameBytesOnOtherWorkers) {
  std::mt19937 random(1);
  graph = AsText(RandomTown(random, 100, true, Lengths::kVaried));
  run = run + Words{"--directed", "--weighted", "--multigraph"};
  const std::string alone = Edgewise(run, {graph}).out;
  StopWith(SIGTERM);
  const Outcome again = Edgewise(run + Words{"--workers", "3"}, {graph});
  EXPECT_THAT(again.err, HasSubstr(kGoesOn));
  EXPECT_TRUE(again.out == alone);
}

TEST_F(LocalRun, OfSeveralStepsGoesOnAfterThoseThatHaveFinished) {
  StopWith(SIGTERM, {"--largest-component"});
  EXPECT_EQ(FilesUnder(UserStateFolder(), ".tables").size(), 1);
  ExpectToGoOn({"--largest-component"});
}

TEST_F(LocalRun, NeverMeetsTheCheckpointOfOtherDataOrOptions) {
  StopWith(SIGTERM);
  std::string moved = graph;  // As many vertices and edges.
  moved.replace(0, moved.find('\n'), "v0 v2");
  for (const Outcome& other :
       {Edgewise(run, {moved}), Edgewise(run + Words{"--normalized"}, {graph}),
        Edgewise(run + Words{"--directed"}, {graph}),
        Edgewise(run + Words{"--no-state"}, {graph})}) {
    EXPECT_EQ(other.status, 0);
    EXPECT_THAT(other.err, Not(HasSubstr(kGoesOn)));
  }
  ExpectToGoOn();
}

TEST_F(LocalRun, WritesNothingIfItIsShortOrIsToldNotTo) {
  EXPECT_EQ(Edgewise(run + Words{"--largest-component"}, {"a b\n"}).status, 0);
  StopWith(SIGTERM, {"--no-state"});
  EXPECT_FALSE(exists(UserStateFolder()));
}

TEST_F(LocalRun, KeepsAResultThatItCouldNotWrite) {
  EXPECT_EQ(Edgewise(run + Words{"-o", "/dev/full"}, {graph}).status, 1);
  const Outcome again = Edgewise(run, {graph});
  EXPECT_THAT(again.err, HasSubstr("checkpoint, at 100%"));
  EXPECT_TRUE(again.out == Edgewise(run, {graph}).out);
  EXPECT_THAT(FilesUnder(UserStateFolder()), IsEmpty());
}

TEST_F(LocalRun, StartsAnewIfItsCheckpointIsDamagedOrAWeekOld) {
  const Words there = {"--state-dir", scratch.Path("state")};
  StopWith(SIGTERM, there);
  std::filesystem::resize_file(FilesUnder(scratch.Path("state")).at(0), 1000);
  const Outcome again = Edgewise(run + there, {graph});
  EXPECT_THAT(again.err, HasSubstr("is damaged"));
  EXPECT_TRUE(again.out == Edgewise(run, {graph}).out);

  StopWith(SIGTERM, there);
  scratch.Write("state/runs/mine.txt", "not of edgewise");
  for (const std::string& file : FilesUnder(scratch.Path("state")))
    std::filesystem::last_write_time(file,
                                     std::filesystem::last_write_time(file) - std::chrono::days(8));
  Edgewise(run + there, {"a b\n"});
  EXPECT_THAT(FilesUnder(scratch.Path("state")),
              testing::ElementsAre(testing::EndsWith("mine.txt")));
}

// With no flag for state. The job has 78 tasks.
class ClusterRun : public testing::Test {
 protected:
  // As a batch system does, after 20 of them.
  std::string Terminate(const Words& flags = {}) {
    cluster.AddWorker("w", "here", {}, Tripwire("compute begins", 21));
    Process client(run + flags, cluster.With(graph));
    EXPECT_TRUE(cluster.worker("w").Stops());
    client.Signal(SIGTERM);
    cluster.worker("w").Signal(SIGCONT);
    EXPECT_EQ(client.Wait().status, 128 + SIGTERM);
    const JobStatus job = cluster.client().ListJobs().at(0);
    EXPECT_EQ(job.state, JobState::kCancelled);
    return job.id;
  }

  void ExpectToHaveGoneOn(const Outcome& outcome) const {
    EXPECT_THAT(outcome.err, HasSubstr(kGoesOn));
    EXPECT_TRUE(outcome.out == Edgewise(run, {graph}).out);
    EXPECT_LE(cluster.client().ListJobs().back().workers.at(0).tasks, 58);
  }

  const std::string graph = AsText(Grid(100));
  const Words run = {"run", "edge-betweenness", "-"};
  ProcessCluster cluster{{"--worker-timeout", "100"}};
};

TEST_F(ClusterRun, GoesOnWithTheSameCommandAfterSigterm) {
  Terminate();
  EXPECT_THAT(cluster.Run(run + Words{"--normalized"}, graph).err, Not(HasSubstr(kGoesOn)));
  ExpectToHaveGoneOn(cluster.Run(run, graph));
}

TEST_F(ClusterRun, GoesOnAsTheSameJobIfItHasARequestId) {
  const Words named = {"--request-id", "monday"};
  Terminate(named);
  ExpectToHaveGoneOn(cluster.Run(run + named, graph));
  EXPECT_EQ(cluster.client().ListJobs().size(), 1);
}

TEST_F(ClusterRun, IsRetriedEvenAfterARestartAndThenForgotten) {
  const std::string job = Terminate();
  cluster.RestartCoordinator();
  EXPECT_THAT(cluster.Run({"retry", job}).err, HasSubstr("goes on from"));
  ExpectToHaveGoneOn(cluster.Run({"result", job}));
  EXPECT_THAT(cluster.Run({"retry", job}).err, HasSubstr("stays as it is"));

  EXPECT_EQ(cluster.Run({"forget", job}).status, 0);
  EXPECT_EQ(cluster.Run({"result", job}).status, 2);
  EXPECT_THAT(FilesUnder(UserStateFolder() / "coordinator-0/data"), IsEmpty());
}

TEST_F(ClusterRun, KeepsItsCheckpointWhenItFails) {
  const std::string job = Terminate();
  cluster.worker("w").Signal(SIGKILL);
  cluster.AddWorker("small", "here", {"--memory-limit", "1M"});
  ASSERT_TRUE(cluster.IsReadyWith(1));
  cluster.Run({"retry", job});
  EXPECT_THAT(cluster.Run({"result", job}).err, HasSubstr("--memory-limit"));

  cluster.AddWorker("large");
  ASSERT_TRUE(cluster.IsReadyWith(2));
  cluster.Run({"retry", job});
  ExpectToHaveGoneOn(cluster.Run({"result", job}));
  EXPECT_TRUE(cluster.IsReadyWith(2));
}

TEST(DefaultState, IsAFolderForEachCoordinator) {
  ProcessCluster first;
  const ProcessCluster second;
  ASSERT_EQ(first.Run({"load", "-", "--name", "kept"}, "a b\n").status, 0);
  first.RestartCoordinator();
  EXPECT_EQ(first.client().ListGraphs().size(), 1);
  EXPECT_THAT(second.client().ListGraphs(), IsEmpty());
}

TEST(NoState, LeavesNothingBehindEvenAfterAKill) {
  const Scratch temporary;
  ProcessCluster cluster({"--no-state"}, {.environment = {"TMPDIR=" + temporary.Path("")}});
  ASSERT_EQ(cluster.Run({"load", "-", "--name", "g"}, "a b\n").status, 0);
  cluster.RestartCoordinator();
  EXPECT_THAT(cluster.client().ListGraphs(), IsEmpty());
  cluster.coordinator().Signal(SIGTERM);
  EXPECT_EQ(cluster.coordinator().Wait().status, 0);
  EXPECT_THAT(temporary.Names(), IsEmpty());
}

}  // namespace
}  // namespace edgewise::test
