#include "comms/ucx/ucx_worker.h"

#include <fmt/ranges.h>
#include <linux/filter.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <limits>
#include <map>
#include <span>
#include <utility>

#include "common/errors.h"

namespace edgewise::comms {
namespace {

constexpr std::array<std::pair<const char*, const char*>, 6> kTcpSettings = {{
    // Without both of these, a peer that dies during wire-up can abort a survivor.
    {"CONN_NB", "y"},
    {"MAX_POLL", "1"},
    // These make every send copy. One that does not, and fails halfway, is completed twice, which
    // aborts.
    {"MAX_IOV", "0"},
    {"SENDV_THRESH", "inf"},
    // Unequal segment sizes abort the receiver, so neither is left to the environment.
    {"TX_SEG_SIZE", "256k"},
    {"RX_SEG_SIZE", "256k"},
}};

constexpr std::size_t kMostRails = 4;

using Config = std::unique_ptr<ucp_config_t, decltype(&ucp_config_release)>;

// Before UCX 1.17 the keys of a transport go without their prefix, unlike in the environment.
std::string TcpPrefix() {
  unsigned major = 0;
  unsigned minor = 0;
  unsigned release = 0;
  ucp_get_version(&major, &minor, &release);
  return std::pair(major, minor) >= std::pair(1U, 17U) ? "TCP_" : "";
}

// The listening TCP sockets of this process, each with its port as it lies in an address.
std::map<int, in_port_t> ListeningSockets() {
  std::map<int, in_port_t> ports;
  std::error_code none;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", none)) {
    const int socket = std::stoi(entry.path().filename());
    int listens = 0;
    sockaddr_in6 address{};  // Both families have the port in the same place.
    socklen_t flag_size = sizeof(listens);
    socklen_t address_size = sizeof(address);
    if (getsockopt(socket, SOL_SOCKET, SO_ACCEPTCONN, &listens, &flag_size) == 0 && listens != 0 &&
        getsockname(socket, reinterpret_cast<sockaddr*>(&address), &address_size) == 0 &&
        (address.sin6_family == AF_INET || address.sin6_family == AF_INET6))
      ports[socket] = address.sin6_port;
  }
  return ports;
}

Config Configure(const std::vector<std::string>& interfaces) {
  ucp_config_t* raw = nullptr;
  CheckUcx(ucp_config_read(nullptr, nullptr, &raw), "read its configuration");
  Config config(raw, ucp_config_release);
  const auto set = [raw](const char* key, const char* value) {
    CheckUcx(ucp_config_modify(raw, key, value), fmt::format("set {} to {}", key, value));
  };
  set("TLS", "^sm");  // Shared memory is slow when peer errors are handled, and misses dead peers.
  for (const auto& [key, value] : kTcpSettings) set((TcpPrefix() + key).c_str(), value);
  set("NET_DEVICES", fmt::format("{}", fmt::join(interfaces, ",")).c_str());
  // For RDMA ports, which UCX stripes over by itself.
  set("MAX_RNDV_RAILS", std::to_string(std::min(interfaces.size(), kMostRails)).c_str());
  return config;
}

}  // namespace

void CheckUcx(ucs_status_t status, std::string_view action) {
  if (status != UCS_OK) {
    Fail(ErrorCode::kUnavailable, "UCX could not {}: {}", action, ucs_status_string(status));
  }
}

UcxWorker::UcxWorker(const std::vector<std::string>& interfaces) {
  const ucp_params_t params{.field_mask = UCP_PARAM_FIELD_FEATURES,
                            .features = UCP_FEATURE_TAG | UCP_FEATURE_WAKEUP};
  ucp_context_h context = nullptr;
  CheckUcx(ucp_init(&params, Configure(interfaces).get(), &context), "start");
  context_.reset(context);

  const ucp_worker_params_t worker_params{.field_mask = UCP_WORKER_PARAM_FIELD_THREAD_MODE,
                                          .thread_mode = UCS_THREAD_MODE_SERIALIZED};
  const std::map<int, in_port_t> before = ListeningSockets();
  ucp_worker_h worker = nullptr;
  CheckUcx(ucp_worker_create(context, &worker_params, &worker), "create a worker");
  worker_.reset(worker);

  // UCX does not tell its sockets. They are those that are new, and that its address names.
  const Bytes address = Address();
  for (const auto& [socket, port] : ListeningSockets()) {
    const bool is_new = !before.contains(socket) || before.at(socket) != port;
    if (is_new && !std::ranges::search(address, std::as_bytes(std::span(&port, 1))).empty())
      listeners_.push_back(socket);
  }
}

// Closing one would upset UCX, which polls it. Tying it to an interface that does not exist does
// not, and nor does a filter that drops every packet. Old kernels let only root do the one, and
// recent ones the other.
void UcxWorker::StopListening() const {
  constexpr int kBindToInterface = 62;  // SO_BINDTOIFINDEX, which old headers lack.
  const int nowhere = std::numeric_limits<int>::max();
  sock_filter drop{.code = BPF_RET | BPF_K, .k = 0};
  const sock_fprog program{1, &drop};
  for (const int socket : listeners_) {
    if (setsockopt(socket, SOL_SOCKET, kBindToInterface, &nowhere, sizeof(nowhere)) != 0 &&
        setsockopt(socket, SOL_SOCKET, SO_ATTACH_FILTER, &program, sizeof(program)) != 0)
      FailWithErrno(errno, "cannot close the port of UCX");
  }
}

Bytes UcxWorker::Address() const {
  ucp_address_t* address = nullptr;
  std::size_t length = 0;
  CheckUcx(ucp_worker_get_address(get(), &address, &length), "tell its address");
  const auto* const first = reinterpret_cast<const std::byte*>(address);
  Bytes copy(first, first + length);
  ucp_worker_release_address(get(), address);
  return copy;
}

int UcxWorker::EventDescriptor() const {
  int descriptor = -1;
  CheckUcx(ucp_worker_get_efd(get(), &descriptor), "give an event descriptor");
  return descriptor;
}

}  // namespace edgewise::comms
