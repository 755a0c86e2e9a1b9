#include <gmock/gmock.h>

#include "algorithms/registry.h"
#include "coordinator/archive.h"
#include "coordinator/steps/bound_job.h"
#include "coordinator/steps/result_rows.h"
#include "tests/support/errors.h"
#include "tests/support/graphs.h"

namespace edgewise::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::shared_ptr<const coordinator::GraphRecord> GridNamed(const std::string& name,
                                                          VertexId side = 2) {
  const GraphId id{side};
  const coordinator::GraphContent content{Frozen(Grid(side))};
  return std::make_shared<coordinator::GraphRecord>(
      id, coordinator::GraphRecord::Named(content.graph.Info(), id, name),
      coordinator::Archive().WriteGraph(id, name, content));
}

TEST(GraphStore, ReplacesOnlyWhenAskedAndLeavesJobsTheirGraph) {
  coordinator::GraphStore store;
  const auto old = GridNamed("g");
  store.Put(old, {});
  EXPECT_TRUE(
      FailsWith(ErrorCode::kAlreadyExists, "--replace", [&] { store.CheckRoomFor({"g"}); }));
  EXPECT_NO_THROW(store.CheckRoomFor({"g", true}));
  EXPECT_TRUE(store.Holds(*old));
  EXPECT_EQ(store.Put(GridNamed("g", 3), {}), old);
  EXPECT_FALSE(store.Holds(*old));
  EXPECT_EQ(store.Get("g")->info.vertices, 9);
}

TEST(GraphStore, HidesAndExpiresOnlyTemporaryGraphs) {
  coordinator::GraphStore store;
  const auto temporary = GridNamed("");
  store.Put(temporary, {});
  store.Put(GridNamed("kept"), {});
  EXPECT_TRUE(
      Rejects("marks temporary", [&] { store.CheckRoomFor({temporary->info.name, true}); }));
  EXPECT_EQ(store.List().size(), 1);
  EXPECT_THAT(store.Expired(Instant() + std::chrono::minutes(9)), IsEmpty());
  EXPECT_THAT(store.Expired(Instant() + std::chrono::minutes(11)), ElementsAre(temporary));
  store.Renew(temporary->info.name, Instant() + std::chrono::minutes(9));
  EXPECT_THAT(store.Expired(Instant() + std::chrono::minutes(18)), IsEmpty());
  EXPECT_THAT(store.Expired(Instant() + std::chrono::minutes(20)), ElementsAre(temporary));
}

TEST(JobSteps, ThatMakeNoSenseAreRefusedAtSubmission) {
  coordinator::GraphStore store;
  store.Put(GridNamed("g"), {});
  const auto bind = [&](const std::vector<Step>& steps, const std::vector<std::string>& outputs) {
    return coordinator::BindJob({steps, outputs},
                                [&](const std::string& name) { return store.Get(name); })
        .steps;
  };
  const Step graph{"in", StoredGraph{"g"}};
  const RunAlgorithm run{"betweenness"};
  EXPECT_EQ(bind({graph, {"a", run, {"in"}}, {"unused", run, {"in"}}}, {"a", "a"}).size(), 1);
  EXPECT_EQ(bind({graph, {"a", run, {"in"}}, {"same", run, {"in"}}}, {"a", "same"}).size(), 1);
  EXPECT_TRUE(Rejects("no output", [&] { bind({graph}, {}); }));
  EXPECT_TRUE(Rejects("outputs are tables", [&] { bind({graph}, {"in"}); }));
  EXPECT_TRUE(Rejects("two steps are named 'in'", [&] { bind({graph, graph}, {"in"}); }));
  EXPECT_TRUE(Rejects("no step 'out'", [&] { bind({{"a", run, {"out"}}}, {"a"}); }));
  EXPECT_TRUE(Rejects("has 0 inputs", [&] { bind({{"a", run}}, {"a"}); }));
  EXPECT_TRUE(Rejects("a cycle: a needs b needs a",
                      [&] { bind({{"a", run, {"b"}}, {"b", run, {"a"}}}, {"a"}); }));
  EXPECT_TRUE(Rejects("'a' makes a table",
                      [&] { bind({graph, {"a", run, {"in"}}, {"b", run, {"a"}}}, {"b"}); }));
  EXPECT_TRUE(Rejects("takes a table of edges, but 'a' makes a table of vertices", [&] {
    bind({graph, {"a", run, {"in"}}, {"b", FilterEdges(), {"in", "a"}}}, {"a"});
  }));
  EXPECT_TRUE(
      Rejects("takes no input", [&] { bind({graph, {"a", StoredGraph{"g"}, {"in"}}}, {"a"}); }));
  EXPECT_TRUE(Rejects("no algorithm 'magic'",
                      [&] { bind({graph, {"a", RunAlgorithm{"magic"}, {"in"}}}, {"a"}); }));
  EXPECT_TRUE(FailsWith(ErrorCode::kNotFound, "no graph 'h'",
                        [&] { bind({{"in", StoredGraph{"h"}}, {"a", run, {"in"}}}, {"a"}); }));
}

Column::Text TopOf(const Columns& columns, const std::vector<TopRows>& tops) {
  const coordinator::ResultTable table{
      {algorithms::RowKind::kVertices, {{"x"}, {"n", algorithms::ColumnKind::kInteger}}},
      Freeze({columns}).front(),
      GridNamed("g"),
      nullptr,
      tops};
  Column::Text ids = {"no part came"};
  coordinator::StreamRows(table, {}, 1000, [&](const RecordBatch& part) {
    ids = PlainView(part).columns[0].text();
    return true;
  });
  return ids;
}

TEST(ResultTable, KeepsTheTopRowsWithTiesInInputOrder) {
  const Columns columns = {{TypedColumn::Doubles{2, 7, 2, 7}}, {TypedColumn::Integers(4)}};
  EXPECT_THAT(TopOf(columns, {{0}}), IsEmpty());
  EXPECT_THAT(TopOf(columns, {{3}}), ElementsAre("v1", "v3", "v0"));
  EXPECT_THAT(TopOf(columns, {{99}}), ElementsAre("v1", "v3", "v0", "v2"));
}

TEST(ResultTable, RanksByAnyColumnWithMissingValuesBelowNegativeOnes) {
  constexpr std::int64_t kLarge = std::int64_t{1} << 60U;
  Columns columns = {{TypedColumn::Doubles{-5, NAN, -2, 0}},
                     {TypedColumn::Integers{kLarge, kLarge + 1, -3, 9}}};
  MarkRows(columns[1], [](std::size_t row) { return row != 3; });
  EXPECT_THAT(TopOf(columns, {{4}}), ElementsAre("v3", "v2", "v0", "v1"));
  EXPECT_THAT(TopOf(columns, {{4, "n"}}), ElementsAre("v1", "v0", "v2", "v3"));
  EXPECT_THAT(TopOf(columns, {{3, "x"}, {1, "n"}}), ElementsAre("v0"));
  EXPECT_TRUE(Rejects("the table has x, n", [&] { TopOf(columns, {{1, "y"}}); }));
}

}  // namespace
}  // namespace edgewise::test
