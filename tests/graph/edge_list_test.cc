#include "tests/graph/reading.h"

namespace edgewise::test {
namespace {

TEST(EdgeList, ReadsTheSameHoweverItIsSeparatedAndEnded) {
  for (const char* text :
       {"a b 1\nb c 2\n", "a\tb\t1\r\nb\tc\t2", "a,b,1\rb,c,2\r", "a;b;1\nb;c;2\n",
        "a|b|1\nb|c|2\n", " a , b , 1\n\n,,\n b,c,2,\n", "\"a\",\"b\",\"1\"\n\"b\",c,2\n",
        "a\tb\t1\n  b   c 2  \n", "\xEF\xBB\xBF# made by hand\na b 1\n  % later\nb c 2\n"}) {
    EXPECT_EQ(Edges(text, {.weighted = true}), "a>b:1 b>c:2") << text;
  }
}

TEST(EdgeList, KeepsOtherDelimitersInsideIds) {
  EXPECT_EQ(Edges("New York,Los Angeles\nBoston,New York\n"),
            "New York>Los Angeles Boston>New York");
  EXPECT_EQ(Edges("Doe, J\tRoe, R\nRoe, R\tPoe, E\n"), "Doe, J>Roe, R Roe, R>Poe, E");
  EXPECT_EQ(Edges("a b\nb c,d\nc,d e\ne f\nf g\n"), "a>b b>c,d c,d>e e>f f>g");
  EXPECT_EQ(Edges("\"New York\" Boston\n"), "New York>Boston");
  EXPECT_EQ(Edges("\"two\nlines\",\" b \"\n5\" disk,\"say \"\"hi\"\"\"\n", {.header = false}),
            "two\nlines> b  5\" disk>say \"hi\"");
  EXPECT_EQ(Edges("1 2 0,5\n2 3 1,5\n"), "1>2 2>3");
  EXPECT_EQ(Edges("a b {'weight': 1, 'c': 2}\nb c {'weight': 1, 'c': 2}\n"), "a>b b>c");
  EXPECT_EQ(Edges("sp|P1|A,sp|P2|B\n"), "sp|P1|A>sp|P2|B");
  EXPECT_EQ(Edges("1,\t2\n2,\t3\n"), "1>2 2>3");
  EXPECT_EQ(Edges("source\ttarget\n\"Big\" Al\tb\n"), "\"Big\" Al>b");
  EXPECT_EQ(Edges("0,0 0,1\n0,1 1,1\n", {.delimiter = ' '}), "0,0>0,1 0,1>1,1");
}

TEST(EdgeList, SaysHowItWasRead) {
  EXPECT_THAT(Read("#\nu,v,km\n1,2,3\n", {.weighted = true}).notes,
              Contains(HasSubstr("commas separate the cells, below a header in line 2; the ids are "
                                 "in columns 'u' and 'v', the weights in 'km'")));
  EXPECT_THAT(Read("a b 5\n").notes, Contains(HasSubstr("column 3 is left out; pass --weighted")));
  EXPECT_THAT(Read("a b\nb a\n").notes, Contains(HasSubstr("merged 1 repeated edge")));
  EXPECT_THAT(Read("a b 1\nb c 0.3333333333333333\n", {.weighted = true}).notes,
              Contains(HasSubstr("line 2: a weight is a rounded binary float")));
  EXPECT_THAT(Read("").warnings, ElementsAre(HasSubstr("no edges")));
}

TEST(EdgeList, TakesColumnsByNameOrPosition) {
  const char* const text = "km,start,stop,toll\n4,a,b,9\n";
  EXPECT_EQ(Edges(text, {.source_column = "start", .target_column = "STOP", .weight_column = "km"}),
            "a>b:4");
  EXPECT_EQ(
      Edges(text,
            {.header = true, .source_column = "3", .target_column = "2", .weight_column = "4"}),
      "b>a:9");
  EXPECT_EQ(Edges(text, {.weight_column = "km"}), "a>b:4");
  EXPECT_TRUE(Refused(text, "line 1: --source-column 'begin' is not in the header",
                      {.source_column = "begin"}));
  EXPECT_TRUE(Refused(text, "count from 1", {.source_column = "0"}));
  EXPECT_TRUE(
      Refused(text, "need a column of their own", {.source_column = "2", .target_column = "2"}));
  EXPECT_TRUE(
      Refused("id,source,target\n0,1,2\n", "no column is named weight", {.weighted = true}));
}

TEST(EdgeList, TakesAHashAsDataOnlyInARowAsWideAsTheHeader) {
  EXPECT_EQ(Edges("# a,b\nsource,target\n#tag,x\n# a remark\n%y,z\n"), "#tag>x %y>z");
  EXPECT_TRUE(Refused("source,target\na,b\n# c,d\n", "line 3: this line is like a comment"));
  EXPECT_EQ(Edges("source,target\n#tag,\"x\ny\"\n"), "#tag>x\ny");
  EXPECT_EQ(Edges("source,target\n1,2\n#2,3\n"), "1>2");
  EXPECT_EQ(Edges("1 2 # the bridge\n#2 3\n2 4\n"), "1>2 2>4");
}

TEST(EdgeList, NamesTheLineOfARowThatItCannotRead) {
  EXPECT_TRUE(Refused("a,b\nb,c\nc\n", "edges.txt: line 3: the target is missing"));
  EXPECT_TRUE(Refused("New York\tBoston\nBoston\tSan Jose\nLos Angeles\n",
                      "line 3: the target is missing"));
  EXPECT_TRUE(Refused("a\tb\n\tc\n", "line 2: the source (column 1) is empty"));
  EXPECT_TRUE(Refused("1\t2\t5\n3\t\t7\n", "line 2: the target (column 2) is empty"));
  EXPECT_TRUE(Refused("a,b\r\n\r\n\"c,d\r\ne,f\r\n", "line 3: a quote opens here"));
  EXPECT_TRUE(Refused("a,b\nc,d\n\"c\"d,e\n", "line 3: text follows a closing quote"));
  EXPECT_TRUE(Refused("a b\nCaf\x81 b\n", "line 2: 'Caf\\x81 b' is not UTF-8"));
  EXPECT_TRUE(Refused(std::string_view("a b\nc\0 d\n", 9), "line 2: there is a NUL byte"));
  EXPECT_TRUE(Refused("left,right,km\na,b,1\nb,a,far\nb,c,2\n",
                      "line 3: the weight 'far' is not a finite number",
                      {.weighted = true, .header = true}));
  EXPECT_TRUE(Refused("source,target,weight\na,b,1\nb,c,1,5\n", "line 3: this row has 4 cells",
                      {.weighted = true}));
  EXPECT_TRUE(
      Refused("source,target\n1,2\nsource,target\n2,3\n", "line 3: this row repeats the header"));
  EXPECT_TRUE(
      Refused("a b\n" + std::string(17 << 20, 'x'), "line 2: the line is longer than 16 MiB"));
  EXPECT_TRUE(Refused(std::string(5 << 20, '#') + "\na b\n", "line 2: this first row stands too"));
  EXPECT_TRUE(Refused("a,b\nc,d" + std::string(100'000, ','), "line 2: this row has more than"));
  EXPECT_TRUE(Refused("a b\nc " + std::string(65'537, 'x'), "longer than 65,536 bytes"));
}

TEST(EdgeList, SkipsATitleThatCannotBeEdges) {
  for (const char* text :
       {"Roads\nsource,target\n1,2\n", "Roads,,\n,,\nfrom,to,km\n1,2,5\n", "sep=;\nu;v\n1;2\n",
        "Trips from here to there\nsource,target\n1,2\n", "Trips from here to there\nu v\n1 2\n",
        "By,me\nOn,Monday\n\nSource,Target\n1,2\n", "Roads\nleft\tright\n1\t2\n", "Roads\n1 2\n"}) {
    const ReadResult read = Read(text);
    EXPECT_EQ(Edges(read), "1>2") << text;
    EXPECT_THAT(read.notes, Contains(HasSubstr("is a title")));
  }
  EXPECT_EQ(Edges("Roads\nwho,whom\na,b\n", {.header = true}), "a>b");
  EXPECT_EQ(Edges("Roads\nwho,whom\na,b\n", {.source_column = "whom"}), "b>a");
  EXPECT_EQ(Edges("Roads,\n,\na,b\n"), "a>b");
  EXPECT_EQ(Edges("sep=;\na;b\n"), "a>b");
  EXPECT_EQ(Edges("3\n1 2\n", {.skip_lines = 1}), "1>2");
}

TEST(EdgeList, TakesNoEdgeForATitle) {
  EXPECT_EQ(Edges("s u\n\nu v\nv x\n"), "s>u u>v v>x");
  EXPECT_EQ(Edges("a b\nb d\n\n1 2\n2 3\n"), "a>b b>d 1>2 2>3");
  EXPECT_EQ(Edges("a b\n\nsource target\n", {.header = false}), "a>b source>target");
  EXPECT_TRUE(Refused("3\n1 2\n2 3\n", "line 1: the target is missing"));
  EXPECT_TRUE(Refused("Roads\na,b\nb,c\n", "If it is a title, pass --skip-lines 1"));
}

TEST(EdgeList, ReadsWeightsWithEitherDecimalMark) {
  for (const char* text :
       {"a;b;0,5\nb;c;1.234,5\n", "a\tb\t,5\nb\tc\t1 234,50\n", "a|b|5,0e-1\nb|c|1234,5\n",
        "from to weight\na b 0,5\nb c 1234,5\n", "a,b,\"0,500\"\nb,c,\"1234,5\"\n",
        "a,b,0.5\nb,c,\"1,234.5\"\n", "a;b;0.5\nb;c;1'234.5\n"}) {
    EXPECT_EQ(Edges(text, {.weighted = true}), "a>b:5 b>c:12345") << text;
  }
  EXPECT_EQ(Edges("Doe, J;Roe, R;1,5\n", {.weighted = true}), "Doe, J>Roe, R:15");
}

TEST(EdgeList, DoesNotGuessWhatAMarkBeforeThreeDigitsMeans) {
  EXPECT_TRUE(Refused("a;b;7\nb;c;1,234\n", "line 2: the weight '1,234' may be 1.234 or 1234",
                      {.weighted = true}));
  EXPECT_EQ(Edges("a;b;7\nb;c;1,234\n", {.weighted = true, .decimal_mark = '.'}), "a>b:7 b>c:1234");
  EXPECT_EQ(Edges("a;b;1,234\nb;c;0,5\n", {.weighted = true}), "a>b:1234 b>c:500");
  EXPECT_EQ(Edges("a;b;1.234\nb;c;0,5\n", {.weighted = true}), "a>b:12340 b>c:5");
  EXPECT_TRUE(Refused("a;b;1.234\n", "pass --decimal-mark comma", {.weighted = true}));
  EXPECT_EQ(Edges("a;b;1.234\nb;c;1\n", {.weighted = true, .decimal_mark = ','}), "a>b:1234 b>c:1");
  EXPECT_TRUE(Refused("a;b;0,5\nb;c;0.5\n", "line 2: the weight '0.5' does not go with the decimal",
                      {.weighted = true}));
  std::string late;
  for (int row = 0; row < 2000; ++row) late += "a;b;1.234\n";
  EXPECT_TRUE(Refused(late + "a;b;0,5\n", "line 2001: the weight '0,5'", {.weighted = true}));
}

TEST(EdgeList, TakesWeightsFromTheAttributesThatNetworkXWrites) {
  for (const char* text :
       {"a b {'weight': 2}\nb c {'note': \"it's, {'weight': 9\", 'weight': np.float64(3.0)}\n",
        "a,b,{'weight': 2, 'km': 1}\nb,c,{'km': {'weight': 9}, 'weight': 3}\n",
        "a, b, {'weight': 2}\nb, c, {'weight': 3}\n",
        "a\tb\t{\"Weight\": 2}\nb\tc\t{\"Weight\": \"3\"}\n"}) {
    EXPECT_EQ(Edges(text, {.weighted = true}), "a>b:2 b>c:3") << text;
  }
  EXPECT_EQ(Edges("a b {'weight': 2, 'km': 7}\n", {.weight_column = "km"}), "a>b:7");
  EXPECT_TRUE(Read("a b {'weight': 2}\n").weights_left_out);
  EXPECT_TRUE(
      Refused("a b {'weight': 2}\nb c {}\n", "line 2: '{}' has no 'weight'", {.weighted = true}));
  EXPECT_EQ(Edges("(0, 0) (0, 1) {}\n"), "(0, 0)>(0, 1)");
}

TEST(EdgeList, GoesOnUnderTheHeaderOfThePartBefore) {
  EXPECT_EQ(Edges(ReadBytes({{"1", "weight,target,source\n1,b,a\n"},
                             {"2", "2,c,b\n3,d,c\n"},
                             {"3", "source,weight,target\nd,4,e\n"}},
                            {.weighted = true})),
            "a>b:1 b>c:2 c>d:3 d>e:4");
  EXPECT_EQ(Edges(ReadBytes({{"1", "target,source\nb,a\n"}, {"2", "b c\n"}}, {})), "a>b b>c");
}

TEST(EdgeList, SpansFilesAfterTheListedVertices) {
  const Scratch scratch;
  const ReadResult read = ReadGraph(
      {scratch.Write("1.csv", "source,target,weight\na,b,5\n"),
       scratch.Write("2.txt", "\nb c 1\nb a 2\n")},
      {.weighted = true, .vertices_file = scratch.Write("v", "# ids\nc\n \"#lone\" \n\nc\n")});
  const graph::LabeledGraph& graph = graph::GraphAccess::Unwrap(read.graph);
  EXPECT_EQ(Edges(read), "a>b:2 b>c:1");
  EXPECT_THAT((std::vector{graph.ids[0], graph.ids[1], graph.ids[2], graph.ids[3]}),
              ElementsAre("c", "#lone", "a", "b"));
  EXPECT_EQ(graph.origins.Locate(0), scratch.Path("2.txt") + ": line 3: ");
  EXPECT_EQ(graph.origins.Locate(1), scratch.Path("2.txt") + ": line 2: ");
}

}  // namespace
}  // namespace edgewise::test
