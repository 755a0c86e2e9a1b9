#include "coordinator/dashboard/dashboard.h"

#include <absl/strings/numbers.h>
#include <httplib.h>

#include <limits>
#include <thread>

#include "common/errors.h"
#include "coordinator/dashboard/assets.h"
#include "coordinator/dashboard/feed.h"
#include "coordinator/dashboard/metrics.h"
#include "protocol/secrets.h"

namespace edgewise::coordinator {
namespace {

using httplib::Request;
using httplib::Response;

constexpr int kThreads = 8;
constexpr std::time_t kPatienceSeconds = 2;
constexpr std::uint64_t kAllSpans = std::numeric_limits<std::uint64_t>::max();
// With the parameter, httplib does not spend Brotli's slowest level on every poll.
constexpr const char* kJson = "application/json; charset=utf-8";
constexpr const char* kText = "text/plain; charset=utf-8";

const char* TypeOf(std::string_view asset) {
  if (asset.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (asset.ends_with(".css")) return "text/css; charset=utf-8";
  return asset.ends_with(".svg") ? "image/svg+xml" : "text/html; charset=utf-8";
}

std::unique_ptr<httplib::Server> NewServer(const Access& access) {
  if (access.tls_cert.empty()) return std::make_unique<httplib::Server>();
  auto server = std::make_unique<httplib::SSLServer>(
      access.tls_cert.c_str(), access.tls_key.c_str(),
      access.tls_client_ca.empty() ? nullptr : access.tls_client_ca.c_str());
  if (!server->is_valid()) Reject("the dashboard cannot use the certificate {}", access.tls_cert);
  SSL_CTX_set_min_proto_version(server->ssl_context(), TLS1_2_VERSION);
  // Without a context, OpenSSL fails a browser that resumes a session with a client certificate.
  static constexpr unsigned char kContext = 1;
  SSL_CTX_set_session_id_context(server->ssl_context(), &kContext, sizeof(kContext));
  return server;
}

// A web site can have its own name resolve to 127.0.0.1, and so read a loopback port through the
// browser of somebody who visits it. Its requests still carry that name.
bool NamesLoopback(const std::string& host) {
  try {
    const bool has_port = host.find(':') != std::string::npos && !host.ends_with(']');
    return protocol::Address::Parse(has_port ? host : host + ":0").IsLoopback();
  } catch (const Error&) {
    return false;
  }
}

void Refuse(int status, const std::string& reason, Response& response) {
  response.status = status;
  response.set_content(reason + '\n', kText);
}

}  // namespace

class Dashboard::Impl {
 public:
  Impl(const Coordinator& coordinator, const DashboardSite& site)
      : coordinator_(coordinator), site_(site), server_(NewServer(site.access)) {
    Configure();
    Bind();
    listener_ = std::jthread([this] { server_->listen_after_bind(); });
    // Until then, stop() would do nothing.
    while (!server_->is_running()) std::this_thread::yield();
  }

  ~Impl() { server_->stop(); }

  std::string Url(const std::string& host) const {
    return fmt::format("{}://{}/", site_.access.tls_cert.empty() ? "http" : "https",
                       protocol::Address{host, port_}.ToString());
  }

 private:
  void Configure() {
    server_->new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
    // A connection holds a thread for as long as it is open.
    server_->set_keep_alive_max_count(1)
        .set_keep_alive_timeout(kPatienceSeconds)
        .set_read_timeout(kPatienceSeconds)
        .set_write_timeout(kPatienceSeconds);
    // By default a second coordinator would share the port.
    server_->set_socket_options([](int socket) {
      const int yes = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
    });
    server_->set_default_headers(
        {{"Cache-Control", "no-store"},
         {"Content-Security-Policy", "default-src 'self'; base-uri 'none'; form-action 'none'"},
         {"Referrer-Policy", "no-referrer"},
         {"X-Content-Type-Options", "nosniff"}});
    // Before routing, so that no body is ever read.
    server_->set_pre_routing_handler([this](const Request& request, Response& response) {
      // httplib 0.11 cuts the body by whatever ranges were asked for, even past its end.
      const_cast<Request&>(request).ranges.clear();  // NOLINT(*-const-cast)
      try {
        Answer(request, response);
      } catch (const std::exception&) {
        const Error error = CurrentError();
        Refuse(error.code() == ErrorCode::kNotFound ? 404 : 400, error.what(), response);
      }
      return httplib::Server::HandlerResponse::Handled;
    });
  }

