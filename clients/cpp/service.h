// What stands behind a Client: a coordinator in this process, or one that gRPC reaches.
#pragma once

#include <functional>
#include <memory>
#include <stop_token>

#include "common/allocations.h"
#include "common/columns.h"
#include "edgewise/client.h"

namespace edgewise::coordinator {
class Coordinator;
}

namespace edgewise::client {

// Each is as the Client's, which has checked the text.
class Service {
 public:
  using OnStatus = std::function<void(const JobStatus&)>;
  using OnRows = std::function<void(RecordBatch)>;

  virtual ~Service() = default;

  virtual GraphInfo UploadGraph(const Graph& graph, const UploadOptions& options) const = 0;
  virtual void UploadPart(const std::string& upload, std::uint32_t number,
                          const Columns& rows) const = 0;
  virtual std::vector<std::uint32_t> ListParts(const std::string& upload) const = 0;
  virtual GraphInfo JoinParts(const std::string& upload, std::uint32_t count,
                              const JoinOptions& rules, const UploadOptions& options) const = 0;
  virtual void DropParts(const std::string& upload) const = 0;
  virtual GraphInfo GetGraph(const std::string& name) const = 0;
  virtual std::vector<GraphInfo> ListGraphs() const = 0;
  virtual void DropGraph(const std::string& name) const = 0;
  virtual GraphInfo KeepGraph(const std::string& job, const std::string& step,
                              const UploadOptions& options) const = 0;
  virtual std::string SubmitJob(const Job& job) const = 0;
  virtual std::string ExplainJob(const Job& job, ExplainFormat format) const = 0;
  virtual JobStatus GetJob(const std::string& id) const = 0;
  virtual std::vector<JobStatus> ListJobs() const = 0;
  virtual JobStatus WaitForJob(const std::string& id, const OnStatus& on_status) const = 0;
  virtual JobStatus CancelJob(const std::string& id) const = 0;
  virtual JobStatus RetryJob(const std::string& id) const = 0;
  virtual void ForgetJob(const std::string& id) const = 0;
  // The parts may be smaller than `part_bytes`.
  virtual void Read(const std::string& id, const ResultOptions& options, std::size_t part_bytes,
                    const OnRows& on_rows) const = 0;
  virtual ClusterStatus GetClusterStatus() const = 0;
  virtual double TimeTransfer(const TransferSpec& transfer) const = 0;
  virtual std::vector<AlgorithmInfo> ListAlgorithms() const = 0;
  virtual std::shared_ptr<const Service> Until(const std::stop_token& stop) const = 0;
};

// A budget, if there is one, is charged for each graph for good.
std::shared_ptr<const Service> ServeDirectly(std::shared_ptr<coordinator::Coordinator> coordinator,
                                             std::shared_ptr<Steward> budget);
std::shared_ptr<const Service> ServeByGrpc(const std::string& address,
                                           const ClientOptions& options);

}  // namespace edgewise::client
