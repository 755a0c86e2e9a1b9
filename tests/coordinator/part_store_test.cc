#include "coordinator/part_store.h"

#include <gmock/gmock.h>

#include "coordinator/graph_store.h"
#include "protocol/rows_codec.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"

namespace edgewise::test {
namespace {

class PartStoreTest : public testing::Test {
 protected:
  static Columns Rows(const TypedColumn::Integers& sources, const TypedColumn::Integers& targets) {
    return {{sources, "source"}, {targets, "target"}};
  }

  void Put(std::uint32_t number, const Columns& rows) {
    store.Put("u", number, [&](const auto& take) { take(rows); });
  }

  std::string Joined(std::uint32_t count) {
    const graph::LabeledGraph graph = store.Join("u", count, {.multigraph = true}, [] {}).graph;
    std::string text;
    for (const graph::Edge edge : graph.topology.edges)
      text += fmt::format("{}>{} ", graph.ids[edge.source], graph.ids[edge.target]);
    return text;
  }

  Scratch folder;
  std::uint64_t room = 1 << 24;
  coordinator::PartStore store{folder.Path(""), [this](std::uint64_t bytes) {
                                 if (bytes > room) Reject("no room");
                               }};
};

TEST_F(PartStoreTest, JoinsByNumberAndCountsEachPartOnce) {
  Put(1, Rows({3}, {-1}));
  Put(0, Rows({1, 2}, {2, 3}));
  Put(1, Rows({3, 3}, {-1, 4}));
  EXPECT_THAT(store.List("u"), testing::ElementsAre(0, 1));
  EXPECT_EQ(Joined(2), "1>2 2>3 3>-1 ");
  EXPECT_THAT(folder.Names(), testing::IsEmpty());
}

TEST_F(PartStoreTest, APartThatBreaksOffOnTheWireDoesNotCount) {
  const TypedColumn::Integers many(protocol::kMessageBytes / 8, 5);
  std::vector<v1::UploadPartRequest> sent;
  protocol::WritePart("u", 0, Rows(many, many), [&](const v1::UploadPartRequest& request) {
    sent.push_back(request);
    return sent.size() < 2;
  });
  std::size_t next = 0;
  const protocol::Source<v1::UploadPartRequest> source = [&](v1::UploadPartRequest& request) {
    if (next < sent.size()) request = sent[next];
    return next++ < sent.size();
  };
  const v1::PartHeader header = protocol::ReadHeader(source);
  EXPECT_TRUE(Rejects("declares 131,072 rows, but holds 65536", [&] {
    store.Put("u", 0, [&](const auto& take) { protocol::ReadPart(header, source, take); });
  }));
  EXPECT_TRUE(FailsWith(ErrorCode::kNotFound, "part 0 of the upload", [&] { Joined(1); }));
  Put(0, Rows({1}, {2}));
  EXPECT_EQ(Joined(1), "1>2 ");
}

TEST_F(PartStoreTest, RefusesPartsThatDoNotFitTogetherOrOnTheDisk) {
  Columns weighted = Rows({1}, {2});
  weighted.push_back({TypedColumn::Doubles{0.5}, "weight"});
  Put(0, Rows({1}, {2}));
  Put(1, weighted);
  EXPECT_TRUE(Rejects("part 1 has the columns source, target, weight", [&] { Joined(2); }));
  EXPECT_TRUE(Rejects("begin with source and target", [&] { Put(2, {weighted.back()}); }));
  EXPECT_TRUE(Rejects("100,000 parts", [&] { Put(100'000, weighted); }));
  room = 0;
  EXPECT_TRUE(Rejects("no room", [&] { Put(2, weighted); }));
}

TEST_F(PartStoreTest, PartsGoOnceNobodyAsksForThem) {
  Put(0, Rows({1}, {2}));
  store.Expire(Clock::now() + coordinator::GraphStore::kTemporaryLifetime / 2);
  EXPECT_THAT(store.List("u"), testing::ElementsAre(0));
  store.Expire(Clock::now() + 2 * coordinator::GraphStore::kTemporaryLifetime);
  EXPECT_THAT(store.List("u"), testing::IsEmpty());
}

}  // namespace
}  // namespace edgewise::test
