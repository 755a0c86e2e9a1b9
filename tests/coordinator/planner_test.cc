#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "coordinator/planner/explain.h"
#include "tests/coordinator/fixtures.h"

namespace edgewise::test {
namespace {

using testing::Contains;
using testing::ElementsAre;

// A line for each task: its kind, its rank if it has one, and its inputs.
std::vector<std::string> LinesOf(const Plan& plan) {
  std::vector<std::string> lines;
  for (const Task& task : plan.tasks) {
    std::string& line = lines.emplace_back(NameOf(task.kind));
    if (const Rank* rank = std::get_if<Rank>(&task.site)) line += fmt::format("@{}", Raw(*rank));
    for (const TaskId input : task.inputs) line += fmt::format(" {}", Raw(input));
  }
  return lines;
}

TEST(Split, NamesNoRankAndLoadsASharedGraphOnce) {
  EXPECT_THAT(LinesOf(Split(std::vector{StepOf(2), StepOf(1)}, 2)),
              ElementsAre("load", "load", "prepare 0 1", "compute 2", "compute 2", "finish 3 4",
                          "prepare 0 1", "compute 6", "finish 7"));
}

TEST(Place, PinsToTheRecordedRootAndLeavesComputeFree) {
  RankTable ranks = Ranks(2);
  ranks.root = Rank{1};
  Plan plan = Split(std::vector{StepOf(1)}, 3);
  Place(plan, ranks);
  EXPECT_THAT(LinesOf(plan), ElementsAre("load@0", "load@1", "load@0", "prepare@1 0 1 2",
                                         "compute 3", "finish@1 4"));
}

TEST(Cut, PutsOneTransferOnEachCrossingAndKeepsTheOtherIds) {
  EXPECT_THAT(
      LinesOf(PlanJob(std::vector{StepOf(2)}, Ranks(3))),
      ElementsAre("load@0", "load@1", "load@2", "prepare@0 0 7 8", "compute 9", "compute 9",
                  "finish@0 10 9", "gather@0 1", "gather@0 2", "broadcast 3", "reduce 4 5 9"));
}

TEST(Cut, GathersASharedPartitionOnce) {
  const Plan plan = PlanJob(std::vector{StepOf(1), StepOf(1)}, Ranks(2));
  EXPECT_EQ(std::ranges::count(plan.tasks, TaskKind::kGather, &Task::kind), 1);
}

TEST(Cut, LeavesThePartitionsOfRoundsWhereTheyLieAndSharesTheirShards) {
  StepSpec step = StepOf(1);
  step.is_partitioned = true;
  const Plan plan = PlanJob(std::vector{step, step}, Ranks(3));
  EXPECT_EQ(std::ranges::count(plan.tasks, TaskKind::kGather, &Task::kind), 0);
  EXPECT_EQ(std::ranges::count(plan.tasks, TaskKind::kShard, &Task::kind), 1);
  EXPECT_EQ(std::ranges::count(plan.tasks, TaskKind::kCollect, &Task::kind), 2);
}

TEST(Explain, ShowsTasksInTheOrderThatTheyCanRun) {
  const std::vector steps = {StepOf(5000)};
  EXPECT_EQ(fmt::format("\n{}", fmt::join(Explain(PlanJob(steps, Ranks(2)), steps, {}, Ranks(2),
                                                  ExplainFormat::kText),
                                          "")),
            R"(
  #  task                               on            after  frees  beside
  1  load partition 1 of 2              rank 0 (w0)   -      -      -
  2  load partition 2 of 2              rank 1 (w1)   -      -      -
  3  gather partition 2 from rank 1     rank 0 (w0)   2      -      -
  4  prepare walk                       rank 0 (w0)   1, 3   3      -
  5  broadcast the replica from rank 0  every worker  4      4      -
  6  compute batches in 5,000 tasks     any worker    5      -      -
  7  reduce the sums to rank 0          every worker  5, 6   6      -
  8  finish scores                      rank 0 (w0)   5, 7   7      -
)");
}

TEST(Explain, ShowsTheTransfersOfOneStepBesideTheWorkOfAnother) {
  const std::vector steps = {StepOf(9, 1, "a"), StepOf(9, 1, "b")};
  EXPECT_THAT(Explain(PlanJob(steps, Ranks(1)), steps, {}, Ranks(1), ExplainFormat::kText),
              Contains(testing::MatchesRegex("  8  broadcast .* 2, 4\n")));
}

TEST(Explain, KeepsNamesInsideTheirLabelsInDot) {
  const std::vector steps = {StepOf(1)};
  RankTable ranks = Ranks(1);
  ranks.members[0].hello.name = R"(a"];\)";
  const std::vector<std::string> lines =
      Explain(PlanJob(steps, ranks), steps, {}, ranks, ExplainFormat::kDot);
  EXPECT_THAT(lines, Contains(R"x(  t1 [label="1. load partition 1 of 1\nrank 0 (a\"];\\)"];)x"
                              "\n"));
  EXPECT_THAT(lines, Contains("  t1 -> t2;\n"));
}

}  // namespace
}  // namespace edgewise::test
