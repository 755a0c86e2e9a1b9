// The C++ client, for a cluster in this process and for any other.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <memory>
#include <mutex>

#include "clients/cli/flags/graph_flags.h"
#include "clients/cli/flags/local_flags.h"
#include "clients/python/native/waiting.h"
#include "common/columns.h"
#include "common/match.h"
#include "device/choice.h"
#include "protocol/api_codec.h"
#include "protocol/job_codec.h"

namespace edgewise::python {
namespace {

using Seconds = std::optional<double>;

// A forked child has the memory of its parent's objects, but not their threads. So it can neither
// use one, nor wait for its end. Any thread may call.
template <typename T>
class OfThisProcess {
 public:
  explicit OfThisProcess(T value)
      : value_(new T(std::move(value)), [pid = pid_](T* own) {
          if (getpid() == pid) delete own;
        }) {}

  std::shared_ptr<T> get() const {
    if (getpid() != pid_) Reject("this client or cluster is of another process; make one in this");
    const std::scoped_lock lock(mutex_);
    if (!value_) Fail(ErrorCode::kInternal, "the client or its cluster is closed");
    return value_;
  }

  void Close() {
    const WithoutGil unlocked;
    std::unique_lock lock(mutex_);
    const std::shared_ptr<T> last = std::move(value_);
    lock.unlock();
  }

 private:
  const pid_t pid_ = getpid();
  mutable std::mutex mutex_;
  std::shared_ptr<T> value_;
};

using Cluster = OfThisProcess<LocalCluster>;

// Why calls have begun to wait, until a thread of Python's logs it.
struct Retries {
  std::mutex mutex;
  std::vector<std::string> reasons;

  void Log() {
    std::unique_lock lock(mutex);
    const std::vector<std::string> taken = std::exchange(reasons, {});
    lock.unlock();
    for (const std::string& reason : taken) {
      nb::module_::import_("logging")
          .attr("getLogger")("edgewise")
          .attr("warning")("%s; trying again", reason);
    }
  }
};

class Connection {
 public:
  explicit Connection(const Cluster& cluster) : client_(cluster.get()->client()) {}

  Connection(const std::string& address, const ClientOptions& options)
      : retries_(std::make_shared<Retries>()), client_(Client(address, Reporting(options))) {}

  void Close() { client_.Close(); }

  // A coordinator in this process always answers soon, and a thread would cost more than the call.
  template <typename Method, typename... Arguments>
  auto Call(Seconds timeout, const Method& method, const Arguments&... arguments) const {
    const Instant began = Clock::now();
    return CallSince([began] { return began; }, timeout, method, arguments...);
  }

  // A large result may take any time, so the timeout is for each of its parts.
  Columns Read(const nb::bytes& request, Seconds timeout) const {
    const auto parsed = Parsed<v1::ReadResultRequest>(request);
    const std::string& id = parsed.job_id();
    const ResultOptions options = protocol::Decode(parsed);
    if (!retries_) return Call({}, &Client::GetBatch, id, options).columns;
    const auto heard = std::make_shared<std::atomic<Instant>>(Clock::now());
    return CallSince([heard] { return heard->load(); }, timeout,
                     [=](const Client& client) {
                       Columns all;
                       const auto take = [&](RecordBatch rows) {
                         AppendRows(all, std::move(rows.columns));
                         *heard = Clock::now();
                       };
                       client.StreamBatches(id, take, options);
                       return all;
                     });
  }

 private:
  template <typename Method, typename... Arguments>
  std::invoke_result_t<Method, Client, Arguments...> CallSince(
      const std::function<Instant()>& since, Seconds timeout, const Method& method,
      const Arguments&... arguments) const {
    auto call = [=, client = *client_.get()](const std::stop_token& stop) {
      return std::invoke(method, client.Until(stop), arguments...);
    };
    if (!retries_) {
      const WithoutGil unlocked;
      return call({});
    }
    return Interruptibly(std::move(call), [&] {
      retries_->Log();
      client_.get();  // It throws once closed, which ends the wait for a lost coordinator.
      if (!timeout || ToSeconds(Clock::now() - since()) < *timeout) return;
      PyErr_SetString(PyExc_TimeoutError, "no answer from the coordinator in time");
      throw nb::python_error();
    });
  }

  ClientOptions Reporting(ClientOptions options) const {
    options.on_retry = [retries = retries_](const Error& error) {
      const std::scoped_lock lock(retries->mutex);
      retries->reasons.push_back(protocol::Encode(error).message());
    };
    return options;
  }

