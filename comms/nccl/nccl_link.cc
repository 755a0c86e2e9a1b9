#include "comms/nccl/nccl_link.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "common/errors.h"
#include "common/timing.h"

namespace edgewise::comms {
namespace {

// NCCL has nothing to sleep on. A short wait is polled closely, and a long one leaves the core
// free.
constexpr Duration kFirstPause = std::chrono::microseconds(10);
constexpr Duration kLongestPause = std::chrono::milliseconds(1);

// NCCL reads the texts later, on a thread of its own, so they are literals.
ncclConfig_t ConfigOf([[maybe_unused]] Group group, const std::optional<GroupOptions>& options) {
  ncclConfig_t config = NCCL_CONFIG_INITIALIZER;
  config.blocking = 0;
#if NCCL_VERSION_CODE >= NCCL_VERSION(2, 27, 0)
  config.commName = NameOf(group);
#endif
  if (!options) return config;
  config.cgaClusterSize = options->cga_cluster_size;
  config.minCTAs = options->min_ctas;
  config.maxCTAs = options->max_ctas;
  if (options->net != Net::kAny) config.netName = options->net == Net::kSocket ? "Socket" : "IB";
  return config;
}

}  // namespace

NcclLink::NcclLink(std::shared_ptr<const NcclApi> api, device::Gpu& gpu,
                   std::shared_ptr<NcclFamily> family)
    : api_(std::move(api)), gpu_(gpu), family_(std::move(family)) {
  family_->links.push_back(this);
}

NcclLink::~NcclLink() {
  CloseFamily();
  std::erase(family_->links, this);
}

ncclUniqueId NcclLink::NewId() {
  gpu_.Select();
  ncclUniqueId id{};
  Check(api_->get_unique_id(&id));
  return id;
}

void NcclLink::Init(const ncclUniqueId& id, Rank rank, std::uint32_t size, Group group,
                    const std::optional<GroupOptions>& options, Instant deadline) {
  ThrowIfBroken();
  gpu_.Select();
  // Not the stream of this thread: NCCL may launch from another, where that name means another.
  Check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
  ncclConfig_t config = ConfigOf(group, options);
  Check(api_->init_rank(&comm_, static_cast<int>(size), id, static_cast<int>(Raw(rank)), &config));
  Await([this] { return State() == ncclSuccess; }, deadline);
}

void NcclLink::Run(const Call& call, Instant deadline) {
  const auto turn = gpu_.TakeTurn();
  ThrowIfBroken();
  Check(call(comm_, stream_));
  // Until the communicator is ready again, the work may not even be on the stream.
  Await(
      [this] {
        if (State() != ncclSuccess) return false;
        const cudaError_t status = cudaStreamQuery(stream_);
        if (status == cudaErrorNotReady) return false;
        Check(status);
        return State() == ncclSuccess;
      },
      deadline);
}

ncclResult_t NcclLink::State() {
  ncclResult_t state = ncclSuccess;
  Check(api_->get_async_error(comm_, &state));
  Check(state);
  return state;
}

void NcclLink::Await(const std::function<bool()>& is_done, Instant deadline) {
  for (Duration pause = kFirstPause; !is_done();
       pause = std::min(pause + pause / 4, kLongestPause)) {
    ThrowIfBroken();
    if (Clock::now() >= deadline) Break("the deadline passed");
    std::this_thread::sleep_for(pause);
  }
}

void NcclLink::Check(ncclResult_t result) {
  if (result == ncclSuccess || result == ncclInProgress) return;
  const std::string detail = api_->get_last_error(comm_);
  Break(fmt::format("NCCL: {}{}{}", api_->get_error_string(result), detail.empty() ? "" : ": ",
                    detail));
}

void NcclLink::Check(cudaError_t status) {
  if (status != cudaSuccess) Break(fmt::format("CUDA: {}", cudaGetErrorString(status)));
}

void NcclLink::ThrowIfBroken() {
  if (failure_ || aborted_) Break("the communicator was aborted");
}

void NcclLink::Break(const std::string& reason) {
  if (!failure_ && family_->before_abort) family_->before_abort(reason);
  if (!failure_) failure_ = reason;
  CloseFamily();
  throw Error(ErrorCode::kUnavailable, *failure_);
}

// This link is closed on this thread, since older versions of NCCL keep a pending call there.
void NcclLink::CloseFamily() {
  const auto is_open = [](const NcclLink* link) { return link->stream_ != nullptr; };
  std::jthread watch;  // It outlasts the others.
  if (const auto& limit = family_->abort_limit;
      limit && std::ranges::any_of(family_->links, is_open))
    watch = RunPeriodically(limit->time, limit->end_process);
  std::vector<std::jthread> others;
  for (NcclLink* const link : family_->links) {
    link->Abort();
    if (link != this && is_open(link)) others.emplace_back(&NcclLink::Close, link);
  }
  Close();
}

// Aborts even a sound communicator, since destroying one waits for peers that may be gone.
void NcclLink::Close() {
  if (stream_ == nullptr) return;
  cudaSetDevice(*gpu_.info().cuda_index);
  if (comm_ != nullptr) api_->abort(std::exchange(comm_, nullptr));
  // Only now is it sure that no kernel touches the callers' buffers.
  cudaStreamSynchronize(stream_);
  cudaStreamDestroy(std::exchange(stream_, nullptr));
}

}  // namespace edgewise::comms
