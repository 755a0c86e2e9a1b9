// edgewise run: one algorithm or a job of several steps, on a cluster of the user's or a private
// one.
#include <algorithm>
#include <future>
#include <optional>
#include <utility>

#include "clients/cli/flags/algorithm_flags.h"
#include "clients/cli/flags/cluster_flags.h"
#include "clients/cli/flags/graph_flags.h"
#include "clients/cli/flags/job_flags.h"
#include "clients/cli/flags/local_flags.h"
#include "clients/cli/output/console.h"
#include "clients/cli/output/result_output.h"
#include "common/errors.h"
#include "common/text.h"
#include "graph/io/table/names.h"

namespace edgewise::cli {
namespace {

constexpr Duration kTimeToSaveAndStop = std::chrono::seconds(10);

std::optional<ExplainFormat> ExplainFormatOf(const Arguments& arguments) {
  if (!arguments.Has("--explain")) return std::nullopt;
  const std::string format = arguments.Text("--explain");
  if (format == "dot") return ExplainFormat::kDot;
  if (!format.empty() && format != "text")
    Reject("--explain takes =dot or nothing, not {}", Quoted(format));
  return ExplainFormat::kText;
}

std::vector<std::string> InputFiles(const Arguments& arguments) {
  std::vector<std::string> files = FilesOfOptions(arguments);
  std::ranges::copy(arguments.Words("FILE"), std::back_inserter(files));
  files.push_back(arguments.Text("--vertices"));
  files.push_back(arguments.Text("--config"));
  return files;
}

void CheckNoInputIsOverwritten(const Arguments& arguments, const JobFile& asked) {
  std::vector<std::string> files = InputFiles(arguments);
  files.insert(files.end(), asked.files.begin(), asked.files.end());
  CheckNotAnInput("--report", arguments.Text("--report"), files);
  for (const auto& [name, path] : OutputPaths(arguments, asked.job.outputs))
    CheckNotAnInput("--output", path, files);
}

void CheckUsage(const Arguments& arguments) {
  if (std::ranges::count(InputFiles(arguments), "-") > 1)
    Reject("standard input can be read only once");
  const std::vector<std::string> output_flags = {"--output", "--table", "--report", "--spreadsheet",
                                                 "--no-spreadsheet"};
  if (arguments.Has("--detach")) {
    constexpr const char* kGoesWithResult = "goes with `edgewise result` when the job is detached";
    arguments.Forbid({"--explain"}, "runs nothing, so there is nothing to --detach");
    arguments.Forbid(output_flags, kGoesWithResult);
    if (!arguments.Has("--top")) arguments.Forbid({"--by"}, kGoesWithResult);
    if (!arguments.Has("FILE")) arguments.Forbid({"--keep-columns"}, kGoesWithResult);
  }
  if (arguments.Has("--explain"))
    arguments.Forbid({"--output", "--report", "--keep-columns"},
                     "is for a run; --explain prints to standard output");
}

// A map looks for its places among all columns, and a position counts among all.
Graph ReadForOutput(const Arguments& arguments, const std::optional<ResultOutput>& output) {
  ReadOptions options = ReadOptionsOf(arguments);
  if ((output && output->has_map()) || !std::ranges::all_of(options.keep_columns, graph::IsName))
    options.keep_columns = {"all"};
  return ReadAndTell(arguments, arguments.Words("FILE"), options).graph;
}

// The graph that a job is submitted on: a stored one, or an upload that goes when this does.
class JobGraph {
 public:
  JobGraph(const Client& client, const Arguments& arguments, const std::optional<Graph>& upload)
      : client_(client),
        is_upload_(upload.has_value()),
        info_(upload ? client.UploadGraph(*upload) : client.GetGraph(arguments.Text("--graph"))) {
    if (!upload) CheckFlagsFit(arguments, info_);
  }
  JobGraph(const JobGraph&) = delete;
  JobGraph& operator=(const JobGraph&) = delete;

