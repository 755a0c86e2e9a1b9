#include <gmock/gmock.h>

#include <cmath>

#include "clients/cli/output/progress.h"
#include "clients/cli/output/table_writer.h"
#include "tests/support/errors.h"

namespace edgewise::test {
namespace {

using namespace std::chrono_literals;
using cli::TableFormat;
using testing::HasSubstr;

RecordBatch Typed(const Table& table) {
  RecordBatch batch{.directed = table.directed};
  for (const Column& column : table.columns) {
    TypedColumn& typed = batch.columns.emplace_back(TypedColumn{Strings(), column.name});
    if (const auto* const numbers = std::get_if<Column::Numbers>(&column.values)) {
      typed.values = *numbers;
      continue;
    }
    for (const std::string& text : column.text()) std::get<Strings>(typed.values).push_back(text);
  }
  return batch;
}

// With the warnings after it.
std::string Written(const Table& table, TableFormat format,
                    graph::Formulas formulas = graph::Formulas::kGuard) {
  std::string text;
  graph::Output out([&](std::string_view more) { text += more; });
  const auto writer = cli::TableWriter::For(format, out, formulas);
  writer->Add(Typed(table));
  writer->Finish();
  out.Flush();
  for (const std::string& warning : out.warnings()) text += warning;
  return text;
}

TEST(Numbers, HaveTheFewestDigitsAndAnExponentOnlyWhenFarFromOne) {
  const Table table{
      {{"x", Column::Numbers{0, 2, 100000, 0.5, 0.1 + 0.2, 1e-4, 9e-5, 9999999999999998.0, 1e16}}}};
  EXPECT_EQ(Written(table, TableFormat::kCsv),
            "x\n0\n2\n100000\n0.5\n0.30000000000000004\n0.0001\n9e-05\n9999999999999998\n1e+16\n");
}

TEST(Ids, AreQuotedOnlyWhereTheyWouldNotReadBack) {
  const Table table{{{"id", Column::Text{"a b", " a", "a,b", "a\tb", "a\nb"}}}};
  EXPECT_EQ(Written(table, TableFormat::kCsv), "id\na b\n\" a\"\n\"a,b\"\na\tb\n\"a\nb\"\n");
  EXPECT_EQ(Written(table, TableFormat::kTsv), "id\na b\n\" a\"\na,b\n\"a\tb\"\n\"a\nb\"\n");
}

TEST(Numbers, ThatAreMissingOrInfiniteHaveAFormThatEachReaderTakes) {
  const Table table{{{"vertex", Column::Text{"7", "b"}}, {"x", Column::Numbers{NAN, INFINITY}}}};
  EXPECT_EQ(Written(table, TableFormat::kCsv), "vertex,x\n7,\nb,inf\n");
  EXPECT_EQ(Written(table, TableFormat::kJsonLines),
            "{\"vertex\":\"7\",\"x\":null}\n{\"vertex\":\"b\",\"x\":\"Infinity\"}\n");
  EXPECT_THAT(Written(table, TableFormat::kGraphMl), HasSubstr(R"(
    <node id="7"><data key="label">7</data></node>
    <node id="b"><data key="label">b</data><data key="x">Infinity</data></node>
)"));
}

TEST(Ids, ThatASpreadsheetWouldRunAreGuardedInCellsAlone) {
  const Table table{{{"id", Column::Text{"-5", "=A1,2", "@b", "\t+c", "a=b", "'=d", "'e"}}}};
  EXPECT_EQ(Written(table, TableFormat::kCsv), "id\n-5\n\"'=A1,2\"\n'@b\n'\t+c\na=b\n''=d\n'e\n");
  EXPECT_EQ(Written(table, TableFormat::kCsv, graph::Formulas::kLeave),
            "id\n-5\n\"=A1,2\"\n@b\n\"\t+c\"\na=b\n'=d\n'e\n");
  EXPECT_THAT(Written(table, TableFormat::kJsonLines), HasSubstr(R"({"id":"@b"})"));
}

TEST(Ids, StayTextInGraphMlEvenAsValues) {
  const Table table{{{"vertex", Column::Text{"<a>\n"}}, {"community", Column::Text{"007"}}}};
  const std::string text = Written(table, TableFormat::kGraphMl);
  EXPECT_THAT(text, HasSubstr(R"(for="node" attr.name="community" attr.type="string")"));
  EXPECT_THAT(text, HasSubstr(R"(<node id="&lt;a&gt;&#10;">)"));
  EXPECT_THAT(text, HasSubstr(R"(<data key="community">007</data>)"));
}

TEST(Formats, ThatCannotBeWrittenAreNotFakedWithCsv) {
  EXPECT_EQ(cli::FormatOf("scores"), TableFormat::kCsv);
  EXPECT_EQ(cli::FormatOf("scores.TXT"), TableFormat::kCsv);
  EXPECT_TRUE(Rejects("cannot write .gpkg files", [] { cli::FormatOf("scores.gpkg"); }));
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
