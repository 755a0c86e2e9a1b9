#include <gmock/gmock.h>

#include "algorithms/registry.h"
#include "common/bytes.h"
#include "coordinator/store/stored_files.h"
#include "coordinator/store/stored_graph.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"
#include "tests/support/graphs.h"

namespace edgewise::test {
namespace {

TEST(StoredFiles, ShowEveryChangedByteEveryCutAndAWrongName) {
  const Scratch scratch;
  const std::string path = scratch.Path("1.graph");
  const graph::EdgeList graph = Triangle({0.1, 0.2, 0.3});
  coordinator::WriteGraphFile(path, {.graph = Frozen(graph), .digest = "any"});
  ASSERT_EQ(coordinator::ReadGraphFile(path).graph.topology.Thaw(), graph);

  const std::string sound = ReadFile(path);
  const auto is_refused = [&](const std::string& name, const std::string& bytes) {
    return FailsWith(ErrorCode::kDataLoss, name,
                     [&] { coordinator::ReadGraphFile(scratch.Write(name, bytes)); });
  };
  for (std::size_t i = 0; i < sound.size(); ++i) {
    std::string changed = sound;
    changed[i] ^= 1;
    EXPECT_TRUE(is_refused("1.graph", changed)) << i;
    EXPECT_TRUE(is_refused("1.graph", sound.substr(0, i))) << i;
  }
  EXPECT_TRUE(is_refused("1.graph", sound + '\0'));
  EXPECT_TRUE(is_refused("2.graph", sound));
}

TEST(StoredFiles, GiveACheckpointBackOnlyUnderItsOwnPlan) {
  const Scratch scratch;
  const auto step_of_width = [](std::int64_t width) {
    return coordinator::BoundStep{
        .algorithm = &algorithms::FindAlgorithm("betweenness"),
        .graph = std::make_shared<coordinator::GraphRecord>(GraphId{}, GraphInfo(), nullptr),
        .settings =
            std::make_shared<algorithms::Settings>(algorithms::Settings{{{"batch-width", width}}})};
  };
  algorithms::Checkpoint saved{{{1, 0, 1}, algorithms::FixedSums(100'000)},
                               {Pack(7), Bytes(3'000'000, std::byte{5})}};
  saved.sums.sums.Add(99'999, 1.0 / 3);
  coordinator::WriteCheckpointFile(scratch.Path("c"), step_of_width(32),
                                   {.checkpoint = std::make_shared<algorithms::Checkpoint>(saved)});
  EXPECT_TRUE(
      Pack(*coordinator::ReadCheckpointFile(scratch.Path("c"), step_of_width(32)).checkpoint) ==
      Pack(saved));
  EXPECT_TRUE(FailsWith(ErrorCode::kDataLoss, "this release has \"version 3, width 8", [&] {
    coordinator::ReadCheckpointFile(scratch.Path("c"), step_of_width(8));
  }));
}

TEST(StoredFiles, GiveBackTablesOfEveryType) {
  const Scratch scratch;
  TypedColumn sparse{TypedColumn::Integers{4, 0, -6}};
  MarkRows(sparse, [](std::size_t row) { return row != 1; });
  const Tables tables = {{sparse, {Strings{{0, 1, 1, 3}, "abc"}}},
                         {{TypedColumn::Doubles()}},
                         {{TypedColumn::Doubles(300'000, 0.1)}}};
  coordinator::WriteTablesFile(scratch.Path("t"), Freeze(tables));
  EXPECT_TRUE(Unpack<Tables>(Pack(coordinator::ReadTablesFile(scratch.Path("t")))) == tables);
}

}  // namespace
}  // namespace edgewise::test
