#include "coordinator/dashboard/dashboard.h"

#include <absl/strings/numbers.h>

#include <limits>

#include "common/errors.h"
#include "coordinator/dashboard/assets.h"
#include "coordinator/dashboard/feed.h"
#include "coordinator/dashboard/http_server.h"
#include "coordinator/dashboard/metrics.h"
#include "protocol/secrets.h"

namespace edgewise::coordinator {
namespace {

constexpr std::uint64_t kAllSpans = std::numeric_limits<std::uint64_t>::max();
constexpr const char* kJson = "application/json; charset=utf-8";
constexpr const char* kText = "text/plain; charset=utf-8";

const char* TypeOf(std::string_view asset) {
  if (asset.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (asset.ends_with(".css")) return "text/css; charset=utf-8";
  return asset.ends_with(".svg") ? "image/svg+xml" : "text/html; charset=utf-8";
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

HttpResponse Refusal(unsigned status, const std::string& reason) {
  return {status, kText, reason + '\n'};
}

}  // namespace

class Dashboard::Impl {
 public:
  Impl(const Coordinator& coordinator, const DashboardSite& site)
      : coordinator_(coordinator),
        site_(site),
        server_(site.address, site.takes_any_port, site.access,
                std::bind_front(&Impl::Serve, this)) {}

  std::string Url(const std::string& host) const {
    return fmt::format("{}://{}/", site_.access.tls_cert.empty() ? "http" : "https",
                       protocol::Address{host, server_.port()}.ToString());
  }

 private:
  HttpResponse Serve(const HttpRequest& request) {
    HttpResponse response;
    try {
      response = Answer(request);
    } catch (const std::exception&) {
      const Error error = CurrentError();
      response = Refusal(error.code() == ErrorCode::kNotFound ? 404 : 400, error.what());
    }
    response.headers = {
        {"Cache-Control", "no-store"},
        {"Content-Security-Policy", "default-src 'self'; base-uri 'none'; form-action 'none'"},
        {"Referrer-Policy", "no-referrer"},
        {"X-Content-Type-Options", "nosniff"}};
    if (response.status == 401) response.headers["WWW-Authenticate"] = "Bearer";
    if (response.status == 405) response.headers["Allow"] = "GET, HEAD";
    return response;
  }

  bool IsOpenToThisMachine() const {
    return site_.address.IsLoopback() && site_.token.empty() && site_.access.tls_cert.empty();
  }

  HttpResponse Answer(const HttpRequest& request) {
    if (request.method != "GET" && request.method != "HEAD")
      return Refusal(405, "the dashboard is read-only");
    if (IsOpenToThisMachine() && !NamesLoopback(request.host))
      return Refusal(403, "ask for localhost, or give the coordinator a --token-file");

    // The page's files hold nothing of the cluster, and it is the page that asks for the token.
    const bool is_let_in =
        site_.token.empty() || protocol::BearsToken(request.authorization, site_.token);
    const std::string name = request.path == "/" ? "/index.html" : request.path;
    if (const std::optional<std::string_view> asset = FindAsset(name))
      return {is_let_in || name != "/index.html" ? 200U : 401U, TypeOf(name), std::string(*asset)};
    return is_let_in ? Tell(request) : Refusal(401, "the token is missing or wrong");
  }

  HttpResponse Tell(HttpRequest request) {
    std::map<std::string, std::string>& parameters = request.parameters;
    if (request.path == "/metrics")
      return {200, "text/plain; version=0.0.4; charset=utf-8",
              Metrics(coordinator_.Survey(kAllSpans))};
    if (request.path == "/feed/cluster") {
      std::uint64_t known = 0;
      if (parameters.contains("spans") && !absl::SimpleAtoi(parameters["spans"], &known))
        Reject("spans takes a count");
      return {200, kJson, feed_.Describe(coordinator_.Survey(known))};
    }
    if (request.path != "/feed/result") Fail(ErrorCode::kNotFound, "there is no such page");

    const Stewardship paged = coordinator_.OutOfCore();
    const ResultTable result = coordinator_.ResultOf(parameters["job"], parameters["output"]);
    return {200, kJson, Feed::Describe(Summary::Of(result))};
  }

  const Coordinator& coordinator_;
  const DashboardSite site_;
  Feed feed_;
  const HttpServer server_;
};

Dashboard::Dashboard(const Coordinator& coordinator, const DashboardSite& site)
    : impl_(std::make_unique<Impl>(coordinator, site)) {}

Dashboard::~Dashboard() = default;

std::string Dashboard::Url(const std::string& host) const { return impl_->Url(host); }

}  // namespace edgewise::coordinator
