// Estimates, communities and the everyday algorithms, as users ask for them.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/process.h"

namespace edgewise::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

// Two triangles, and a bridge from c to d.
constexpr const char* kBowTie =
    "from,to,weight\na,b,1\nb,c,1\nc,a,8\nc,d,0.5\nd,e,1\ne,f,1\nf,d,1\n";

class BowTie : public testing::Test {
 protected:
  static Outcome Run(const std::string& algorithm, const Words& flags = {}) {
    return Edgewise(Words{"run", algorithm, "-", "--quiet"} + flags, {kBowTie});
  }

  Scratch scratch;
};

TEST_F(BowTie, HasTwoCommunitiesWhoseModularityIsReported) {
  for (const char* const algorithm : {"leiden", "girvan-newman", "label-propagation"}) {
    const Outcome run =
        Edgewise({"run", algorithm, "-", "--report", scratch.Path("report")}, {kBowTie});
    EXPECT_THAT(run.err,
                HasSubstr(std::string("modularity of ") + algorithm + ": 0.357142857143\n"));
    EXPECT_DOUBLE_EQ(nlohmann::json::parse(ReadFile(scratch.Path("report")))["modularity"],
                     5.0 / 14);
  }
  EXPECT_EQ(Run("leiden").out, "vertex,community\na,0\nb,0\nc,0\nd,1\ne,1\nf,1\n");
  EXPECT_EQ(Run("girvan-newman").out, Run("leiden").out);
  EXPECT_EQ(Run("girvan-newman", {"--communities", "2", "--table", "removals"}).out,
            "source,target,edge_betweenness,communities,modularity\nc,d,9,2,0.35714285714285715\n");
}

TEST_F(BowTie, HasDegreesByItsDirectionAndWeights) {
  EXPECT_EQ(Run("degree", {"--top", "1"}).out, "vertex,degree\nc,3\n");
  EXPECT_EQ(Run("degree", {"--directed", "--weighted", "--top", "1", "--by", "in_degree"}).out,
            "vertex,degree,in_degree,out_degree\na,9,8,1\n");
  const Outcome undirected = Run("degree", {"--top", "1", "--by", "in_degree"});
  EXPECT_EQ(undirected.status, 2);
  EXPECT_THAT(undirected.err, HasSubstr("the table has degree"));
}

TEST_F(BowTie, ClustersByWeightsOnlyIfAsked) {
  EXPECT_THAT(Run("clustering").out, StartsWith("vertex,clustering\na,1\n"));
  EXPECT_THAT(Run("clustering", {"--weighted"}).out, StartsWith("vertex,clustering\na,0.25\n"));
  EXPECT_EQ(Run("clustering", {"--weighted", "--unweighted"}).out, Run("clustering").out);
  EXPECT_THAT(Run("clustering", {"--unweighted"}).err, HasSubstr("--unweighted does nothing"));
}

TEST_F(BowTie, ComparesPairsInTheirOrderWithOrWithoutAHeader) {
  for (const char* const text :
       {"d,a\nb,a\nd,a\n", "u v\nd a\nb a\nd a\n", "target;source\na;d\na;b\na;d\n"}) {
    EXPECT_EQ(Run("jaccard", {"--pairs", scratch.Write("pairs", text)}).out,
              "source,target,jaccard\nd,a,0.25\nb,a,0.3333333333333333\nd,a,0.25\n");
  }
  EXPECT_THAT(Run("jaccard", {"--pairs", scratch.Write("pairs", "a,b\nb,z\n")}).err,
              HasSubstr("line 2: the graph has no vertex 'z'"));
}

TEST_F(BowTie, HasPredecessorsWithinARadius) {
  EXPECT_EQ(Run("sssp", {"--weighted", "--source", "a", "--predecessors", "--radius", "2.5"}).out,
            "vertex,distance,predecessor\na,0,\nb,1,a\nc,2,b\nd,2.5,c\ne,inf,\nf,inf,\n");
  EXPECT_THAT(Run("bfs", {"--source", "a", "--radius", "1,2"}).err, HasSubstr("one number"));
}

TEST_F(BowTie, IsSoSmallThatItsEstimatesAreExact) {
  EXPECT_EQ(Run("edge-betweenness", {"--top", "1", "--relative-error", "0.1", "--seed", "3"}).out,
            "source,target,edge_betweenness,lower,upper\nc,d,9,9,9\n");
  EXPECT_THAT(Run("betweenness", {"--error", "0.1", "--confidence", "0.99"}).out,
              StartsWith("vertex,betweenness,lower,upper\na,0,0,0\nb,0,0,0\nc,6,6,6\n"));
  const Outcome routed =
      Edgewise({"run", "edge-betweenness", "-", "--directed", "--top", "1", "--relative-error",
                "0.1", "--trips", scratch.Write("trips", "a,f,2\nf,a,5\n")},
               {kBowTie});
  EXPECT_THAT(routed.out, testing::EndsWith("a,b,2,2,2\n"));
  EXPECT_THAT(routed.err, HasSubstr("unrouted trips of edge-betweenness: 5\n"));
}

TEST_F(BowTie, RefusesWhatWouldPromiseNothing) {
  for (const auto& [flags, words] : std::vector<std::pair<Words, std::string>>{
           {{"--samples", "3", "--top", "2"}, "--relative-error"},
           {{"--relative-error", "0.1"}, "add --top N"},
           {{"--confidence", "0.9"}, "does nothing without --error or --relative-error"},
           {{"--error", "0.1", "--samples", "3"}, "exclude each other"},
           {{"--error", "0"}, "--error must be from"},
           {{"--error", "0.1", "--confidence", "95"}, "--confidence must be from"},
           {{"--error", "0.1", "--radius", "1,2"}, "give --radius one number"}}) {
    const Outcome run = Run("edge-betweenness", flags);
    EXPECT_EQ(run.status, 2) << words;
    EXPECT_THAT(run.err, HasSubstr(words));
  }
  EXPECT_EQ(Run("edge-betweenness", {"--samples", "6", "--top", "1"}).status, 0);
  EXPECT_THAT(Run("edge-vitality", {"--samples", "3", "--top", "1"}).err,
              HasSubstr("drop --samples"));
  EXPECT_EQ(Run("edge-vitality", {"--samples", "6", "--top", "1"}).status, 0);
  EXPECT_EQ(Run("betweenness", {"--samples", "3", "--top", "1"}).status, 0);
}

TEST_F(BowTie, FailsWithoutAResultWhereKatzDoesNotConverge) {
  const Outcome run = Run("katz", {"--alpha", "0.5", "--workers", "2"});
  EXPECT_EQ(run.status, 2);
  EXPECT_EQ(run.out, "");
  EXPECT_THAT(run.err, HasSubstr("about 0.414"));
}

}  // namespace
}  // namespace edgewise::test
