// A coordinator with --state-dir, through restarts and damage.
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "tests/cluster/harness/process_cluster.h"
#include "tests/support/graphs.h"

namespace edgewise::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kPath = "a b 2\nb c 0.5\n";
constexpr const char* kPathScores = "vertex,betweenness\na,0\nb,1\nc,0\n";

void Overwrite(const fs::path& path, std::streamoff place, const std::string& bytes) {
  std::fstream(path, std::ios::in | std::ios::out | std::ios::binary).seekp(place) << bytes;
}

class State : public testing::Test {
 protected:
  Words FilesEndingIn(const std::string& ending) const {
    return FilesUnder(folder / "data", ending);
  }
  Outcome SecondCoordinator() const {
    return Edgewise({"coordinator", "--listen", "127.0.0.1:0", "--state-dir", folder});
  }
  void Load(const std::string& name, const std::string& text) const {
    ASSERT_EQ(cluster.Run({"load", "-", "--name", name, "--weighted"}, text).status, 0);
  }
  std::string RunToItsEnd(const std::string& graph) const {
    std::string job = cluster.Detach({"betweenness", "--graph", graph});
    EXPECT_EQ(cluster.Run({"result", job}).status, 0);
    return job;
  }
  // Leaves a job of 50 tasks with a checkpoint of 10 or more, and no worker.
  std::string StopMidJob() {
    cluster.AddWorker("a", "here", {}, Tripwire("compute begins", 10));
    std::string job = cluster.Detach({"edge-betweenness", "-"}, grid);
    cluster.StopCoordinatorBehind("a");
    cluster.worker("a").Signal(SIGSTOP);
    return job;
  }
  void ExpectRightResult(const std::string& job) const {
    EXPECT_EQ(cluster.Run({"result", job}).out,
              Edgewise({"run", "edge-betweenness", "-"}, {grid}).out);
  }

  const std::string grid = AsText(Grid(40));
  Scratch scratch;
  const fs::path folder = scratch.Path("state");
  ProcessCluster cluster{{"--state-dir", folder, "--worker-timeout", "100"}};
};

TEST_F(State, RemembersThatRepeatsWereMergedByDefault) {
  Load("payments", "a b 1\na b 2\n");
  cluster.RestartCoordinator();
  const Outcome run = cluster.Run({"run", "pagerank", "--graph", "payments", "--detach"});
  EXPECT_EQ(run.status, 2);
  EXPECT_TRUE(Contains(run.err, "line 2: the edge from 'a' to 'b' repeats")) << run.err;
}

TEST_F(State, HasAllThatWasAcknowledgedAfterAKill) {
  Load("../kept", "x y 1\n");
  Load("dropped", kPath);
  EXPECT_EQ(cluster
                .Run({"load", "-", "--name", "../kept", "--weighted", "--replace"},
                     "a b 0.3333333333333333\n\nb c 1e-30\nc a 5\n")
                .status,
            0);
  const std::string cancelled = cluster.Detach({"betweenness", "--graph", "dropped"});
  cluster.Run({"cancel", cancelled});
  cluster.AddWorker("w");
  const std::string done = RunToItsEnd("dropped");
  cluster.worker("w").Signal(SIGKILL);
  const Words again = {"betweenness", "--graph", "dropped", "--endpoints", "--request-id", "once"};
  const std::string queued = cluster.Detach(again);
  cluster.Run({"drop", "dropped"});
  const std::string graphs = cluster.Run({"graphs"}).out;
  const nlohmann::json report = cluster.Job(done);

  cluster.RestartCoordinator();
  EXPECT_EQ(cluster.Run({"graphs"}).out, graphs);
  EXPECT_EQ(cluster.Job(done), report);
  EXPECT_EQ(cluster.Run({"result", done}).out, kPathScores);
  EXPECT_EQ(cluster.Job(cancelled)["state"], "cancelled");
  Job repeated = AlgorithmJob("betweenness", "dropped", {{"endpoints", true}});
  repeated.request_id = "once";
  EXPECT_EQ(cluster.client().SubmitJob(repeated), queued);
  cluster.AddWorker("w");
  EXPECT_EQ(cluster.Run({"result", queued}).out, "vertex,betweenness\na,2\nb,3\nc,2\n");
  EXPECT_THAT(cluster.Run({"run", "betweenness", "--graph", "../kept"}).err,
              HasSubstr("standard input: line 3"));
  EXPECT_GT(cluster.Status()["epoch"], 1);
  EXPECT_THAT(scratch.Names(), ElementsAre("state"));
  EXPECT_EQ(fs::status(folder).permissions(), fs::perms::owner_all);
}

