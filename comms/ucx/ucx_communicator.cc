// A message's tag is its sender's rank, masked with 64 bits that follow from the group's secret. So
// each message proves that secret, and a stranger's matches no receive.
//
// A thread of its own keeps UCX moving between calls too: a
// send can complete while its last bytes still wait for room in the socket.
#include "comms/ucx/ucx_communicator.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <ucs/debug/debug.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <condition_variable>
#include <csignal>
#include <cstring>
#include <mutex>
#include <new>
#include <optional>
#include <thread>

#include "common/digest.h"
#include "common/errors.h"
#include "common/file_descriptor.h"
#include "comms/sealed_transport.h"
#include "comms/striped_transport.h"
#include "comms/ucx/interfaces.h"
#include "comms/ucx/ucx_worker.h"

namespace edgewise::comms {
namespace {

constexpr Duration kDrainTime = std::chrono::seconds(1);
constexpr ucp_tag_t kWholeTag = ~ucp_tag_t{0};

ucp_tag_t MaskOf(const Bytes& secret) {
  ucp_tag_t mask = 0;
  std::memcpy(&mask, Hasher().Add(std::string("tag"), secret).Raw().data(), sizeof(mask));
  return mask;
}

class UcxTransport final : public Transport {
 public:
  UcxTransport(const std::vector<std::string>& interfaces, const Bytes& secret)
      : mask_(MaskOf(secret)),
        worker_(std::in_place, interfaces),
        address_(worker_->Address()),
        events_(worker_->EventDescriptor()),
        wake_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
    if (!wake_) FailWithErrno(errno, "cannot make an event descriptor");
    progress_ = std::jthread([this] { Progress(); });
  }

  ~UcxTransport() override {
    std::unique_lock lock(mutex_);
    Break("the communicator was closed");
    Close(lock);
  }

  Bytes address() const override { return address_; }

  void Open(std::span<const Bytes> addresses, Rank own) override {
    std::unique_lock lock(mutex_);
    own_ = own;
    endpoints_.resize(addresses.size());
    for (std::uint32_t peer = 0; peer < addresses.size() && !failure_; ++peer) {
      if (Rank{peer} != own && !addresses[peer].empty()) OpenEndpoint(addresses[peer], Rank{peer});
    }
    ThrowIfBroken(lock);
  }

  void Exchange(std::span<const Outgoing> sends, std::span<const Incoming> receives,
                Instant deadline) override {
    std::unique_lock lock(mutex_);
    ThrowIfBroken(lock);
    requests_.reserve(sends.size() + receives.size());
    for (const Incoming& receive : receives) Post(receive);
    for (const Outgoing& send : sends) Post(send);
    Wake();
    const auto finished = [this] {
      Collect();
      return requests_.empty() || failure_;
    };
    if (!progressed_.wait_until(lock, deadline, finished)) Break("the deadline passed");
    ThrowIfBroken(lock);
  }

  void StopListening() override {
    const std::scoped_lock lock(mutex_);
    if (worker_) worker_->StopListening();
  }

  void Abort() override {
    const std::scoped_lock lock(mutex_);
    Break("the communicator was aborted");
  }

 private:
  struct Request {
    void* handle;
    std::optional<std::size_t> awaited_bytes;  // Set for a receive.
    Rank from{};
  };

  void OpenEndpoint(const Bytes& address, Rank peer) {
    const auto on_error = [](void* self, ucp_ep_h, ucs_status_t status) {
      static_cast<UcxTransport*>(self)->Check(status, "a connection to a peer broke");
    };
    const ucp_ep_params_t params{.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS |
                                               UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE |
                                               UCP_EP_PARAM_FIELD_ERR_HANDLER,
                                 .address = reinterpret_cast<const ucp_address_t*>(address.data()),
                                 .err_mode = UCP_ERR_HANDLING_MODE_PEER,
                                 .err_handler = {on_error, this}};
    Check(ucp_ep_create(worker_->get(), &params, &endpoints_[Raw(peer)]),
          fmt::format("cannot reach rank {}", Raw(peer)));
  }

  void Post(const Incoming& receive) {
    // A request is asked for even if the message is there already, since it tells the size.
    const ucp_request_param_t params{.op_attr_mask = UCP_OP_ATTR_FLAG_NO_IMM_CMPL};
    Track(ucp_tag_recv_nbx(worker_->get(), receive.data.data(), receive.data.size(),
                           mask_ ^ Raw(receive.from), kWholeTag, &params),
          receive.data.size(), receive.from);
  }

  void Post(const Outgoing& send) {
    const ucp_request_param_t params{};
    Track(ucp_tag_send_nbx(endpoints_[Raw(send.to)], send.data.data(), send.data.size(),
                           mask_ ^ Raw(own_), &params),
          std::nullopt);
  }

