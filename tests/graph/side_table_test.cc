#include <gmock/gmock.h>

#include "edgewise/algorithm.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"

namespace edgewise::test {
namespace {

SideTable SideTableIn(const std::string& text,
                      const std::vector<SideColumn>& wanted = {{"vertex", true}, {"weight"}}) {
  const Scratch scratch;
  return ReadSideTable(scratch.Write("side.csv", text), wanted);
}

TEST(SideTables, ReadAlikeHoweverTheyWereSaved) {
  for (const char* text : {
           "a,1.5\nb,2\n",
           "a 1.5\nb 2",
           "\xef\xbb\xbfstation;people\r\na;1,5\r\nb;2\r\n\r\n",
           "Weight\tnote\tNode\n1.5\tx\ta\n2\ty\tb\n",
           ",0\na,1.5\nb,2\n",
           ",station,people\n0,a,1.5\n1,b,2\n",
           "station;people\na;1,5\nb;2,0\n",
           "a;1,5\nb;2,0\n",
           "a;1,5000\nb;2\n",
           "id;weight;note\na;1,5;x\nb;2,0;y\n",
           "sep=;\na;1,5\nb;2\n",
           "People by station,\n,\nvertex,weight\na,1.5\nb,2\n",
           "People by station\nstation,people\na,1.5\nb,2\n",
           "People by station\n\nstation\tpeople\na\t1.5\nb\t2\n",
           "# The people who live near each\n\"a\",1.5\nb,2\n",
       }) {
    const SideTable table = SideTableIn(text);
    EXPECT_THAT(table.columns.at(0).text(), testing::ElementsAre("a", "b")) << text;
    EXPECT_THAT(table.columns.at(1).numbers(), testing::ElementsAre(1.5, 2)) << text;
  }
}

TEST(SideTables, AreSplitWhereThatLeavesANumber) {
  EXPECT_THAT(SideTableIn("a;b,5\nc;d,6\n").columns.at(0).text(),
              testing::ElementsAre("a;b", "c;d"));
  const SideTable numbered = SideTableIn("7;1,5\n8;4,5\n");
  EXPECT_THAT(numbered.columns.at(0).text(), testing::ElementsAre("7", "8"));
  EXPECT_THAT(numbered.columns.at(1).numbers(), testing::ElementsAre(1.5, 4.5));
}

TEST(SideTables, AskForWhatNoFlagCanSay) {
  EXPECT_TRUE(Rejects("double quotes", [] { SideTableIn("a;b,c\nd;e,f\n"); }));
  EXPECT_TRUE(Rejects("thousands with no mark", [] { SideTableIn("a;1,500\nb;2\n"); }));
  EXPECT_TRUE(Rejects("thousands with no mark", [] { SideTableIn("a;1.500\nb;2\n"); }));
}

TEST(SideTables, MayLackOnlyTheColumnsThatAreNotRequired) {
  const std::vector<SideColumn> wanted = {
      {"vertex", true}, {"origin"}, {"destination", false, false}};
  EXPECT_EQ(SideTableIn("a,1\nb,2\n", wanted).columns.size(), 2);
  EXPECT_EQ(SideTableIn("a,1,3\nb,2,4\n", wanted).columns.size(), 3);
  EXPECT_TRUE(Rejects("has 1 column", [&] { SideTableIn("a\nb\n", wanted); }));
}

TEST(SideTables, AreRefusedByTheirLine) {
  EXPECT_TRUE(Rejects("line 2", [] { SideTableIn("a,1\nb,-2\n"); }));
  EXPECT_TRUE(Rejects("line 1", [] { SideTableIn("a,NA\nb,2\n"); }));
  EXPECT_TRUE(Rejects("line 1", [] { SideTableIn("a\nb,2\nc,3\n"); }));
  EXPECT_TRUE(Rejects("line 1", [] { SideTableIn("7,\n8,2\n9,3\n"); }));
  EXPECT_TRUE(Rejects("line 1", [] { SideTableIn("a,\n8,2\n9,3\n"); }));
  EXPECT_TRUE(Rejects("line 3", [] { SideTableIn("a,1\nb,2\nc,3,4\n"); }));
  EXPECT_TRUE(Rejects("needs vertex and weight", [] { SideTableIn("id,x,y\na,1,2\nb,3,4\n"); }));
}

}  // namespace
}  // namespace edgewise::test