TEST_F(State, LetsAJobGoOnFromItsCheckpointWithTheWorkerThatComesBack) {
  const std::string job = StopMidJob();
  cluster.RestartCoordinator();
  EXPECT_GE(cluster.Job(job)["progress"], 0.2);
  cluster.worker("a").Signal(SIGCONT);
  ExpectRightResult(job);
  EXPECT_LE(cluster.Job(job)["workers"][0]["tasks"], 40);
  EXPECT_THAT(FilesEndingIn(".checkpoint"), IsEmpty());
}

TEST_F(State, StartsAStepAgainIfItsCheckpointIsDamaged) {
  const std::string job = StopMidJob();
  Overwrite(FilesEndingIn(".checkpoint").at(0), 1000, "x");
  cluster.RestartCoordinator();
  EXPECT_THAT(cluster.Job(job)["warning"],
              HasSubstr(".checkpoint is damaged: a checksum is wrong"));
  EXPECT_EQ(cluster.Job(job)["progress"], 0);
  cluster.worker("a").Signal(SIGCONT);
  ExpectRightResult(job);
}

TEST_F(State, LosesOnlyWhatIsInADamagedFileAndOnlyUntilItIsPutBack) {
  Load("first", kPath);
  Load("second", std::string("\n") + kPath);  // Its lines differ, so it has a file of its own.
  cluster.AddWorker("w");
  const Words jobs = {RunToItsEnd("first"), RunToItsEnd("second")};
  const std::string graph = FilesEndingIn(".graph").at(0);
  fs::copy(graph, scratch.Path("copy"));
  fs::resize_file(graph, 30);
  fs::remove(FilesEndingIn(".tables").at(1));
  scratch.Write("state/data/.edgewise-0.part", "of a load that was cut short");
  scratch.Write("state/data/99.graph", "newer than the catalogue");

  cluster.RestartCoordinator();
  for (const Words& words :
       {Words{"run", "betweenness", "--graph", "first"}, Words{"result", jobs[0]}}) {
    const Outcome lost = cluster.Run(words);
    EXPECT_EQ(lost.status, 1);
    EXPECT_THAT(lost.err,
                AllOf(HasSubstr("the graph 'first' is lost"), HasSubstr(graph + " is damaged")));
  }
  EXPECT_EQ(cluster.Run({"result", jobs[1]}).out, kPathScores);
  EXPECT_THAT(FilesEndingIn(".part"), IsEmpty());
  EXPECT_EQ(ReadFile(folder / "unlisted/99.graph"), "newer than the catalogue");

  fs::copy(scratch.Path("copy"), graph, fs::copy_options::overwrite_existing);
  cluster.RestartCoordinator();
  EXPECT_EQ(cluster.Run({"result", jobs[0]}).out, kPathScores);
}

TEST_F(State, IsRefusedAndLeftAloneIfItIsInUseNewerOrWithoutItsCatalogue) {
  Load("g", kPath);
  const auto expect_refusal = [&](const std::string& reason) {
    const Outcome second = SecondCoordinator();
    EXPECT_EQ(second.status, 1);
    EXPECT_THAT(second.err, HasSubstr(reason));
    EXPECT_EQ(FilesEndingIn(".graph").size(), 1);
  };
  expect_refusal("is in use by another coordinator");
  cluster.coordinator().Signal(SIGKILL);
  cluster.coordinator().Wait();
  const fs::path catalogue = folder / "catalogue.sqlite";
  const std::string sound = ReadFile(catalogue);
  Overwrite(catalogue, 63, "\x05");  // SQLite's user_version.
  expect_refusal("is of format 5, and this edgewise knows only those up to 4");
  for (const std::string& damaged : {std::string(sound.size(), 'x'), sound.substr(0, 5000)}) {
    scratch.Write("state/catalogue.sqlite", damaged);
    expect_refusal("catalogue.sqlite is damaged");
  }
  fs::remove(catalogue);
  expect_refusal("catalogue.sqlite is missing");

  scratch.Write("state/catalogue.sqlite", sound);
  cluster.RestartCoordinator();
  EXPECT_THAT(cluster.Run({"graphs"}).out, HasSubstr("\ng "));
}

