// A table says how it is laid out, or it is refused with the flag for each reading.
#include "tests/graph/reading.h"

namespace edgewise::test {
namespace {

struct Way {
  std::string flag;
  ReadOptions options;
  std::string edges;
};

// The refusal names the line and each flag, and each flag gives its reading.
void ExpectDoubt(std::string_view text, int line, const std::vector<Way>& ways) {
  SCOPED_TRACE(text);
  EXPECT_TRUE(Refused(text, fmt::format("edges.txt: line {}", line)));
  for (const auto& [flag, options, edges] : ways) {
    EXPECT_TRUE(Refused(text, flag));
    EXPECT_NO_THROW(EXPECT_EQ(Edges(text, options), edges));
  }
}

void ExpectEdges(const std::vector<std::pair<std::string, std::string>>& tables,
                 const ReadOptions& options = {}) {
  for (const auto& [text, edges] : tables)
    EXPECT_NO_THROW(EXPECT_EQ(Edges(text, options), edges) << text) << text;
}

ReadOptions Columns(const char* source, const char* target) {
  return {.source_column = source, .target_column = target};
}

std::string Chain(int from, int to) {
  std::string rows;
  for (int v = from; v < to; ++v) rows += fmt::format("s{0}x s{1}x\n", v, v + 1);
  return rows;
}

TEST(Refusal, ShowsTheFirstRowsAsTheyWereSplit) {
  EXPECT_TRUE(
      Refused("\nwho;whom\nDoe, J;x\n", "\n    line 2: 'who' 'whom'\n    line 3: 'Doe, J' 'x'"));
}

TEST(Delimiter, ThatSplitsEvenlyGoesBeforeBlanksUnlessItCutsTheIds) {
  ExpectEdges({{"1\t2\tRoute 66\n2\t3\tRoute 1\n", "1>2 2>3"},
               {"Paul Simon\t5\nJohn Paul\t5\n", "Paul Simon>5 John Paul>5"},
               {"0,0 0,1\n0,1 1,1\n", "0,0>0,1 0,1>1,1"},
               {"gi|1 gi|2\ngi|2 gi|3\n", "gi|1>gi|2 gi|2>gi|3"},
               {"a,b,x;y\nb,c,x;z\n", "a>b b>c"},
               {"a b 0,5\nb c 1,5\n", "a>b b>c"},
               {"\t1\t2\n\t2\t3\n", "1>2 2>3"},
               {"to,from\n1 2\n2 3\n", "2>1 3>2"},
               {"```\n+---+----+\n| from | to |\n+---+----+\n| a | b |\n```\n", "a>b"}});
  ExpectDoubt("a,b;c\n", 1,
              {{"--delimiter semicolon", {.delimiter = ';'}, "a,b>c"},
               {"--delimiter comma", {.delimiter = ','}, "a>b;c"}});
  ExpectDoubt("a b 0,5\n", 1,
              {{"--delimiter comma", {.delimiter = ','}, "a b 0>5"},
               {"--delimiter blank", {.delimiter = ' '}, "a>b"}});
}

TEST(Header, NamesTheEndsOrHasAWordAboveNumbers) {
  ExpectEdges({{"FROM,TO\na,b\n", "a>b"},
               {"Weight,Target,id,Source\n3,b,0,a\n", "a>b"},
               {"left right\n1 2\n2 3\n", "1>2 2>3"},
               {"who,whom,km\nash,elm,1\nelm,fir,2\n", "ash>elm elm>fir"},
               {"gene_a\tgene_b\nTP53\tMDM2\n", "TP53>MDM2"},
               {"node1,node2,weight\nnode1,node3,5\n", "node1>node3"},
               {"# made today\n# target source\n1 2\n", "2>1"},
               {"# from here to there\n1 2 3 4\n", "1>2"},
               {"source,target\n", ""}});
  ExpectEdges({{"# who,whom,year,weight\nash,elm,1999,2\nelm,fir,2001,3\n", "ash>elm:2 elm>fir:3"}},
              {.weighted = true});
}

TEST(FirstRow, IsAnEdgeIfItHasANumberOrAnEndThatRecursOrIsAlone) {
  ExpectEdges({{"hub 1\n1 2\n", "hub>1 1>2"},
               {"ash elm 1\nfir oak 2\n", "ash>elm fir>oak"},
               {"u v\nv w\n", "u>v v>w"},
               {"a b NA\nb c 1\n", "a>b b>c"},
               {"from to 5\nto be 3\n", "from>to to>be"},
               {"left right\n", "left>right"}});
  EXPECT_EQ(Read("ash elm\n" + Chain(0, 2000) + "elm fir\n").graph.info().edges, 2002);
  EXPECT_EQ(Edges(ReadBytes({{"1", "ash elm\nfir oak\n"}, {"2", "oak elm\nyew fir\n"}}, {})),
            "ash>elm fir>oak oak>elm yew>fir");
}

TEST(FirstRow, ThatMayBeEitherIsRefused) {
  for (const auto& [first, rest, edges] : {std::tuple("who>whom", "ash elm\n", "ash>elm"),
                                           {"a>b", "c d\n", "c>d"},
                                           {"BRCA1>BRCA2", "TP53 MDM2\n", "TP53>MDM2"},
                                           {"0>1", "ash elm\n", "ash>elm"},
                                           {"source>target", "source a\n", "source>a"}}) {
    std::string text = fmt::format("{}\n{}", first, rest);
    std::ranges::replace(text, '>', ' ');
    ExpectDoubt(text, 1,
                {{"--header", {.header = true}, edges},
                 {"--no-header", {.header = false}, fmt::format("{} {}", first, edges)}});
  }
  EXPECT_TRUE(Refused("from to\n" + Chain(0, 2000) + "to be\n",
                      "line 2002: the id 'to' is also in line 1"));
  EXPECT_TRUE(Rejects("1: line 1: this row may be a header",
                      [] { ReadBytes({{"1", "who,whom\na,b\n"}, {"2", "who,whom\nb,c\n"}}, {}); }));
  ExpectDoubt("a,b\nsource,target\nb,c\n", 2,
              {{"--skip-lines 1", {.skip_lines = 1}, "b>c"},
               {"--no-header", {.header = false}, "a>b source>target b>c"}});
}

TEST(RowNumbers, AreNoEnd) {
  ExpectEdges({{",0,1\n0,7,8\n1,8,9\n2,9,5\n", "7>8 8>9 9>5"},
               {"Unnamed: 0.1,Unnamed: 0,x,y\n0,0,7,8\n", "7>8"},
               {"V1 V2\n1 1 2\n2 2 3\n3 3 1\n", "1>2 2>3 3>1"}});
  ExpectDoubt("from,to\n1,2,7\n2,3,8\n", 1,
              {{"--source-column 2 --target-column 3", Columns("2", "3"), "2>7 3>8"},
               {"--source-column 1 --target-column 2", Columns("1", "2"), "1>2 2>3"}});
}

TEST(Ends, AreTheOnePairThatFits) {
  for (const char* header :
       {"id,source_name,target_name", "id,init_node,term_node", "id,from_bus,to_bus",
        "name,bus0,bus1", "id,:START_ID(Person),:END_ID(Person)", "start,Source,Target"})
    EXPECT_EQ(Edges(fmt::format("{}\n5,a,b\n", header)), "a>b") << header;
  ExpectEdges({{"weight,x,y\n1,10,11\n", "10>11"},
               {"x,y,z\n1,5,0\n5,2,0\n", "1>5 5>2"},
               {"a b red\nb c blue\n", "a>b b>c"},
               {"1 2 5\n2 3 1\n3 4 2\n4 5 3\n", "1>2 2>3 3>4 4>5"}});
}

TEST(Ends, ThatNothingNamesOrThatTwoPairsMayBeAreRefused) {
  ExpectDoubt("u,v,from,to\n1,2,2,1\n", 1,
              {{"--source-column 'u' --target-column 'v'", Columns("u", "v"), "1>2"},
               {"--source-column 'from' --target-column 'to'", Columns("from", "to"), "2>1"}});
  ExpectDoubt("who,whom,start,end\na,b,1,2\nb,c,3,4\n", 1,
              {{"--source-column 'who'", Columns("who", ""), "a>b b>c"},
               {"--source-column 'start'", Columns("start", "end"), "1>2 3>4"}});
  ExpectDoubt("id,x,y\n1,7,5\n2,5,9\n3,9,1\n", 1,
              {{"--source-column 'x' --target-column 'y'", Columns("x", "y"), "7>5 5>9 9>1"}});
  ExpectDoubt("V1,V2,V3\na,pp,b\nb,pp,c\n", 1,
              {{"--target-column 'V3'", Columns("", "V3"), "a>b b>c"}});
  ExpectDoubt("20 1 2\n20 2 3\n40 3 1\n60 1 4\n", 1,
              {{"--source-column 2 --target-column 3", Columns("2", "3"), "1>2 2>3 3>1 1>4"}});
  ExpectDoubt("1 - 2\n2 - 3\n", 1,
              {{"--source-column 1 --target-column 3", Columns("1", "3"), "1>2 2>3"}});
  ExpectDoubt("e 1 2\ne 1 3\ne 2 3\n", 1,
              {{"--source-column 2 --target-column 3", Columns("2", "3"), "1>2 1>3 2>3"}});
  EXPECT_TRUE(Refused("Id,Label\n1,Ash\n2,Elm\n", "nothing says which columns"));
  EXPECT_TRUE(Refused("id,friend1,friend2\n1,2,3\n2,3,1\n3,1,2\n", "nothing says which columns"));
}

TEST(Weights, AreTheColumnOfThatNameOrTheOnlyNumbersLeftOrTheThird) {
  ExpectEdges({{"u,v,year,Weight\na,b,1999,2\n", "a>b:2"},
               {"u,v,name,km\na,b,High St,2\n", "a>b:2"},
               {"a b 2 1999\n", "a>b:2"}},
              {.weighted = true});
  EXPECT_TRUE(Refused("u,v,km,year\na,b,2,1999\n",
                      "--weight-column 'km', or --weight-column 'year'", {.weighted = true}));
  EXPECT_TRUE(Refused("u,v,key\na,b,1\n", "no column is named weight", {.weighted = true}));
  EXPECT_EQ(Edges("u,v,Length,length\na,b,1,2\n", {.weight_column = "length"}), "a>b:2");
  EXPECT_TRUE(Refused("u,v,Length,length\na,b,1,2\n", "may mean 'Length' or 'length'",
                      {.weight_column = "LENGTH"}));
}

TEST(Direction, ThatATableStatesIsBelievedUnlessAFlagSaysOtherwise) {
  const auto is_directed = [](std::string_view text, const ReadOptions& options = {}) {
    return Read(text, options).graph.info().directed;
  };
  EXPECT_TRUE(is_directed("# Directed graph\n1 2\n2 1\n2 3\n"));
  EXPECT_FALSE(is_directed("# Directed graph\n1 2\n", {.directed = false}));
  EXPECT_FALSE(is_directed("# Undirected graph, not directed\n1 2\n"));
  EXPECT_FALSE(is_directed("Source,Target,Type\na,b,Undirected\n"));
  EXPECT_FALSE(is_directed("Source,Target,Type\na,b,road\n"));
  EXPECT_EQ(Edges("Source,Target,Type\na,b,Undirected\nb,c,directed\n"), "a>b b>a b>c");
  EXPECT_TRUE(
      ReadBytes({{"1", "# Directed graph\n1 2\n"}, {"2", "2 3\n"}}, {}).graph.info().directed);
  EXPECT_TRUE(
      Refused("Source,Target,Type\na,b,Directed\nb,c,\n", "line 3: the type '' is neither"));
  EXPECT_TRUE(is_directed("Source,Target,Type\na,b,Directed\nb,c,\n", {.directed = true}));
  ExpectDoubt("# Not directed\n1 2\n2 1\n", 1,
              {{"--directed", {.directed = true}, "1>2 2>1"},
               {"--undirected", {.directed = false}, "1>2"}});
}

TEST(Direction, OfACommentGivesWayIfEveryEdgeStandsBothWays) {
  const std::string comment = "# Directed graph\n";
  EXPECT_EQ(Edges(comment + "1 2\n2 1\n1 2\n3 3\n"), "1>2 3>3");
  EXPECT_EQ(Edges(comment + "1 2 5\n2 1 7\n", {.weighted = true}), "1>2:5 2>1:7");
  EXPECT_EQ(
      Edges(comment + "1 2 1\n2 1 3\n1 2 2\n", {.weighted = true, .repeats = RepeatRule::kSum}),
      "1>2:3");
}

TEST(Rows, ThatMayBeNoEdgesAreRefused) {
  const ReadOptions as_edges = {.format = "edgelist"};
  ExpectDoubt("1 2 3\n2 3\n", 2,
              {{"--format adjacency-list", {.format = "adjacency-list"}, "1>2 1>3 2>3"},
               {"--format edgelist", as_edges, "1>2 2>3"}});
  ExpectDoubt("0 2 0\n2 0 5\n0 5 0\n", 1,
              {{"--format matrix", {.format = "matrix"}, "1>2 2>3"},
               {"--format edgelist", as_edges, "0>2 0>5"}});
  ExpectDoubt("4 3\n1 2\n2 3\n3 4\n", 1,
              {{"--skip-lines 1", {.skip_lines = 1}, "1>2 2>3 3>4"},
               {"--no-header", {.header = false}, "4>3 1>2 2>3"}});
  EXPECT_TRUE(Refused("2001 2000\n" + Chain(0, 2000), "line 1: this row may count the vertices"));
  ExpectDoubt("x,y\n#a,y\nx,z\n", 2,
              {{"--comments", {.comments = true}, "x>y x>z"},
               {"--no-comments", {.comments = false}, "x>y #a>y x>z"}});
  ExpectDoubt("#a #b\n#b #c\n", 1, {{"--no-comments", {.comments = false}, "#a>#b #b>#c"}});
  ExpectDoubt("from,to\nid,id\n1,2\n2,3\n3,4\n", 2,
              {{"--ids exact", {.ids = IdRule::kExact}, "id>id 1>2 2>3 3>4"}});
  EXPECT_TRUE(
      Refused("1 2\n2 3\n3 4\n4 NA\n", "line 4: this row has words where the others have numbers"));
  EXPECT_TRUE(Refused("from,to,km\nname,name,km\na,b,1\nb,c,2\n", "line 2: this row has words"));
  ExpectDoubt("1: 2 3\n2: 3 4\n", 1,
              {{"--format adjacency-list", {.format = "adjacency-list"}, "1>2 1>3 2>3 2>4"}});
  EXPECT_TRUE(Refused(",x,y\nA,1,0\nB,0,1\nC,1,1\n", "may be an adjacency matrix"));
  EXPECT_TRUE(Refused("(1, 2)\n(2, 3)\n", "edges.txt: line 1"));
}

TEST(TableOfVertices, AmongThePartsAddsItsVertices) {
  const NamedBytes edges = {"edges.csv", "Source,Target\n1,2\n"};
  for (const char* nodes : {"Label,Id\nAsh,1\nElm,2\nFir,3\n", "1,Ash\n2,Elm\n3,Fir\n"}) {
    const ReadResult read = ReadBytes({edges, {"nodes.csv", nodes}}, {});
    EXPECT_EQ(Edges(read), "1>2");
    EXPECT_THAT(Ids(read), ElementsAre("1", "2", "3"));
  }
  EXPECT_TRUE(Rejects("nodes.csv: line 1: this is like a table of vertices, but no edge",
                      [&] { ReadBytes({edges, {"nodes.csv", "Id,Label\nn1,Ash\n"}}, {}); }));
}

TEST(ListOfVertices, MayHaveAHeader) {
  const Scratch scratch;
  const std::string edges = scratch.Write("edges", "1 2\n");
  const auto ids = [&](const char* list) {
    return Ids(ReadGraph({edges}, {.vertices_file = scratch.Write("list", list)}));
  };
  for (const char* list :
       {"3\n1\n", "Id\n3\n1\n", "station\n3\n1\n", "Label;Id\nFir;3\nAsh;1\n", ",0\n0,3\n1,1\n"})
    EXPECT_THAT(ids(list), ElementsAre("3", "1", "2")) << list;
  EXPECT_THAT(ids("Doe, J\nOld Town, East\n"), ElementsAre("Doe, J", "Old Town, East", "1", "2"));
  EXPECT_TRUE(Rejects("several cells, and no header", [&] { ids("3,Fir\n1,Ash\n"); }));
}

}  // namespace
}  // namespace edgewise::test