  ~JobGraph() {
    try {
      if (is_upload_) client_.DropGraph(info_.name);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): it will expire by itself
    }
  }

  const GraphInfo& info() const { return info_; }

 private:
  const Client& client_;
  const bool is_upload_;
  const GraphInfo info_;
};

// An interrupt cancels the job, which keeps its checkpoint; even one that comes while the job is
// being submitted.
std::string SubmitAndAwait(const Client& client, const Job& job, ResultOutput& output,
                           Interrupts& interrupts, std::optional<JobGraph>& graph) {
  const std::shared_future<std::string> id =
      std::async(std::launch::deferred, [&] { return client.SubmitJob(job); });
  const auto cancel = [&client, id] {
    try {
      client.CancelJob(id.get());
    } catch (const Error& error) {
      Console::Warn(fmt::format("could not cancel the job: {}", error.what()));
    }
  };
  const Interrupts::Scope cancelling(interrupts, cancel, kTimeToSaveAndStop);
  id.get();
  graph.reset();
  output.Await(client, id.get());
  if (interrupts.signal() != 0) Fail(ErrorCode::kCancelled, "interrupted");
  return id.get();
}

void Run(const Arguments& given, Interrupts& interrupts) {
  const Arguments arguments = given.Has("--job") ? given.Moved("ALGORITHM", "FILE") : given;
  CheckUsage(arguments);
  const std::optional<ExplainFormat> explain = ExplainFormatOf(arguments);
  JobFile asked = ReadJobFlags(arguments);
  std::optional<LocalClusterOptions> local_options;
  if (WantsLocalCluster(arguments)) local_options = ReadLocalFlags(arguments);
  Job& job = asked.job;
  std::optional<ResultOutput> output;
  if (!explain && !arguments.Has("--detach")) {
    CheckNoInputIsOverwritten(arguments, asked);
    output.emplace(arguments, job.outputs);
  }

  // A fault in the cluster shows before a large file is read.
  std::optional<LocalCluster> local;
  if (local_options) {
    local_options->is_for_one_job = true;
    local.emplace(*local_options);
  }
  std::optional<Graph> upload;
  if (arguments.Has("FILE")) upload = ReadForOutput(arguments, output);
  if (upload && output) output->CheckCanWrite(*upload);
  const Client client = local ? local->client() : Connect(arguments);
  std::optional<JobGraph> graph;
  if (upload || arguments.Has("--graph")) {
    const GraphInfo& info =
        graph.emplace(client, arguments, std::exchange(upload, std::nullopt)).info();
    NameGivenGraph(job, info.name);
    if (output) output->CheckCanJoin(job, info);
  }

  if (output) {
    const std::string id = SubmitAndAwait(client, job, *output, interrupts, graph);
    output->Write(client, id);
    if (local) client.ForgetJob(id);
  } else {
    Print(explain ? client.ExplainJob(job, *explain) : client.SubmitJob(job) + '\n');
  }
}

}  // namespace

Command RunCommand() {
  using enum Takes;
  return {
      .name = "run",
      .summary = "Run an algorithm or a job of several steps, and print the result",
      .groups =
          {{"Options",
            {{"ALGORITHM", kOptionalWord, "", "One that `edgewise algorithms` lists"},
             GraphFiles(),
             {"--graph", kValue, "NAME", "Take a graph that the cluster stores, instead of files"},
             {"--job", kValue, "FILE", "Run the steps in this TOML file, instead of an algorithm"},
             {"--largest-component", kNothing, "",
              "Take only the largest weak component of the graph"},
             {"--detach", kNothing, "", "Print the job's id, and do not wait for it"},
             {"--request-id", kValue, "ID",
              "If the cluster has a job with this id, take that and run no other"},
             {"--explain", kOptionalValue, "",
              "Print the task graph and run nothing; =dot for Graphviz"}}},
           AlgorithmFlags(),
           GraphFlags(),
           ResultOutput::Flags(),
           LocalFlags(),
           ClusterFlags()},
      .run = Run};
}

}  // namespace edgewise::cli
