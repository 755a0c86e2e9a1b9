// The C++ client of a cluster.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "edgewise/algorithm.h"
#include "edgewise/cluster.h"
#include "edgewise/graph.h"
#include "edgewise/job.h"
#include "edgewise/table.h"

namespace edgewise {

namespace client {
class Service;
}

struct UploadOptions {
  // Without a name the graph is temporary: the cluster names it, does not list it, and drops it
  // ten minutes after its upload or the last GetGraph.
  std::string name;
  bool replace = false;
};

// Those of ReadOptions that the columns of a graph's parts do not settle.
struct JoinOptions {
  std::optional<bool> directed;
  bool multigraph = false;
  IdRule ids = IdRule::kUnset;
  RepeatRule repeats = RepeatRule::kUnset;
};

struct ResultOptions {
  std::string output;                // May be left empty when the job has only one.
  std::optional<std::uint64_t> top;  // Keep the highest rows, highest first.
  std::string by;                    // The column for that; if empty, the first of numbers.
  // Gives a row for each row of the input: these of its kept columns, or {"all"}, and the scores.
  std::vector<std::string> keep_columns;
  bool keep_ids = false;     // With those, the ends of each edge come first.
  bool row_numbers = false;  // Gives those rows too, after a first column that counts them from 0.
  bool geometry = false;     // Adds a last column, with the place of each row as WKT.
  // Of so many even runs of the rows, gives only this one.
  std::uint32_t share = 0;
  std::uint32_t shares = 1;
};

// All but the last two are paths.
struct ClientOptions {
  // Where the coordinator writes its address. It is used if no address is given, and is read again
  // for each new connection.
  std::string address_file;
  std::string token_file;
  std::string tls_ca;  // Use TLS, and trust a coordinator that this has signed.
  std::string tls_cert;
  std::string tls_key;
  // How long a coordinator that has answered before, and no longer does, has to come back. All
  // calls wait for it but those that store or remove something, and TimeTransfer.
  double reconnect_seconds = 600;
  std::function<void(const Error&)> on_retry;  // Is told when such a wait begins.
};

// Every call throws Error when it fails. Copies share a connection, and threads may share a client.
class Client {
 public:
  // The address is HOST:PORT, or that of a LocalCluster. Nothing is sent before the first call.
  explicit Client(const std::string& address, const ClientOptions& options = {});

  // A copy whose calls throw once a stop is requested, instead of waiting on. Jobs go on.
  Client Until(const std::stop_token& stop) const;

  GraphInfo UploadGraph(const Graph& graph, const UploadOptions& options = {}) const;
  // Several clients can upload one graph in parts, under a name that they agree on. The columns are
  // "source", "target", and perhaps "weight", Gephi's "type", and others to keep; or just "vertex".
  // A part that is there already stays. Parts go ten minutes after the last call for their upload.
  void UploadPart(const std::string& upload, std::uint32_t number, const RecordBatch& rows) const;
  std::vector<std::uint32_t> ListParts(const std::string& upload) const;
  // Stores the graph that the parts from 0 up to `count` make, in that order.
  GraphInfo JoinParts(const std::string& upload, std::uint32_t count, const JoinOptions& rules = {},
                      const UploadOptions& options = {}) const;
  void DropParts(const std::string& upload) const;

  GraphInfo GetGraph(const std::string& name) const;
  std::vector<GraphInfo> ListGraphs() const;
  // Jobs that were already submitted keep the graph.
  void DropGraph(const std::string& name) const;
  // Waits for the job, and stores one of its subgraphs as a graph of its own.
  GraphInfo KeepGraph(const std::string& job, const std::string& step,
                      const UploadOptions& options = {}) const;

  // Returns the job's id.
  std::string SubmitJob(const Job& job) const;
  // Describes the tasks that the job would run as, and runs nothing.
  std::string ExplainJob(const Job& job, ExplainFormat format = ExplainFormat::kText) const;
  JobStatus GetJob(const std::string& id) const;
  std::vector<JobStatus> ListJobs() const;
  // Returns once the job has ended, however it did. Reports the status on the way.
  JobStatus WaitForJob(const std::string& id,
                       const std::function<void(const JobStatus&)>& on_status = {}) const;
  // Saves the finished work first. A job that has already ended stays as it is.
  JobStatus CancelJob(const std::string& id) const;
  // Takes up a failed or cancelled job from its checkpoint. Any other stays as it is.
  JobStatus RetryJob(const std::string& id) const;
  // Removes a job that has ended, with its results.
  void ForgetJob(const std::string& id) const;

  // These four wait for the job, and throw its error if it failed or was cancelled.
  RecordBatch GetBatch(const std::string& id, const ResultOptions& options = {}) const;
  // Hands over the rows in parts of bounded size: at least one, perhaps with no rows.
  void StreamBatches(const std::string& id, const std::function<void(RecordBatch)>& on_rows,
                     const ResultOptions& options = {}) const;
  // The same, with all numbers as doubles.
  Table GetResult(const std::string& id, const ResultOptions& options = {}) const;
  void StreamResult(const std::string& id, const std::function<void(Table)>& on_rows,
                    const ResultOptions& options = {}) const;

  ClusterStatus GetClusterStatus() const;
  // Has the workers make the transfer, and returns its seconds.
  double TimeTransfer(const TransferSpec& transfer) const;
  std::vector<AlgorithmInfo> ListAlgorithms() const;

 private:
  friend class LocalCluster;
  explicit Client(std::shared_ptr<const client::Service> service);

  std::shared_ptr<const client::Service> service_;
};

}  // namespace edgewise
