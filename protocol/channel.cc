#include "protocol/channel.h"

#include <absl/synchronization/mutex.h>
#include <grpc/grpc.h>
#include <grpc/support/log.h>
#include <grpcpp/grpcpp.h>

#if GRPC_CPP_VERSION_MINOR >= 65  // From then on it logs through Abseil.
#include <absl/log/globals.h>
#endif

#include "common/machine.h"
#include "common/small_file.h"
#include "protocol/rpc.h"
#include "protocol/secrets.h"

namespace edgewise::protocol {
namespace {

constexpr int kFirstRetryMs = 100;
constexpr int kSlowestRetryMs = 2'000;
constexpr std::size_t kMostAddressBytes = 1024;

std::shared_ptr<grpc::Channel> Open(const std::string& target, grpc::ChannelArguments arguments,
                                    const std::shared_ptr<grpc::ChannelCredentials>& credentials) {
  KeepGrpcUpIfLimited();
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, kFirstRetryMs);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, kSlowestRetryMs);
  // Else a new channel would take over the failure of the last.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // Else http_proxy, which is set for the web, would divert the cluster's traffic.
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  return grpc::CreateCustomChannel(target, credentials, arguments);
}

std::shared_ptr<grpc::ChannelCredentials> CredentialsOf(const ClientOptions& options) {
  const KeyPair own = ReadKeyPair(options.tls_cert, options.tls_key);
  if (!options.tls_ca.empty())
    return grpc::SslCredentials({ReadCertificates(options.tls_ca), own.key, own.certificates});
  if (!own.key.empty()) Reject("--tls-cert needs --tls-ca, to know the coordinator by");
  return grpc::InsecureChannelCredentials();
}

}  // namespace

Address AddressOf(const std::string& address, const ClientOptions& options) {
  if (!address.empty() || options.address_file.empty()) return Address::Parse(address);
  const std::string line = ReadOneLine(options.address_file, kMostAddressBytes);
  if (line.empty()) Fail(ErrorCode::kNotFound, "{} holds no address", options.address_file);
  try {
    return Address::Parse(line);
  } catch (const Error& error) {
    Reject("{}: {}", options.address_file, error.what());
  }
}

Dialer NewDialer(const std::string& address, const ClientOptions& options) {
  if (address.starts_with(kSocketPrefix))
    return [path = address.substr(kSocketPrefix.size())] { return OpenSocketChannel(path); };
  return [=, token = ReadToken(options.token_file), credentials = CredentialsOf(options)] {
    const Address now = AddressOf(address, options);
    const bool has_tls = !options.tls_ca.empty();
    if (now.port == 0) Reject("{} has no port to connect to", now.ToString());
    if (!token.empty() && !has_tls && !now.IsLoopback())
      Reject("the token would go to {} unencrypted; pass --tls-ca", now.ToString());
    grpc::ChannelArguments pings;
    pings.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, static_cast<int>(kPingInterval.count()));
    pings.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, static_cast<int>(kPingPatience.count()));
    pings.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
    const bool looks = token.empty() && now.IsLoopback();
    return Channel{Open("dns:///" + now.ToString(), pings, credentials),
                   "the coordinator at " + now.ToString(), looks ? FindOwnToken(now.port) : token,
                   has_tls, looks ? std::optional(now.port) : std::nullopt};
  };
}

// No pings: a local coordinator that was suspended at the terminal will be back.
Channel OpenSocketChannel(const std::string& path) {
  return {.grpc = Open(std::string(kSocketPrefix) + path, {}, grpc::InsecureChannelCredentials()),
          .peer = "the local coordinator",
          .is_local = true};
}

void KeepGrpcUpIfLimited() {
  if (!DescribeUlimits().empty()) grpc_init();
}

void QuietenGrpc() {
  // Debian builds Abseil with its checks, and then each lock of gRPC updates a graph of all locks.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  if (Environment("GRPC_VERBOSITY")) return;
#if GRPC_CPP_VERSION_MINOR >= 65
  absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);
#else
  gpr_set_log_function([](gpr_log_func_args*) {});
#endif
}

}  // namespace edgewise::protocol
