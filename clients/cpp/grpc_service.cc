// Calls a coordinator through the public API.
#include <optional>
#include <random>
#include <utility>

#include "clients/cpp/call.h"
#include "clients/cpp/connection.h"
#include "clients/cpp/service.h"
#include "protocol/graph_codec.h"
#include "protocol/rows_codec.h"

namespace edgewise::client {
namespace {

std::string NewRequestId() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

template <typename Request>
Request ForGraph(const std::string& name) {
  Request request;
  request.set_name(name);
  return request;
}

template <typename Request>
Request ForUpload(const std::string& upload) {
  Request request;
  request.set_upload(upload);
  return request;
}

template <typename Request>
Request ForJob(const std::string& id) {
  Request request;
  request.set_id(id);
  return request;
}

class GrpcService final : public Service {
  // Returns what `make` returns for a Call. Only one that is safe to repeat may persist.
  auto Make(Connection::Tries tries, const auto& make) const {
    std::optional<decltype(make(std::declval<Call>()))> result;
    connection_->Make(tries, stop_, [&](const protocol::Channel& channel, const auto& answered) {
      result = make(Call(channel, answered, stop_));
    });
    return std::move(*result);
  }

  auto Once(const auto& make) const { return Make(Connection::Tries::kOnce, make); }
  auto Persist(const auto& make) const { return Make(Connection::Tries::kPersist, make); }

  template <typename Item>
  std::vector<Item> List(auto method) const {
    return Persist([&](Call&& call) {
      std::vector<Item> items;
      call.Listen(method, {}, [&](Item item) { items.push_back(std::move(item)); });
      return items;
    });
  }

 public:
  GrpcService(std::shared_ptr<const Connection> connection, std::stop_token stop)
      : connection_(std::move(connection)), stop_(std::move(stop)) {}

  GraphInfo UploadGraph(const Graph& graph, const UploadOptions& options) const override {
    const auto write = [&](const auto& sink) {
      protocol::WriteGraph(graph::GraphAccess::Unwrap(graph), options, sink);
    };
    return protocol::Decode(
        Once([&](Call&& call) { return call.Tell(&Stub::UploadGraph, write); }));
  }

  void UploadPart(const std::string& upload, std::uint32_t number,
                  const Columns& rows) const override {
    const auto write = [&](const auto& sink) { protocol::WritePart(upload, number, rows, sink); };
    Persist([&](Call&& call) { return call.Tell(&Stub::UploadPart, write); });
  }

  std::vector<std::uint32_t> ListParts(const std::string& upload) const override {
    const auto request = ForUpload<v1::ListPartsRequest>(upload);
    const auto response = Persist([&](Call&& call) { return call.Ask(&Stub::ListParts, request); });
    return {response.numbers().begin(), response.numbers().end()};
  }

  GraphInfo JoinParts(const std::string& upload, std::uint32_t count, const JoinOptions& rules,
                      const UploadOptions& options) const override {
    auto request = ForUpload<v1::JoinPartsRequest>(upload);
    request.set_count(count);
    *request.mutable_header() = protocol::HeaderOf(rules, options);
    return protocol::Decode(Once([&](Call&& call) { return call.Ask(&Stub::JoinParts, request); }));
  }

  void DropParts(const std::string& upload) const override {
    Once([&](Call&& call) {
      return call.Ask(&Stub::DropParts, ForUpload<v1::DropPartsRequest>(upload));
    });
  }

  GraphInfo GetGraph(const std::string& name) const override {
    const auto request = ForGraph<v1::GetGraphRequest>(name);
    return protocol::Decode(
        Persist([&](Call&& call) { return call.Ask(&Stub::GetGraph, request); }));
  }

  std::vector<GraphInfo> ListGraphs() const override { return List<GraphInfo>(&Stub::ListGraphs); }

  void DropGraph(const std::string& name) const override {
    Once([&](Call&& call) {
      return call.Ask(&Stub::DropGraph, ForGraph<v1::DropGraphRequest>(name));
    });
  }

  GraphInfo KeepGraph(const std::string& job, const std::string& step,
                      const UploadOptions& options) const override {
    auto request = ForGraph<v1::KeepGraphRequest>(options.name);
    request.set_job_id(job);
    request.set_step(step);
    request.set_replace(options.replace);
    WaitForJob(job, {});
    return protocol::Decode(Once([&](Call&& call) { return call.Ask(&Stub::KeepGraph, request); }));
  }

