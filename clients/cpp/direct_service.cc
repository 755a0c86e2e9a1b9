// Calls a coordinator in this process. It shares a graph with its caller, and copies none.
#include <fmt/ranges.h>

#include <utility>

#include "algorithms/registry.h"
#include "clients/cpp/service.h"
#include "coordinator/coordinator.h"
#include "protocol/stream.h"

namespace edgewise::client {
namespace {

class DirectService final : public Service {
 public:
  DirectService(std::shared_ptr<coordinator::Coordinator> coordinator,
                std::shared_ptr<Steward> budget, std::stop_token stop)
      : coordinator_(std::move(coordinator)), budget_(std::move(budget)), stop_(std::move(stop)) {}

  GraphInfo UploadGraph(const Graph& graph, const UploadOptions& options) const override {
    graph::FrozenGraph frozen = graph::FrozenGraph::Of(graph::GraphAccess::Share(graph));
    if (budget_) budget_->Admit(nullptr, frozen.bytes());
    return coordinator_->PutGraph({std::move(frozen)}, options);
  }

  void UploadPart(const std::string& upload, std::uint32_t number,
                  const Columns& rows) const override {
    coordinator_->parts().Put(upload, number, [&](const auto& take) {
      InSlices(rows, protocol::kMessageBytes, [&](const Columns& slice) {
        CheckNotStopped(stop_);
        take(slice);
        return true;
      });
    });
  }

  std::vector<std::uint32_t> ListParts(const std::string& upload) const override {
    return coordinator_->parts().List(upload);
  }

  GraphInfo JoinParts(const std::string& upload, std::uint32_t count, const JoinOptions& rules,
                      const UploadOptions& options) const override {
    coordinator_->CheckRoomFor(options, /*edges=*/0);
    const auto check = [&] { CheckNotStopped(stop_); };
    graph::AssembledGraph joined = coordinator_->parts().Join(upload, count, rules, check);
    return UploadGraph(graph::GraphAccess::Wrap(std::move(joined.graph)), options);
  }

  void DropParts(const std::string& upload) const override { coordinator_->parts().Drop(upload); }

  GraphInfo GetGraph(const std::string& name) const override {
    return coordinator_->RenewGraph(name);
  }

  std::vector<GraphInfo> ListGraphs() const override { return coordinator_->ListGraphs(); }

  void DropGraph(const std::string& name) const override { coordinator_->DropGraph(name); }

  GraphInfo KeepGraph(const std::string& job, const std::string& step,
                      const UploadOptions& options) const override {
    return coordinator_->KeepGraph(job, step, options, UntilStopped());
  }

  std::string SubmitJob(const Job& job) const override { return coordinator_->Submit(job).id; }

  std::string ExplainJob(const Job& job, ExplainFormat format) const override {
    return fmt::to_string(fmt::join(coordinator_->ExplainJob(job, format), ""));
  }

  JobStatus GetJob(const std::string& id) const override { return coordinator_->AwaitJob(id); }

  std::vector<JobStatus> ListJobs() const override { return coordinator_->ListJobs(); }

  JobStatus WaitForJob(const std::string& id, const OnStatus& on_status) const override {
    return coordinator_->WatchJob(id, UntilStopped(on_status));
  }

  JobStatus CancelJob(const std::string& id) const override { return coordinator_->Cancel(id); }

  JobStatus RetryJob(const std::string& id) const override { return coordinator_->Retry(id); }
  void ForgetJob(const std::string& id) const override { coordinator_->ForgetJob(id); }

  void Read(const std::string& id, const ResultOptions& options, std::size_t part_bytes,
            const OnRows& on_rows) const override {
    coordinator_->ReadResult(id, options, UntilStopped(), part_bytes, [&](RecordBatch rows) {
      CheckNotStopped(stop_);
      on_rows(std::move(rows));
      return true;
    });
  }

  ClusterStatus GetClusterStatus() const override { return coordinator_->AwaitCluster(); }

  double TimeTransfer(const TransferSpec& transfer) const override {
    return ToSeconds(coordinator_->TimeTransfer(transfer));
  }

  std::vector<AlgorithmInfo> ListAlgorithms() const override {
    std::vector<AlgorithmInfo> all;
    for (const algorithms::Algorithm& algorithm : algorithms::Algorithms())
      all.push_back(algorithm.Info());
    return all;
  }

  std::shared_ptr<const Service> Until(const std::stop_token& stop) const override {
    return std::make_shared<const DirectService>(coordinator_, budget_, stop);
  }

 private:
  coordinator::Coordinator::Watcher UntilStopped(const OnStatus& on_status = {}) const {
    return [this, on_status](const JobStatus& status) {
      CheckNotStopped(stop_);
      if (on_status) on_status(status);
      return true;
    };
  }

  const std::shared_ptr<coordinator::Coordinator> coordinator_;
  const std::shared_ptr<Steward> budget_;
  const std::stop_token stop_;
};

}  // namespace

std::shared_ptr<const Service> ServeDirectly(std::shared_ptr<coordinator::Coordinator> coordinator,
                                             std::shared_ptr<Steward> budget) {
  return std::make_shared<const DirectService>(std::move(coordinator), std::move(budget),
                                               std::stop_token());
}

}  // namespace edgewise::client
