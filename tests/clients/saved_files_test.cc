// The folders of tests/files: small files as people save them. One with expected-error.txt must be
// refused with one of its lines. Then the flags in `remedy`, which the refusal names, must read it.
#include <gmock/gmock.h>

#include <algorithm>
#include <iterator>
#include <sstream>

#include "tests/support/cases.h"
#include "tests/support/scores.h"

namespace edgewise::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

Words FlagsIn(const fs::path& file) {
  std::istringstream words(ReadFile(file));
  return {std::istream_iterator<std::string>(words), {}};
}

Words NamesIn(const fs::path& folder) {
  Words names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder))
    names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

Rows SortedRows(const std::string& csv) {
  Rows rows = ParseCsv(csv);
  std::sort(rows.begin() + 1, rows.end());
  return rows;
}

class SavedFile : public testing::TestWithParam<std::string> {};

TEST_P(SavedFile, IsReadAsItWasMeantOrRefusedWithTheWayToReadIt) {
  const fs::path folder = SourceFolder() / "tests/files" / GetParam();
  SCOPED_TRACE(ReadFile(folder / "NOTE.md"));
  const Words names = NamesIn(folder);
  const auto input =
      std::ranges::find_if(names, [](const auto& name) { return name.starts_with("input."); });
  const Words job =
      Words{"run", "edge-betweenness", folder / *input, "--quiet"} + FlagsIn(folder / "args");
  const Words remedy = FlagsIn(folder / "remedy");

  if (fs::exists(folder / "expected-error.txt")) {
    const Outcome refused = Edgewise(job);
    EXPECT_EQ(refused.status, 2);
    EXPECT_EQ(refused.out, "");
    const auto is_said = [&](const Words& line) { return Contains(refused.err, line.at(0)); };
    EXPECT_TRUE(std::ranges::any_of(ParseCsv(ReadFile(folder / "expected-error.txt")), is_said))
        << refused.err;
    if (remedy.empty()) return;
    EXPECT_THAT(refused.err, HasSubstr(remedy.front()));
  }
  const Outcome run = Edgewise(job + remedy);
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_EQ(run.err, "");
  Rows actual = SortedRows(run.out);
  Rows expected = SortedRows(ReadFile(folder / "expected.csv"));
  EXPECT_TRUE(AreNear(TakeScores(actual), TakeScores(expected)));
  EXPECT_EQ(actual, expected);
}

INSTANTIATE_TEST_SUITE_P(Files, SavedFile,
                         testing::ValuesIn(NamesIn(SourceFolder() / "tests/files")), NameOfCase);

}  // namespace
}  // namespace edgewise::test