  std::string SubmitJob(const Job& job) const override {
    Job named = job;
    if (named.request_id.empty()) named.request_id = NewRequestId();
    // Only then can a lost answer be told from a coordinator that was never there.
    if (!connection_->has_answered()) GetClusterStatus();
    const auto write = [&](const auto& sink) { protocol::WriteJob(named, {}, sink); };
    return Persist([&](Call&& call) { return call.Tell(&Stub::SubmitJob, write).id(); });
  }

  std::string ExplainJob(const Job& job, ExplainFormat format) const override {
    return Persist([&](Call&& call) { return call.Explain(job, format); });
  }

  JobStatus GetJob(const std::string& id) const override {
    const auto request = ForJob<v1::GetJobRequest>(id);
    return protocol::Decode(Persist([&](Call&& call) { return call.Ask(&Stub::GetJob, request); }));
  }

  std::vector<JobStatus> ListJobs() const override { return List<JobStatus>(&Stub::ListJobs); }

  JobStatus WaitForJob(const std::string& id, const OnStatus& on_status) const override {
    return Persist([&](Call&& call) {
      JobStatus last;
      call.Listen(&Stub::WatchJob, ForJob<v1::WatchJobRequest>(id), [&](JobStatus status) {
        last = std::move(status);
        if (on_status) on_status(last);
      });
      return last;
    });
  }

  JobStatus CancelJob(const std::string& id) const override {
    const auto request = ForJob<v1::CancelJobRequest>(id);
    return protocol::Decode(
        Persist([&](Call&& call) { return call.Ask(&Stub::CancelJob, request); }));
  }

  JobStatus RetryJob(const std::string& id) const override {
    const auto request = ForJob<v1::RetryJobRequest>(id);
    return protocol::Decode(
        Persist([&](Call&& call) { return call.Ask(&Stub::RetryJob, request); }));
  }

  void ForgetJob(const std::string& id) const override {
    Once([&](Call&& call) { return call.Ask(&Stub::ForgetJob, ForJob<v1::ForgetJobRequest>(id)); });
  }

  void Read(const std::string& id, const ResultOptions& options, std::size_t /*part_bytes*/,
            const OnRows& on_rows) const override {
    v1::ReadResultRequest request = protocol::Encode(options);
    request.set_job_id(id);
    if (!connection_->has_answered()) GetJob(id);
    // A result comes in the same parts each time, so after a break those that have come are
    // skipped.
    std::size_t parts_taken = 0;
    Persist([&](Call&& call) {
      std::size_t parts = 0;
      call.Listen(&Stub::ReadBatches, request, [&](RecordBatch rows) {
        if (++parts <= parts_taken) return;
        parts_taken = parts;
        on_rows(std::move(rows));
      });
      return parts;
    });
  }

  ClusterStatus GetClusterStatus() const override {
    return protocol::Decode(
        Persist([](Call&& call) { return call.Ask(&Stub::GetClusterStatus, {}); }));
  }

  double TimeTransfer(const TransferSpec& transfer) const override {
    return Once([&](Call&& call) {
      return call.Ask(&Stub::TimeTransfer, protocol::Encode(transfer)).seconds();
    });
  }

  std::vector<AlgorithmInfo> ListAlgorithms() const override {
    const v1::ListAlgorithmsResponse response =
        Persist([](Call&& call) { return call.Ask(&Stub::ListAlgorithms, {}); });
    std::vector<AlgorithmInfo> algorithms;
    for (const v1::AlgorithmInfo& info : response.algorithms())
      algorithms.push_back(protocol::Decode(info));
    return algorithms;
  }

  std::shared_ptr<const Service> Until(const std::stop_token& stop) const override {
    return std::make_shared<const GrpcService>(connection_, stop);
  }

 private:
  const std::shared_ptr<const Connection> connection_;
  const std::stop_token stop_;
};

}  // namespace

std::shared_ptr<const Service> ServeByGrpc(const std::string& address,
                                           const ClientOptions& options) {
  return std::make_shared<const GrpcService>(
      std::make_shared<const Connection>(
          protocol::NewDialer(address, options),
          FromSeconds(std::min(options.reconnect_seconds, kMostSeconds)), options.on_retry),
      std::stop_token());
}

}  // namespace edgewise::client
