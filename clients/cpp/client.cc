#include "edgewise/client.h"

#include <iterator>
#include <utility>

#include "clients/cpp/connection.h"
#include "common/match.h"
#include "common/text.h"
#include "edgewise/v1/edgewise.grpc.pb.h"
#include "protocol/api_codec.h"
#include "protocol/graph_codec.h"
#include "protocol/job_codec.h"
#include "protocol/rpc.h"

namespace edgewise {
namespace {

using Stub = v1::Edgewise::Stub;

// One call, in each of the shapes that the API has.
class Call {
 public:
  explicit Call(const Channel& channel) : channel_(channel), stub_(channel.grpc) {}

  template <typename Request, typename Response>
  Response Ask(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
               const Request& request) {
    Response response;
    CheckCall((stub_.*method)(&context_, request, &response), channel_);
    return response;
  }

  // Calls `write` with a sink for the requests.
  template <typename Request, typename Response>
  Response Tell(std::unique_ptr<grpc::ClientWriter<Request>> (Stub::*method)(grpc::ClientContext*,
                                                                             Response*),
                const auto& write) {
    Response response;
    const auto writer = (stub_.*method)(&context_, &response);
    write(SinkOf<Request>(*writer));
    writer->WritesDone();
    CheckCall(writer->Finish(), channel_);
    return response;
  }

  // Calls `take` with each response, decoded.
  template <typename Request, typename Response>
  void Listen(std::unique_ptr<grpc::ClientReader<Response>> (Stub::*method)(grpc::ClientContext*,
                                                                            const Request&),
              const Request& request, const auto& take) {
    const auto reader = (stub_.*method)(&context_, request);
    for (Response response; reader->Read(&response);) take(Decode(std::exchange(response, {})));
    CheckCall(reader->Finish(), channel_);
  }

  std::string Explain(const Job& job, ExplainFormat format) {
    const auto stream = stub_.ExplainJob(&context_);
    WriteJob(job, format, SinkOf<v1::JobRequest>(*stream));
    stream->WritesDone();
    std::string text;
    for (v1::Explanation part; stream->Read(&part);) text += part.text();
    CheckCall(stream->Finish(), channel_);
    return text;
  }

 private:
  const Channel& channel_;
  Stub stub_;
  grpc::ClientContext context_;
};

// Text that is not UTF-8 cannot be put in a message, so these are checked on this side too.

template <typename Request>
Request ForGraph(const std::string& name) {
  CheckName("graph", name);
  Request request;
  request.set_name(name);
  return request;
}

template <typename Request>
Request ForJob(const std::string& id) {
  CheckName("job", id);
  Request request;
  request.set_id(id);
  return request;
}

void CheckText(const Job& job) {
  for (const Step& step : job.steps) {
    CheckName("step", step.name);
    Match(
        step.action, [](const StoredGraph& graph) { CheckName("graph", graph.name); },
        [](const RunAlgorithm& run) {
          for (const auto& [name, value] : run.options) {
            const auto* const list = std::get_if<VertexList>(&value);
            if (list != nullptr) std::ranges::for_each(list->ids, CheckId);
          }
        });
  }
}

void AppendRows(Table& table, Table more) {
  if (table.columns.empty()) {
    table = std::move(more);
    return;
  }
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    Match(table.columns[i].values, [&]<typename Values>(Values& values) {
      std::ranges::move(std::get<Values>(more.columns.at(i).values), std::back_inserter(values));
    });
  }
}

}  // namespace

Client::Client(const std::string& address)
    : Client(std::make_shared<const Connection>(Connection{OpenChannel(Address::Parse(address))})) {
}

Client::Client(std::shared_ptr<const Connection> connection) : connection_(std::move(connection)) {}

GraphInfo Client::UploadGraph(const Graph& graph, const UploadOptions& options) const {
  if (!options.name.empty()) CheckName("graph", options.name);
  return Decode(Call(connection_->channel).Tell(&Stub::UploadGraph, [&](const auto& sink) {
    WriteGraph(GraphAccess::Unwrap(graph), options, sink);
  }));
}

GraphInfo Client::GetGraph(const std::string& name) const {
  return Decode(
      Call(connection_->channel).Ask(&Stub::GetGraph, ForGraph<v1::GetGraphRequest>(name)));
}

std::vector<GraphInfo> Client::ListGraphs() const {
  std::vector<GraphInfo> graphs;
  Call(connection_->channel).Listen(&Stub::ListGraphs, {}, [&](GraphInfo info) {
    graphs.push_back(std::move(info));
  });
  return graphs;
}

void Client::DropGraph(const std::string& name) const {
  Call(connection_->channel).Ask(&Stub::DropGraph, ForGraph<v1::DropGraphRequest>(name));
}

std::string Client::SubmitJob(const Job& job) const {
  CheckText(job);
  const auto write = [&](const auto& sink) { WriteJob(job, {}, sink); };
  return Call(connection_->channel).Tell(&Stub::SubmitJob, write).id();
}

std::string Client::ExplainJob(const Job& job, ExplainFormat format) const {
  CheckText(job);
  return Call(connection_->channel).Explain(job, format);
}

JobStatus Client::GetJob(const std::string& id) const {
  return Decode(Call(connection_->channel).Ask(&Stub::GetJob, ForJob<v1::GetJobRequest>(id)));
}

std::vector<JobStatus> Client::ListJobs() const {
  std::vector<JobStatus> jobs;
  Call(connection_->channel).Listen(&Stub::ListJobs, {}, [&](JobStatus status) {
    jobs.push_back(std::move(status));
  });
  return jobs;
}

JobStatus Client::WaitForJob(const std::string& id,
                             const std::function<void(const JobStatus&)>& on_status) const {
  JobStatus last;
  Call(connection_->channel)
      .Listen(&Stub::WatchJob, ForJob<v1::WatchJobRequest>(id), [&](JobStatus status) {
        last = std::move(status);
        if (on_status) on_status(last);
      });
  return last;
}

JobStatus Client::CancelJob(const std::string& id) const {
  return Decode(Call(connection_->channel).Ask(&Stub::CancelJob, ForJob<v1::CancelJobRequest>(id)));
}

Table Client::GetResult(const std::string& id, const ResultOptions& options) const {
  Table table;
  StreamResult(id, [&](Table rows) { AppendRows(table, std::move(rows)); }, options);
  return table;
}

void Client::StreamResult(const std::string& id, const std::function<void(Table)>& on_rows,
                          const ResultOptions& options) const {
  CheckName("job", id);
  v1::ReadResultRequest request;
  request.set_job_id(id);
  request.set_output(options.output);
  if (options.top) request.set_top(*options.top);
  Call(connection_->channel).Listen(&Stub::ReadResult, request, on_rows);
}

ClusterStatus Client::GetClusterStatus() const {
  return Decode(Call(connection_->channel).Ask(&Stub::GetClusterStatus, {}));
}

std::vector<AlgorithmInfo> Client::ListAlgorithms() const {
  const v1::ListAlgorithmsResponse response =
      Call(connection_->channel).Ask(&Stub::ListAlgorithms, {});
  std::vector<AlgorithmInfo> algorithms;
  for (const v1::AlgorithmInfo& info : response.algorithms()) algorithms.push_back(Decode(info));
  return algorithms;
}

}  // namespace edgewise
