#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "coordinator/planner/explain.h"
#include "tests/coordinator/fixtures.h"

namespace edgewise::test {
namespace {

using testing::Contains;
using testing::ElementsAre;

// A line for each task: its function, its rank if it has one, what it waits for, and its copies.
std::vector<std::string> LinesOf(const coordinator::Plan& plan) {
  std::vector<std::string> lines;
  for (const coordinator::Task& task : plan.tasks) {
    std::string& line = lines.emplace_back(task.traits().name);
    if (const Rank* rank = std::get_if<Rank>(&task.site)) line += fmt::format("@{}", Raw(*rank));
    for (const TaskId input : task.inputs) line += fmt::format(" {}", Raw(input));
    for (const TaskId work : task.after) line += fmt::format(" ({})", Raw(work));
    if (task.function == protocol::Function::kCompute) line += fmt::format(" x{}", task.count);
  }
  return lines;
}

std::ptrdiff_t TimesExplained(const std::string& what,
                              const std::vector<coordinator::StepSpec>& steps) {
  return std::ranges::count_if(
      coordinator::Explain(steps, {}, Ranks(2), ExplainFormat::kText),
      [&](const std::string& line) { return line.find(what) != std::string::npos; });
}

TEST(Split, NamesNoRank) {
  EXPECT_THAT(LinesOf(coordinator::Split(StepOf(2).stage, 2)),
              ElementsAre("load", "load", "prepare 0 1", "ask 2", "compute 3 x2", "finish 3 (4)"));
}

TEST(Place, PinsToTheRecordedRootAndLeavesComputeFree) {
  coordinator::RankTable ranks = Ranks(2);
  ranks.root = Rank{1};
  coordinator::Plan plan = coordinator::Split(StepOf(1).stage, 3);
  coordinator::Place(plan, ranks);
  EXPECT_THAT(LinesOf(plan), ElementsAre("load@0", "load@1", "load@0", "prepare@1 0 1 2", "ask 3",
                                         "compute 4 x1", "finish@1 4 (5)"));
}

TEST(Cut, PutsOneTransferOnEachCrossingAndKeepsTheOtherIds) {
  EXPECT_THAT(
      LinesOf(coordinator::PlanStage(StepOf(2).stage, Ranks(3))),
      ElementsAre("load@0", "load@1", "load@2", "prepare@0 0 7 8", "ask 9", "compute 4 x2",
                  "finish@0 10 4", "receive@0 1", "receive@0 2", "broadcast 3", "reduce 4 (5)"));
}

TEST(Cut, LeavesThePartitionsOfRoundsWhereTheyLie) {
  EXPECT_THAT(
      LinesOf(coordinator::PlanStage(StepOfKind(coordinator::StageKind::kRounds).stage, Ranks(2))),
      ElementsAre("load@0", "load@1", "shard 0 1", "brief", "rounds 2 3", "deliver@0 6",
                  "collect 2 (4)"));
}

TEST(Explain, ShowsWhatStepsShareOnce) {
  const std::vector batches = {StepOf(1, 1, "a"), StepOf(1, 1, "b")};
  EXPECT_EQ(TimesExplained("load partition", batches), 2);
  EXPECT_EQ(TimesExplained("gather", batches), 1);
  const std::vector rounds(2, StepOfKind(coordinator::StageKind::kRounds));
  EXPECT_EQ(TimesExplained("make shards", rounds), 1);
  EXPECT_EQ(TimesExplained("collect", rounds), 2);
}

TEST(Explain, ShowsTasksInTheOrderThatTheyCanRun) {
  const std::vector steps = {StepOf(5000)};
  EXPECT_EQ(
      fmt::format("\n{}",
                  fmt::join(coordinator::Explain(steps, {}, Ranks(2), ExplainFormat::kText), "")),
      R"(
  #  task                               on            after  frees  beside
  1  load partition 1 of 2              rank 0 (w0)   -      -      -
  2  load partition 2 of 2              rank 1 (w1)   -      -      -
  3  gather partition 2 from rank 1     rank 0 (w0)   2      -      -
  4  prepare walk                       rank 0 (w0)   1, 3   3      -
  5  broadcast the replica from rank 0  every worker  4      4      -
  6  ask it for walk                    every worker  5      -      -
  7  compute batches in 5,000 tasks     any worker    6      -      -
  8  reduce the sums to rank 0          every worker  6, 7   7      -
  9  finish scores                      rank 0 (w0)   6, 8   8      -
)");
}

TEST(Explain, ShowsTheTransfersOfOneStepBesideTheWorkOfAnother) {
  const std::vector steps = {StepOf(9, 1, "a"), StepOf(9, 1, "b")};
  EXPECT_THAT(coordinator::Explain(steps, {}, Ranks(1), ExplainFormat::kText),
              Contains(testing::MatchesRegex("  9  broadcast .* 2, 5\n")));
}

TEST(Explain, KeepsNamesInsideTheirLabelsInDot) {
  const std::vector steps = {StepOf(1)};
  coordinator::RankTable ranks = Ranks(1);
  ranks.members[0].hello.name = R"(a"];\)";
  const std::vector<std::string> lines =
      coordinator::Explain(steps, {}, ranks, ExplainFormat::kDot);
  EXPECT_THAT(lines, Contains(R"x(  t1 [label="1. load partition 1 of 1\nrank 0 (a\"];\\)"];)x"
                              "\n"));
  EXPECT_THAT(lines, Contains("  t1 -> t2;\n"));
}

}  // namespace
}  // namespace edgewise::test
