#include "edgewise/client.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "clients/cpp/service.h"
#include "common/columns.h"
#include "common/match.h"
#include "common/text.h"
#include "graph/id_table.h"
#include "protocol/stream.h"

namespace edgewise {
namespace {

// Text that is not UTF-8 cannot be put in a message, so it is checked on this side too.

void CheckText(const UploadOptions& options) {
  if (!options.name.empty()) CheckName("graph", options.name);
}

void CheckIds(const OptionValue& value) {
  Match(
      value, [](const auto& /*has_none*/) {},
      [](const VertexList& list) { std::ranges::for_each(list.ids, graph::CheckId); },
      [](const SideTable& table) {
        for (const Column& column : table.columns) {
          if (const auto* const ids = std::get_if<Column::Text>(&column.values))
            std::ranges::for_each(*ids, graph::CheckId);
        }
      });
}

void CheckText(const Job& job) {
  if (!job.request_id.empty()) CheckName("request", job.request_id);
  for (const Step& step : job.steps) {
    CheckName("step", step.name);
    Match(
        step.action, [](const StoredGraph& graph) { CheckName("graph", graph.name); },
        [](const RunAlgorithm& run) {
          for (const auto& [name, value] : run.options) CheckIds(value);
        },
        [](const InducedSubgraph& induced) {
          std::ranges::for_each(induced.vertices.ids, graph::CheckId);
        },
        [](const auto& /*has_no_ids*/) {});
  }
}

}  // namespace

Client::Client(const std::string& address, const ClientOptions& options)
    : Client(client::ServeByGrpc(address, options)) {}

Client::Client(std::shared_ptr<const client::Service> service) : service_(std::move(service)) {}

Client Client::Until(const std::stop_token& stop) const { return Client(service_->Until(stop)); }

GraphInfo Client::UploadGraph(const Graph& graph, const UploadOptions& options) const {
  CheckText(options);
  return service_->UploadGraph(graph, options);
}

void Client::UploadPart(const std::string& upload, std::uint32_t number,
                        const RecordBatch& rows) const {
  CheckName("upload", upload);
  CheckWellFormed(rows.columns);
  for (const TypedColumn& column : rows.columns) {
    CheckName("column", column.name);
    for (std::size_t row = 0; column.nullable && row < column.size(); ++row) {
      if (!column.has_value(row)) Reject("row {} of part {} has no {}", row, number, column.name);
    }
  }
  service_->UploadPart(upload, number, rows.columns);
}

std::vector<std::uint32_t> Client::ListParts(const std::string& upload) const {
  CheckName("upload", upload);
  return service_->ListParts(upload);
}

GraphInfo Client::JoinParts(const std::string& upload, std::uint32_t count,
                            const JoinOptions& rules, const UploadOptions& options) const {
  CheckName("upload", upload);
  CheckText(options);
  return service_->JoinParts(upload, count, rules, options);
}

void Client::DropParts(const std::string& upload) const {
  CheckName("upload", upload);
  service_->DropParts(upload);
}

GraphInfo Client::GetGraph(const std::string& name) const {
  CheckName("graph", name);
  return service_->GetGraph(name);
}

std::vector<GraphInfo> Client::ListGraphs() const { return service_->ListGraphs(); }

void Client::DropGraph(const std::string& name) const {
  CheckName("graph", name);
  service_->DropGraph(name);
}

GraphInfo Client::KeepGraph(const std::string& job, const std::string& step,
                            const UploadOptions& options) const {
  CheckName("job", job);
  CheckName("step", step);
  CheckText(options);
  return service_->KeepGraph(job, step, options);
}

std::string Client::SubmitJob(const Job& job) const {
  CheckText(job);
  return service_->SubmitJob(job);
}

std::string Client::ExplainJob(const Job& job, ExplainFormat format) const {
  CheckText(job);
  return service_->ExplainJob(job, format);
}

JobStatus Client::GetJob(const std::string& id) const {
  CheckName("job", id);
  return service_->GetJob(id);
}

std::vector<JobStatus> Client::ListJobs() const { return service_->ListJobs(); }

JobStatus Client::WaitForJob(const std::string& id,
                             const std::function<void(const JobStatus&)>& on_status) const {
  CheckName("job", id);
  return service_->WaitForJob(id, on_status);
}

JobStatus Client::CancelJob(const std::string& id) const {
  CheckName("job", id);
  return service_->CancelJob(id);
}

JobStatus Client::RetryJob(const std::string& id) const {
  CheckName("job", id);
  return service_->RetryJob(id);
}

void Client::ForgetJob(const std::string& id) const {
  CheckName("job", id);
  service_->ForgetJob(id);
}

RecordBatch Client::GetBatch(const std::string& id, const ResultOptions& options) const {
  CheckName("job", id);
  RecordBatch all;
  service_->Read(id, options, std::numeric_limits<std::size_t>::max(), [&](RecordBatch rows) {
    all.directed = rows.directed;
    AppendRows(all.columns, std::move(rows.columns));
  });
  return all;
}

void Client::StreamBatches(const std::string& id, const std::function<void(RecordBatch)>& on_rows,
                           const ResultOptions& options) const {
  CheckName("job", id);
  service_->Read(id, options, protocol::kPartBytes, on_rows);
}

Table Client::GetResult(const std::string& id, const ResultOptions& options) const {
  return PlainView(GetBatch(id, options));
}

void Client::StreamResult(const std::string& id, const std::function<void(Table)>& on_rows,
                          const ResultOptions& options) const {
  StreamBatches(id, [&](const RecordBatch& rows) { on_rows(PlainView(rows)); }, options);
}

ClusterStatus Client::GetClusterStatus() const { return service_->GetClusterStatus(); }

double Client::TimeTransfer(const TransferSpec& transfer) const {
  return service_->TimeTransfer(transfer);
}

std::vector<AlgorithmInfo> Client::ListAlgorithms() const { return service_->ListAlgorithms(); }

}  // namespace edgewise
