#include <gmock/gmock.h>

#include "clients/cli/progress.h"
#include "clients/cli/table_writer.h"
#include "tests/support/errors.h"

namespace edgewise::test {
namespace {

using namespace std::chrono_literals;
using cli::TableFormat;

TEST(Numbers, HaveTheFewestDigitsAndAnExponentOnlyWhenFarFromOne) {
  const Table table{
      {{"x", Column::Numbers{0, 2, 100000, 0.5, 0.1 + 0.2, 1e-4, 9e-5, 9999999999999998.0, 1e16}}}};
  EXPECT_EQ(FormatRows(table, TableFormat::kCsv),
            "0\n2\n100000\n0.5\n0.30000000000000004\n0.0001\n9e-05\n9999999999999998\n1e+16\n");
}

TEST(Ids, AreQuotedOnlyWhereTheyWouldNotReadBack) {
  const Table table{{{"id", Column::Text{"a b", " a", "a,b", "a\tb", "a\nb"}}}};
  EXPECT_EQ(FormatRows(table, TableFormat::kCsv), "a b\n\" a\"\n\"a,b\"\na\tb\n\"a\nb\"\n");
  EXPECT_EQ(FormatRows(table, TableFormat::kTsv), "a b\n\" a\"\na,b\n\"a\tb\"\n\"a\nb\"\n");
}

TEST(Formats, ThatCannotBeWrittenAreNotFakedWithCsv) {
  EXPECT_EQ(cli::FormatOf("scores"), TableFormat::kCsv);
  EXPECT_TRUE(Rejects("cannot write .gz files", [] { cli::FormatOf("scores.csv.gz"); }));
}

TEST(Progress, OnATerminalIsABarWithTheTimeLeft) {
  const Instant start;
  cli::Progress progress(/*on_terminal=*/true, start);
  EXPECT_EQ(progress.Update({.state = JobState::kRunning, .progress = 0.25}, start), "");
  EXPECT_EQ(progress.Update({.state = JobState::kRunning, .progress = 0.5}, start + 100s),
            "\r\x1b[K[###############...............] 50% done, 3 min 20 s left");
  EXPECT_EQ(progress.Update({.state = JobState::kDone}, start + 300s), "\r\x1b[K");
}

TEST(Progress, ElsewhereIsALineNowAndThen) {
  const Instant start;
  cli::Progress progress(/*on_terminal=*/false, start);
  const JobStatus queued{.waiting_for = "workers"};
  const JobStatus running{.state = JobState::kRunning};
  EXPECT_EQ(progress.Update(queued, start + 1s), "waiting for workers\n");
  EXPECT_EQ(progress.Update(queued, start + 2s), "");
  EXPECT_EQ(progress.Update(running, start + 3s), "0% done\n");
  EXPECT_EQ(progress.Update(running, start + 12s), "");
  EXPECT_EQ(progress.Update(running, start + 13s), "0% done\n");
}

}  // namespace
}  // namespace edgewise::test