  void Track(ucs_status_ptr_t request, std::optional<std::size_t> awaited_bytes, Rank from = {}) {
    if (UCS_PTR_IS_PTR(request)) {
      requests_.push_back({request, awaited_bytes, from});
    } else {
      Check(UCS_PTR_STATUS(request), "a transfer could not start");
    }
  }

  // Frees the requests that have ended.
  void Collect() {
    std::erase_if(requests_, [this](const Request& request) {
      ucp_tag_recv_info_t received{};
      const ucs_status_t status = request.awaited_bytes
                                      ? ucp_tag_recv_request_test(request.handle, &received)
                                      : ucp_request_check_status(request.handle);
      if (status == UCS_INPROGRESS) return false;
      Check(status, "a transfer failed");
      if (received.length != request.awaited_bytes.value_or(0))
        Break("a message had the wrong size");
      ucp_request_free(request.handle);
      return true;
    });
  }

  // Sleeps whenever it can. On few cores, spinning would turn microseconds into milliseconds.
  void Progress() {
    std::array<pollfd, 2> sources = {{{events_, POLLIN, 0}, {wake_.get(), POLLIN, 0}}};
    std::unique_lock lock(mutex_);
    while (!failure_) {
      const bool idle = ucp_worker_progress(worker_->get()) == 0 &&
                        ucp_worker_arm(worker_->get()) != UCS_ERR_BUSY;
      Collect();
      if (requests_.empty()) progressed_.notify_all();
      lock.unlock();
      poll(sources.data(), sources.size(), idle ? -1 : 0);
      eventfd_t count = 0;
      if (sources[1].revents != 0) eventfd_read(wake_.get(), &count);
      lock.lock();
    }
  }

  void Wake() { eventfd_write(wake_.get(), 1); }

  void Check(ucs_status_t status, std::string_view what) {
    if (status == UCS_ERR_NO_MEMORY && !failure_) lacks_memory_ = true;
    if (status != UCS_OK) Break(fmt::format("{}: {}", what, ucs_status_string(status)));
  }

  void Break(const std::string& reason) {
    if (!failure_) {
      std::vector<Rank> unheard;
      for (const Request& request : requests_) {
        if (request.awaited_bytes) unheard.push_back(request.from);
      }
      failure_.emplace(reason, std::move(unheard));
    }
    progressed_.notify_all();
    Wake();
  }

  void ThrowIfBroken(std::unique_lock<std::mutex>& lock) {
    if (!failure_) return;
    Close(lock);
    if (lacks_memory_) throw std::bad_alloc();
    throw Unheard(*failure_);
  }

  // Only once the worker is gone is it sure that UCX no longer touches the callers' buffers.
  void Close(std::unique_lock<std::mutex>& lock) {
    if (!worker_) return;
    lock.unlock();
    progress_.join();
    lock.lock();

    for (const Request& request : requests_) {
      if (request.awaited_bytes) ucp_request_cancel(worker_->get(), request.handle);
    }
    const ucp_request_param_t force{.op_attr_mask = UCP_OP_ATTR_FIELD_FLAGS,
                                    .flags = UCP_EP_CLOSE_FLAG_FORCE};
    for (ucp_ep_h endpoint : endpoints_) {
      if (endpoint != nullptr) Track(ucp_ep_close_nbx(endpoint, &force), std::nullopt);
    }
    for (const Instant end = Clock::now() + kDrainTime; !requests_.empty() && Clock::now() < end;) {
      if (ucp_worker_progress(worker_->get()) == 0) std::this_thread::yield();
      Collect();
    }
    for (const Request& request : requests_) ucp_request_free(request.handle);
    worker_.reset();
  }

  const ucp_tag_t mask_;
  std::mutex mutex_;  // Over all calls into UCX, and what follows.
  std::condition_variable progressed_;
  std::optional<UcxWorker> worker_;
  const Bytes address_;
  const int events_;
  const FileDescriptor wake_;
  Rank own_{};
  std::vector<ucp_ep_h> endpoints_;  // By rank.
  std::vector<Request> requests_;
  std::optional<Unheard> failure_;  // The first one.
  bool lacks_memory_ = false;       // That was its cause, so no peer is at fault.
  std::jthread progress_;
};

}  // namespace

std::unique_ptr<Communicator> NewUcxCommunicator(const std::vector<std::string>& interfaces,
                                                 const GroupKey& key) {
  std::vector<std::unique_ptr<Transport>> rails;
  for (const std::vector<std::string>& names : RailsOf(interfaces))
    rails.push_back(names.empty() ? nullptr : std::make_unique<UcxTransport>(names, key.secret));
  std::unique_ptr<Transport> striped = Stripe(std::move(rails));
  return NewPeerCommunicator(key.seals ? Seal(std::move(striped), key.secret) : std::move(striped));
}

std::string UcxVersion() { return ucp_get_version_string(); }

void RestoreHangUpSignal() { ucs_debug_disable_signal(SIGHUP); }

}  // namespace edgewise::comms
