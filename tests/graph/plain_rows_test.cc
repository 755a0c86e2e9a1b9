// Runs of plain rows, which are read on several threads, against the same rows read one by one.
#include <random>

#include "tests/graph/reading.h"

namespace edgewise::test {
namespace {

// A blank at the end of a row changes nothing, but the row is then not plain. Now and then there is
// another reason. Ids are dense, sparse and huge, and many rows repeat an edge.
std::string RandomRows(std::uint32_t seed, int count, char delimiter, std::string_view ending) {
  std::mt19937 random(seed);
  const auto id = [&] {
    const std::uint64_t number = random() % (random() % 2 == 0 ? 10 : count);
    return number % 50 == 7 ? number << (number % 40) : number;
  };
  std::string text;
  for (int row = 0; row < count; ++row) {
    const std::uint64_t oddity = row < 50 ? 9 : random() % (count / 4);
    const std::uint64_t source = id();
    const std::uint64_t target = id();
    text += fmt::format("{4}{5}{1}{0}{2}{0}{3}.25{6}", delimiter, source, target, random() % 90,
                        oddity == 0 ? "\n" : "", oddity == 1 ? "00" : "", ending);
  }
  return text;
}

TEST(PlainRows, GiveTheGraphOfRowsThatAreReadOneByOne) {
  for (std::uint32_t seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    const char delimiter = " \t,;"[seed % 4];
    const int count = seed < 2 ? 300'000 : 400;
    const ReadOptions options{.directed = seed % 2 == 0, .weighted = seed % 3 != 1, .threads = 3};
    const ReadResult plain =
        Read(RandomRows(seed, count, delimiter, seed % 5 == 4 ? "\r\n" : "\n"), options);
    ReadOptions alone = options;
    alone.threads = 1;
    const ReadResult padded = Read(RandomRows(seed, count, delimiter, " \n"), alone);
    ASSERT_TRUE(Ids(plain) == Ids(padded));
    ASSERT_TRUE(Edges(plain) == Edges(padded));
    ASSERT_GT(plain.repeated_edges, 0);
    ASSERT_EQ(plain.repeated_edges, padded.repeated_edges);
  }
}

TEST(PlainRows, LeaveEachErrorItsLine) {
  std::string rows;
  for (int row = 1; row <= 200'000; ++row) rows += fmt::format("{} {} 1.5\n", row, row + 1);
  const ReadOptions options{.weighted = true, .threads = 3};
  for (const auto& [row, message] :
       {std::pair("1 2 3 4", "line 200001: this row has 4 cells"),
        std::pair("1 2 -3", "line 200001: the weight '-3' is negative"),
        std::pair("1 2 1.2.3", "line 200001: the weight '1.2.3'"),
        std::pair("1 190000.0 1", "line 189999 has the id '190000', and line 200001 has")}) {
    EXPECT_TRUE(Refused(fmt::format("{0}{1}\n{0}", rows, row), message, options));
  }
}

}  // namespace
}  // namespace edgewise::test