  void Bind() {
    const protocol::Address& wanted = site_.address;
    int port =
        wanted.port != 0 && server_->bind_to_port(wanted.host, wanted.port) ? wanted.port : -1;
    if (port < 0 && (wanted.port == 0 || site_.takes_any_port))
      port = server_->bind_to_any_port(wanted.host);
    if (port < 0) {
      Fail(ErrorCode::kUnavailable, "the dashboard cannot listen on {}; change --dashboard-port",
           wanted.ToString());
    }
    port_ = static_cast<std::uint16_t>(port);
  }

  bool IsOpenToThisMachine() const {
    return site_.address.IsLoopback() && site_.token.empty() && site_.access.tls_cert.empty();
  }

  void Answer(const Request& request, Response& response) {
    if (request.method != "GET" && request.method != "HEAD") {
      response.set_header("Allow", "GET, HEAD");
      return Refuse(405, "the dashboard is read-only", response);
    }
    if (IsOpenToThisMachine() && !NamesLoopback(request.get_header_value("Host")))
      return Refuse(403, "ask for localhost, or give the coordinator a --token-file", response);

    // The page's files hold nothing of the cluster, and it is the page that asks for the token.
    const std::string name = request.path == "/" ? "/index.html" : request.path;
    const std::optional<std::string_view> asset = FindAsset(name);
    if (asset) response.set_content(std::string(*asset), TypeOf(name));
    if (asset && name != "/index.html") return;
    if (!site_.token.empty() &&
        !protocol::BearsToken(request.get_header_value("Authorization"), site_.token)) {
      response.status = 401;
      response.set_header("WWW-Authenticate", "Bearer");
      if (!asset) Refuse(401, "the token is missing or wrong", response);
    } else if (!asset) {
      Tell(request, response);
    }
  }

  void Tell(const Request& request, Response& response) {
    if (request.path == "/metrics") {
      response.set_content(Metrics(coordinator_.Survey(kAllSpans)),
                           "text/plain; version=0.0.4; charset=utf-8");
    } else if (request.path == "/feed/cluster") {
      std::uint64_t known = 0;
      if (request.has_param("spans") && !absl::SimpleAtoi(request.get_param_value("spans"), &known))
        Reject("spans takes a count");
      response.set_content(feed_.Describe(coordinator_.Survey(known)), kJson);
    } else if (request.path == "/feed/result") {
      const std::string job = request.get_param_value("job");
      if (!HasEnded(coordinator_.AwaitJob(job).state)) Reject("the job has not ended");
      const ResultTable result = coordinator_.ResultOf(job, {request.get_param_value("output")});
      response.set_content(Feed::Describe(Summary::Of(result)), kJson);
    } else {
      Fail(ErrorCode::kNotFound, "there is no such page");
    }
  }

  const Coordinator& coordinator_;
  const DashboardSite site_;
  Feed feed_;
  const std::unique_ptr<httplib::Server> server_;
  std::uint16_t port_ = 0;
  std::jthread listener_;
};

Dashboard::Dashboard(const Coordinator& coordinator, const DashboardSite& site)
    : impl_(std::make_unique<Impl>(coordinator, site)) {}

Dashboard::~Dashboard() = default;

std::string Dashboard::Url(const std::string& host) const { return impl_->Url(host); }

}  // namespace edgewise::coordinator