  const std::shared_ptr<Retries> retries_;  // Null for a cluster in this process.
  OfThisProcess<Client> client_;
};

template <typename T>
nb::bytes ForPython(const T& value) {
  return Serialized(protocol::Encode(value));
}

template <typename T>
std::vector<nb::bytes> ForPython(const std::vector<T>& values) {
  std::vector<nb::bytes> all;
  all.reserve(values.size());
  for (const T& value : values) all.push_back(ForPython(value));
  return all;
}

// A method of the client whose answer is one message, or several.
template <typename Answer, typename... Arguments>
auto Asking(Answer (Client::*method)(Arguments...) const) {
  return [method](const Connection& connection, Arguments... arguments, Seconds timeout) {
    return ForPython(connection.Call(timeout, method, arguments...));
  };
}

Job JobIn(const nb::bytes& request) {
  bool is_first = true;
  return protocol::ReadJob([&](v1::JobRequest& only) {
           if (is_first) *only.mutable_job() = Parsed<v1::Job>(request);
           return std::exchange(is_first, false);
         })
      .job;
}

// The status once the job has ended, or else after a moment.
JobStatus WatchBriefly(const Client& client, const std::string& id) {
  std::vector<JobStatus> seen;
  try {
    return client.WaitForJob(id, [&](const JobStatus& status) {
      seen.push_back(status);
      if (seen.size() > 1 && !HasEnded(status.state)) throw Error(ErrorCode::kCancelled, "");
    });
  } catch (const Error&) {
    if (seen.size() < 2) throw;
    return seen.back();
  }
}

void UploadPart(const Connection& own, const std::string& upload, std::uint32_t number,
                const nb::dict& columns) {
  const auto rows = std::make_shared<RecordBatch>();
  for (const auto& [name, cells] : columns) {
    TypedColumn& column =
        rows->columns.emplace_back(TypedColumn{.name = nb::cast<std::string>(name)});
    Match(
        ViewOf(cells),
        [&]<typename Number>(std::span<const Number> numbers) {
          column.values.emplace<std::vector<Number>>(numbers.begin(), numbers.end());
        },
        [&](const std::vector<std::string_view>& texts) {
          Strings& all = column.values.emplace<Strings>();
          for (const std::string_view text : texts) all.push_back(text);
        });
  }
  own.Call({}, [=](const Client& client) { client.UploadPart(upload, number, *rows); });
}

nb::bytes JoinParts(const Connection& own, const std::string& upload, std::uint32_t count,
                    const cli::Arguments::Values& flags, const std::string& name, bool replace) {
  const ReadOptions given = cli::ReadOptionsOf(cli::Arguments(flags));
  const JoinOptions rules{given.directed, given.multigraph, given.ids, given.repeats};
  return ForPython(
      own.Call({}, &Client::JoinParts, upload, count, rules, UploadOptions{name, replace}));
}

void StartCluster(Cluster* cluster, const cli::Arguments::Values& flags,
                  const std::filesystem::path& program) {
  const WithoutGil unlocked;
  LocalClusterOptions options = cli::ReadLocalFlags(cli::Arguments(flags));
  options.program = program;
  // Worker processes remove their own socket even if this one is killed.
  options.shared = options.workers > 1;
  new (cluster) Cluster(LocalCluster(options));
}

}  // namespace

void BindClusters(nb::module_& module) {
  using nb::literals::operator""_a;
  nb::class_<Cluster>(module, "Cluster")
      .def("__init__", StartCluster)
      .def("share", [](const Cluster& cluster) { return cluster.get()->Share(); })
      .def("serve_dashboard",
           [](const Cluster& cluster, std::uint16_t port) {
             return cluster.get()->ServeDashboard(port);
           })
      .def("close", &Cluster::Close);

  module.def("takes_gpus", [](const std::string& device) {
    return device::ChooseDevices(device::LocalRequest(device)).is_cuda();
  });

  const auto timeout = "timeout"_a = nb::none();
  nb::class_<Connection>(module, "Connection")
      .def(nb::init<const Cluster&>())
      .def("__init__",
           [](Connection* connection, const std::string& address,
              std::map<std::string, std::string> paths, double reconnect_seconds) {
             new (connection)
                 Connection(address, {paths["address_file"], paths["token_file"], paths["tls_ca"],
                                      paths["tls_cert"], paths["tls_key"], reconnect_seconds});
           })
      .def("close", &Connection::Close)
      .def("get_graph", Asking(&Client::GetGraph), "name"_a, timeout)
      .def("list_graphs", Asking(&Client::ListGraphs), timeout)
      .def("get_job", Asking(&Client::GetJob), "id"_a, timeout)
      .def("list_jobs", Asking(&Client::ListJobs), timeout)
      .def("cancel", Asking(&Client::CancelJob), "id"_a, timeout)
      .def("retry", Asking(&Client::RetryJob), "id"_a, timeout)
      .def("cluster_status", Asking(&Client::GetClusterStatus), timeout)
      .def("list_algorithms", Asking(&Client::ListAlgorithms), timeout)
      .def("upload",
           [](const Connection& own, const Graph& graph, const std::string& name, bool replace) {
             return ForPython(
                 own.Call({}, &Client::UploadGraph, graph, UploadOptions{name, replace}));
           })
      .def("upload_part", UploadPart)
      .def(
          "list_parts",
          [](const Connection& own, const std::string& upload, Seconds time) {
            return own.Call(time, &Client::ListParts, upload);
          },
          "upload"_a, timeout)
      .def("join_parts", JoinParts)
      .def(
          "drop_parts",
          [](const Connection& own, const std::string& upload, Seconds time) {
            own.Call(time, &Client::DropParts, upload);
          },
          "upload"_a, timeout)
      .def("keep_graph",
           [](const Connection& own, const std::string& job, const std::string& step,
              const std::string& name, bool replace) {
             return ForPython(
                 own.Call({}, &Client::KeepGraph, job, step, UploadOptions{name, replace}));
           })
      .def(
          "drop_graph",
          [](const Connection& own, const std::string& name, Seconds time) {
            own.Call(time, &Client::DropGraph, name);
          },
          "name"_a, timeout)
      .def(
          "submit",
          [](const Connection& own, const nb::bytes& job, Seconds time) {
            return own.Call(time, &Client::SubmitJob, JobIn(job));
          },
          "job"_a, timeout)
      .def("explain",
           [](const Connection& own, const nb::bytes& job, bool dot) {
             return own.Call({}, &Client::ExplainJob, JobIn(job),
                             dot ? ExplainFormat::kDot : ExplainFormat::kText);
           })
      .def(
          "watch",
          [](const Connection& own, const std::string& id, Seconds time) {
            return ForPython(own.Call(time, WatchBriefly, id));
          },
          "id"_a, timeout)
      .def("forget", [](const Connection& own,
                        const std::string& id) { own.Call({}, &Client::ForgetJob, id); })
      .def("read", &Connection::Read, "request"_a, timeout);
}

}  // namespace edgewise::python
