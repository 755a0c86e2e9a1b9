// Ids that look alike, and rows that repeat an edge.
#include "tests/graph/reading.h"

namespace edgewise::test {
namespace {

using Pair = std::pair<std::string, std::string>;

std::string TableOf(const Pair& ids) {
  return fmt::format("source,target\nx,\"{}\"\n\n\"{}\",y\n", ids.first, ids.second);
}

TEST(Ids, ThatLookAlikeNeedARule) {
  for (const Pair& ids : std::vector<Pair>{{"ash", "Ash"},
                                           {"STRASSE", "Stra\u00DFe"},
                                           {"Caf\u00E9", "Cafe\u0301"},
                                           {"a ", "a"},
                                           {"Old Town", "Old\u00A0 Town"},
                                           {"a\u200B", "a"},
                                           {"\uFF21", "A"},
                                           {"2.0", "2"},
                                           {"100000", "1e+05"},
                                           {"2.500e+01", "25.0"}}) {
    const std::string text = TableOf(ids);
    SCOPED_TRACE(text);
    EXPECT_TRUE(Refused(text, fmt::format("edges.txt: line 2 has the id '{}', and line 4 has '{}'",
                                          ids.first, ids.second)));
    EXPECT_THAT(Ids(Read(text, {.ids = IdRule::kExact})),
                ElementsAre("x", ids.first, ids.second, "y"));
    EXPECT_EQ(Edges(text, {.ids = IdRule::kLoose}), fmt::format("x>{0} {0}>y", ids.first));
  }
}

TEST(Ids, ThatDifferInMoreStayApart) {
  for (const Pair& ids : std::vector<Pair>{{"7", "007"},
                                           {"A 7", "A  7"},
                                           {"20", "2.0"},
                                           {"1e5", "100000"},
                                           {"Caf\u00E9", "Cafe"},
                                           {"Old Town", "OldTown"}})
    EXPECT_EQ(Read(TableOf(ids), {.ids = IdRule::kLoose}).graph.info().vertices, 4) << ids.first;
}

TEST(Ids, AreNamedByTheirLinesHoweverFarApart) {
  std::string text;
  for (int row = 0; row < 1000; ++row) text += "1 2\n";
  EXPECT_TRUE(Rejects("a: line 1001 has the id '3', and b: line 2 has '3.0'",
                      [&] { ReadBytes({{"a", text + "2 3\n"}, {"b", "1 2\n1 3.0\n"}}, {}); }));
}

TEST(Ids, ThatAFormatDeclaresAreExact) {
  const char* const text = "*Vertices 2\n1 ash\n2 Ash\n*Edges\n1 2\n";
  EXPECT_EQ(Edges(text), "ash>Ash");
  EXPECT_TRUE(Refused(text, "--ids loose has no effect", {.ids = IdRule::kLoose}));
}

TEST(Repeats, MergeByTheirRule) {
  const char* const text = "a b 0.1\nb c 1\nb a 0.2\na b 0.05\n";
  EXPECT_EQ(Edges(text, {.weighted = true, .repeats = RepeatRule::kMin}), "a>b:5 b>c:100");
  EXPECT_EQ(Edges(text, {.weighted = true, .repeats = RepeatRule::kMax}), "a>b:2 b>c:10");
  EXPECT_EQ(Edges(text, {.weighted = true, .repeats = RepeatRule::kSum}), "a>b:35 b>c:100");
  EXPECT_EQ(Edges("a b 1\nA b 2\n",
                  {.weighted = true, .ids = IdRule::kLoose, .repeats = RepeatRule::kSum}),
            "a>b:3");
  EXPECT_TRUE(Refused("a b 1e308\na b 1e308\n", "line 2: the weights of this edge add up to more",
                      {.weighted = true, .repeats = RepeatRule::kSum}));
}

TEST(Repeats, WithoutARuleAreRememberedUnlessTheyOnlyMirrorAnEdge) {
  const auto repeat_in = [](const char* text) {
    return graph::GraphAccess::Unwrap(Read(text, {.weighted = true}).graph).merged_repeat;
  };
  EXPECT_EQ(repeat_in("a b 1\nb a 1.0\n"), "");
  EXPECT_EQ(repeat_in("a b 1\nb a 2\n"), "edges.txt: line 2: the edge from 'b' to 'a'");
  EXPECT_THAT(repeat_in("a b 1\na b 1\n"), HasSubstr("line 2"));
  EXPECT_THAT(repeat_in("a b 1\nb a 1\nb a 1\n"), HasSubstr("line 3"));
}

}  // namespace
}  // namespace edgewise::test