TEST_F(State, OnAFullDiskRefusesALoadAndStillGivesAResult) {
  const std::string large = AsText(Grid(100));
  ASSERT_EQ(cluster.Run({"load", "-", "--name", "g"}, large).status, 0);
  const rlimit small{100'000, 100'000};
  ASSERT_EQ(prlimit(cluster.coordinator().pid(), RLIMIT_FSIZE, &small, nullptr), 0);
  const Outcome load = cluster.Run({"load", "-", "--name", "g", "--replace"}, large + "x y\n");
  EXPECT_EQ(load.status, 1);
  EXPECT_THAT(load.err, HasSubstr("cannot write " + folder.string()));
  EXPECT_EQ(FilesEndingIn("").size(), 1);

  cluster.AddWorker("w");
  const std::string job = cluster.Detach({"edge-betweenness", "--graph", "g", "--samples", "2"});
  const Outcome first = cluster.Run({"result", job});
  EXPECT_EQ(ParseCsv(first.out).size(), 19'801);
  EXPECT_THAT(first.err, HasSubstr("warning: could not store the result"));
  cluster.RestartCoordinator();
  EXPECT_EQ(cluster.Run({"result", job}).out, first.out);
}

TEST(Results, ExpireByNumberAndByAgeWithTheirFiles) {
  const Scratch state;
  {
    ProcessCluster cluster(
        {"--state-dir", state.Path(""), "--keep-jobs", "1", "--worker-timeout", "3"});
    cluster.AddWorker("w");
    const std::string first = cluster.Detach({"betweenness", "-"}, kPath);
    EXPECT_EQ(cluster.Run({"result", first}).out, kPathScores);
    EXPECT_EQ(cluster.Run({"run", "betweenness", "-"}, kPath).out, kPathScores);
    EXPECT_TRUE(
        Eventually([&] { return Contains(cluster.Run({"result", first}).err, "has expired"); }));
    EXPECT_EQ(cluster.client().ListJobs().size(), 1);
  }
  const ProcessCluster cluster(
      {"--state-dir", state.Path(""), "--keep-results", "0.1", "--worker-timeout", "1"});
  EXPECT_TRUE(Eventually([&] { return fs::is_empty(state.Path("data")); }));
  EXPECT_THAT(cluster.client().ListJobs(), IsEmpty());
}

// Each folder of tests/states was written by a release, and must open whole in every later one.
TEST(StoredStates, OfEveryFormatOpenWhole) {
  int formats = 0;
  for (const fs::path& kept : fs::directory_iterator(SourceFolder() / "tests/states")) {
    if (!is_directory(kept)) continue;
    SCOPED_TRACE(kept);
    ++formats;
    const Scratch copy;
    fs::copy(kept / "state", copy.Path(""), fs::copy_options::recursive);
    ProcessCluster cluster({"--state-dir", copy.Path(""), "--keep-results", "11000d"});
    EXPECT_EQ(cluster.Run({"graphs"}).out, ReadFile(kept / "graphs.txt"));
    const auto describe = [](const Words& row) { return row[0] + ' ' + row[1]; };
    const std::vector<Words> jobs = ParseCsv(ReadFile(kept / "jobs.csv"));
    for (const Words& job : jobs)
      EXPECT_EQ(job[0] + ' ' + cluster.Job(job[0])["state"].get<std::string>(), describe(job));
    cluster.AddWorker("w");
    for (const Words& job : jobs)
      EXPECT_EQ(cluster.Run({"result", job[0]}).out, ReadFile(kept / (job[0] + ".csv"))) << job[0];
    for (const fs::path map : FilesUnder(kept, ".geojson")) {
      cluster.Run({"result", map.stem(), "--keep-columns", "all", "-o", copy.Path("map.geojson")});
      EXPECT_EQ(ReadFile(copy.Path("map.geojson")), ReadFile(kept / map));
    }
    // Otherwise a result or a checkpoint was lost, and only computed again.
    EXPECT_FALSE(Contains(cluster.coordinator().ErrorsSoFar(), " error "));
  }
  EXPECT_GT(formats, 0);
}

}  // namespace
}  // namespace edgewise::test
