#include "clients/cli/output/result_output.h"

#include <fmt/ranges.h>
#include <unistd.h>

#include <cmath>

#include "clients/cli/flags/graph_flags.h"
#include "clients/cli/output/json.h"
#include "clients/cli/output/progress.h"
#include "common/errors.h"
#include "common/text.h"
#include "coordinator/steps/check.h"
#include "coordinator/steps/result_rows.h"

namespace edgewise::cli {
namespace {

// A snapshot of rounds does not tell how far it is.
std::string GoingOnFrom(double progress) {
  return progress > 0
             ? fmt::format("going on from a checkpoint, at {}%", std::floor(100 * progress))
             : "going on from a checkpoint";
}

JobStatus WatchWithProgress(const Client& client, const std::string& job, const Console& console) {
  bool is_first = true;
  Progress progress(isatty(STDERR_FILENO) != 0, Clock::now());
  try {
    return client.WaitForJob(job, [&](const JobStatus& status) {
      if (std::exchange(is_first, false) && status.resumed_from)
        console.Note(GoingOnFrom(*status.resumed_from));
      PrintAside(progress.Update(status, Clock::now()));
    });
  } catch (const Error&) {
    PrintAside(progress.Clear());
    throw;
  }
}

double SecondsOf(const JobStatus& status) {
  double seconds = 0;
  for (const PhaseTime& phase : status.phases) seconds += phase.seconds;
  return seconds;
}

}  // namespace

std::map<std::string, std::string> OutputPaths(const Arguments& arguments,
                                               const std::vector<std::string>& outputs) {
  const std::string path = arguments.Text("--output", "-");
  const std::size_t gap = path.find("{}");
  const std::string wanted = arguments.Text("--table");
  const std::string names = Printable(fmt::format("{}", fmt::join(outputs, ", ")));
  std::map<std::string, std::string> paths;
  for (const std::string& name : outputs) {
    if (!wanted.empty() && name != wanted) continue;
    paths[name] = path;
    if (gap == std::string::npos) continue;
    // Someone else may have named it.
    if (name.starts_with('.') || name.find('/') != std::string::npos)
      Reject("{} cannot be part of a file's name; write it alone, with --table", Quoted(name));
    paths[name].replace(gap, 2, name);
  }
  if (paths.empty()) Reject("the job has no output {}; it has {}", Quoted(wanted), names);
  if (paths.size() > 1 && gap == std::string::npos) {
    Reject("the job has the outputs {}; choose one with --table, or write all with -o '{{}}.csv'",
           names);
  }
  return paths;
}

ParameterGroup ResultOutput::Flags() {
  using enum Takes;
  return {"Output",
          {{"--output", kValue, "FILE",
            "Write here, as .csv, .tsv, .parquet, .arrow, .jsonl, .graphml, .geojson or .svg "
            "(default: CSV on standard output)",
            "-o"},
           SpreadsheetFlag(),
           NoSpreadsheetFlag(),
           {"--table", kValue, "NAME",
            "Of several outputs, this one. Or put {} in FILE, for each name"},
           {"--keep-columns", kValue, "C,...",
            "Give the scores on the rows of the input, after these columns of it, or all"},
           {"--top", kValue, "N", "Keep the N highest rows, highest first"},
           {"--by", kValue, "COLUMN",
            "The column for --top, or for the colours of a map (default: the first of numbers)"},
           {"--report", kValue, "FILE", "Write the job's tasks and times here, as JSON"},
           QuietFlag()}};
}

ResultOutput::ResultOutput(const Arguments& arguments, const std::vector<std::string>& outputs)
    : console_(arguments),
      options_{.top = arguments.Integer("--top", 1), .keep_columns = KeptColumnsOf(arguments)} {
  const TableFormat format = FormatOf(arguments.Text("--output"));
  if (options_.top) {
    options_.by = arguments.Text("--by");
  } else if (format != TableFormat::kSvg) {
    arguments.Forbid({"--by"}, "does nothing without --top, or a picture");
  }
  options_.keep_ids = format == TableFormat::kGraphMl;
  options_.geometry = IsMap(format);
  if (const std::string path = arguments.Text("--report"); !path.empty())
    report_.emplace(path == "-" ? "/dev/stdout" : path);
  for (const auto& [name, path] : OutputPaths(arguments, outputs)) {
    const TableOutput& table = tables_.try_emplace(name, path, arguments).first->second;
    if (report_ && table.Replaces(*report_)) Reject("--output and --report name the same file");
  }
}

void ResultOutput::CheckCanWrite(const Graph& graph) const {
  for (const auto& [name, table] : tables_) table.CheckCanWrite(graph);
}

void ResultOutput::CheckCanJoin(const Job& job, const GraphInfo& graph) const {
  const auto is_stored = [](const Step& step) {
    return std::holds_alternative<StoredGraph>(step.action);
  };
  if (std::ranges::count_if(job.steps, is_stored) > 1) return;  // The output may be of another.
  for (const auto& [name, table] : tables_)
    coordinator::CheckCanJoin(graph, coordinator::SubjectOf(job, name), options_);
}

void ResultOutput::Await(const Client& client, const std::string& job) {
  const JobStatus status =
      console_.quiet() ? client.WaitForJob(job) : WatchWithProgress(client, job, console_);
  if (report_) {
    report_->Write(ToJson(status));
    report_->Commit();
  }
  if (!status.warning.empty()) Console::Warn(status.warning);
  if (status.error) throw Error(*status.error);
  if (status.state == JobState::kCancelled)
    Fail(ErrorCode::kCancelled, "job {} was cancelled", job);
  for (const GraphInfo& graph : status.graphs) {
    console_.Note(fmt::format("{} has {} and {}", Printable(graph.name),
                              Counted(graph.vertices, "vertex", "vertices"),
                              Counted(graph.edges, "edge")));
  }
  for (const auto& [step, name, value] : status.figures) {
    std::string words = name;
    std::ranges::replace(words, '_', ' ');
    console_.Note(fmt::format("{} of {}: {:.12g}", words, Printable(step), value));
  }
  for (const std::string& line : WhereStagesRan(status)) console_.Note(line);
  console_.Note(fmt::format("computed {} on {} in {}", Counted(status.tasks, "task"),
                            Counted(status.workers.size(), "worker"),
                            FormatSeconds(SecondsOf(status))));
}

void ResultOutput::Write(const Client& client, const std::string& job) {
  for (auto& [name, table] : tables_) {
    options_.output = name;
    client.StreamBatches(job, std::bind_front(&TableOutput::Write, &table), options_);
  }
  for (auto& [name, table] : tables_) table.Commit();
}

}  // namespace edgewise::cli
