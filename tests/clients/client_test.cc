// The C++ client, on a local cluster.
#include <gmock/gmock.h>

#include <future>

#include "edgewise/edgewise.h"
#include "tests/support/errors.h"
#include "tests/support/graphs.h"
#include "tests/support/scores.h"

namespace edgewise::test {
namespace {

using testing::ElementsAre;

class ClientTest : public testing::Test {
 protected:
  void Upload(const std::string& name, const graph::EdgeList& graph) const {
    client.UploadGraph(graph::GraphAccess::Wrap(WithIds(graph)), {name});
  }

  std::optional<LocalCluster> cluster{LocalClusterOptions{.threads = 2, .log_level = "off"}};
  Client client = cluster->client();
};

TEST_F(ClientTest, RunsAJobWithSeveralOutputs) {
  Upload("g", Grid(6));
  const std::string job =
      client.SubmitJob({.steps = {{"g", StoredGraph{"g"}},
                                  {"edges", RunAlgorithm{"edge-betweenness"}, {"g"}},
                                  {"vertices", RunAlgorithm{"betweenness"}, {"g"}}},
                        .outputs = {"edges", "vertices"}});
  client.DropGraph("g");
  EXPECT_TRUE(
      AreNear(client.GetResult(job, {"edges"}).columns[2].numbers(), ReferenceEdgeScores(Grid(6))));
  EXPECT_EQ(client.GetResult(job, {"vertices"}).columns[1].numbers(),
            Scores("betweenness", Grid(6)));
  EXPECT_TRUE(Rejects("has 2 outputs", [&] { client.GetResult(job); }));
  EXPECT_TRUE(
      FailsWith(ErrorCode::kNotFound, "no output 'g'", [&] { client.GetResult(job, {"g"}); }));
}

TEST_F(ClientTest, TakesAGraphInPartsAndGivesAResultInShares) {
  using Integers = TypedColumn::Integers;
  client.UploadPart("u", 1, {{{Integers{3}, "source"}, {Integers{4}, "target"}}});
  client.UploadPart("u", 0, {{{Integers{1, 2}, "source"}, {Integers{2, 3}, "target"}}});
  EXPECT_THAT(client.ListParts("u"), ElementsAre(0, 1));
  EXPECT_EQ(client.JoinParts("u", 2, {}, {"g"}).edges, 3);
  client.DropParts("u");
  EXPECT_THAT(client.ListParts("u"), ElementsAre());

  const std::string job = client.SubmitJob(AlgorithmJob("edge-betweenness", "g"));
  const auto share = [&](std::uint32_t number) {
    return client.GetResult(job, {.share = number, .shares = 2}).columns[2].numbers();
  };
  EXPECT_THAT(share(0), ElementsAre(3));
  EXPECT_THAT(share(1), ElementsAre(4, 3));
  EXPECT_TRUE(Rejects("no share 2 of 2", [&] { share(2); }));
}

TEST_F(ClientTest, MovesAGraphAndAResultLargerThanAnyMessage) {
  const graph::EdgeList grid = Grid(600);
  Upload("g", grid);
  const Table table =
      client.GetResult(client.SubmitJob(AlgorithmJob("edge-betweenness", "g", {{"samples", 2}})));
  EXPECT_TRUE(table.columns[2].numbers() ==
              Scores("edge-betweenness", grid, {{{"samples", std::int64_t{2}}}}));
  ASSERT_EQ(table.rows(), grid.edges.size());
  EXPECT_EQ(table.columns[1].text().back(), "v359999");
}

TEST_F(ClientTest, MayBeSharedByThreads) {
  std::vector<std::future<void>> users;
  for (VertexId side = 2; side < 10; ++side) {
    users.push_back(std::async(std::launch::async, [this, side] {
      Upload(std::to_string(side), Grid(side));
      for (int repeat = 0; repeat < 5; ++repeat) {
        const std::string job = client.SubmitJob(AlgorithmJob("betweenness", std::to_string(side)));
        EXPECT_EQ(client.GetResult(job).columns[1].numbers(), Scores("betweenness", Grid(side)));
      }
    }));
  }
  for (std::future<void>& user : users) user.get();
  EXPECT_EQ(client.ListJobs().size(), 40);
}

TEST_F(ClientTest, FinishesAShortJobBesideALongOneAndCancelsThat) {
  Upload("large", Grid(400));
  Upload("small", Grid(3));
  const std::string slow = client.SubmitJob(AlgorithmJob("betweenness", "large"));
  EXPECT_EQ(client.GetResult(client.SubmitJob(AlgorithmJob("betweenness", "small"))).rows(), 9);
  EXPECT_EQ(client.GetJob(slow).state, JobState::kRunning);
  EXPECT_EQ(client.CancelJob(slow).state, JobState::kCancelled);
  EXPECT_TRUE(FailsWith(ErrorCode::kCancelled, "was cancelled", [&] { client.GetResult(slow); }));
}

TEST_F(ClientTest, GetsErrorsOnceItsClusterHasEnded) {
  Upload("large", Grid(400));
  const std::string job = client.SubmitJob(AlgorithmJob("betweenness", "large"));
  cluster.reset();
  EXPECT_TRUE(FailsWith(ErrorCode::kUnavailable, "stopping", [&] { client.GetResult(job); }));
  EXPECT_TRUE(FailsWith(ErrorCode::kUnavailable, "stopping", [&] { Upload("more", Grid(2)); }));
}

TEST_F(ClientTest, ListsWhatTheClusterCanRun) {
  const AlgorithmInfo first = client.ListAlgorithms().at(0);
  EXPECT_THAT(first.columns, ElementsAre("source", "target", "edge_betweenness"));
  EXPECT_EQ(first.options.at(1).type, OptionType::kInteger);
}

TEST(LocalCluster, SaysWhyItsWorkersDidNotStart) {
  EXPECT_TRUE(FailsWith(ErrorCode::kNotFound, "cannot start a worker",
                        [] { LocalCluster({.workers = 2, .program = "/no/such/program"}); }));
  EXPECT_TRUE(FailsWith(ErrorCode::kUnavailable, "ended before it had joined",
                        [] { LocalCluster({.workers = 2, .program = "false"}); }));
}

}  // namespace
}  // namespace edgewise::test
