#include "comms/ucx/ucx_worker.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "common/errors.h"

namespace edgewise::comms {
namespace {

// Keys of the TCP transport go without their prefix here, unlike in the environment.
constexpr std::array<std::pair<const char*, const char*>, 5> kSettings = {{
    // Shared memory is slow when peer errors are handled, and misses dead peers.
    {"TLS", "^sm"},
    // Without both of these, a peer that dies during wire-up can abort a survivor.
    {"CONN_NB", "y"},
    {"MAX_POLL", "1"},
    // Unequal segment sizes abort the receiver, so neither is left to the environment.
    {"TX_SEG_SIZE", "256k"},
    {"RX_SEG_SIZE", "256k"},
}};

constexpr std::size_t kMostRails = 4;

using Config = std::unique_ptr<ucp_config_t, decltype(&ucp_config_release)>;

Config Configure(const std::vector<std::string>& interfaces) {
  ucp_config_t* raw = nullptr;
  CheckUcx(ucp_config_read(nullptr, nullptr, &raw), "read its configuration");
  Config config(raw, ucp_config_release);
  const auto set = [raw](const char* key, const char* value) {
    CheckUcx(ucp_config_modify(raw, key, value), fmt::format("set {} to {}", key, value));
  };
  for (const auto& [key, value] : kSettings) set(key, value);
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
  ucp_worker_h worker = nullptr;
  CheckUcx(ucp_worker_create(context, &worker_params, &worker), "create a worker");
  worker_.reset(worker);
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
