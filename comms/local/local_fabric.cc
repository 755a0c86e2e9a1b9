#include "comms/local/local_fabric.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "common/errors.h"

namespace edgewise::comms {
namespace {

enum class Member : std::uint64_t {};
using Inbox = std::map<Member, std::deque<Bytes>>;  // By sender.

}  // namespace

struct LocalFabric::State {
  std::mutex mutex;
  std::condition_variable changed;
  std::map<Member, Inbox> inboxes;  // Of the members that have neither failed nor left.
  Member last_member{};
};

namespace {

// A send leaves a copy in the receiver's inbox, and never waits.
class LocalTransport final : public Transport {
 public:
  explicit LocalTransport(std::shared_ptr<LocalFabric::State> fabric) : fabric_(std::move(fabric)) {
    const std::scoped_lock lock(fabric_->mutex);
    self_ = fabric_->last_member = Next(fabric_->last_member);
    fabric_->inboxes[self_];
  }

  ~LocalTransport() override { Abort(); }

  Bytes address() const override { return Pack(self_); }

  void Open(std::span<const Bytes> addresses, Rank /*own*/) override {
    for (const Bytes& address : addresses) members_.push_back(Unpack<Member>(address));
  }

  void Exchange(std::span<const Outgoing> sends, std::span<const Incoming> receives,
                Instant deadline) override {
    std::unique_lock lock(fabric_->mutex);
    CheckNotAborted();
    for (const Outgoing& send : sends) {
      const Member peer = members_[Raw(send.to)];
      if (!IsLive(peer)) Break(fmt::format("rank {} has left", Raw(send.to)));
      fabric_->inboxes[peer][self_].emplace_back(send.data.begin(), send.data.end());
    }
    fabric_->changed.notify_all();
    for (const Incoming& receive : receives) Take(receive, lock, deadline);
  }

  void Abort() override {
    const std::scoped_lock lock(fabric_->mutex);
    Leave();
  }

 private:
  bool IsLive(Member member) const { return fabric_->inboxes.contains(member); }

  void Take(const Incoming& receive, std::unique_lock<std::mutex>& lock, Instant deadline) {
    const Member peer = members_[Raw(receive.from)];
    const auto queue = [&]() -> auto& { return fabric_->inboxes.at(self_)[peer]; };
    const bool in_time = fabric_->changed.wait_until(
        lock, deadline, [&] { return !IsLive(self_) || !IsLive(peer) || !queue().empty(); });
    CheckNotAborted();
    if (!in_time) Break("the deadline passed");
    if (queue().empty()) Break(fmt::format("rank {} has left", Raw(receive.from)));
    if (queue().front().size() != receive.data.size()) Break("a message had the wrong size");
    std::ranges::copy(queue().front(), receive.data.begin());
    queue().pop_front();
  }

  void CheckNotAborted() {
    if (!IsLive(self_)) Break("the communicator was aborted");
  }

  void Leave() {
    fabric_->inboxes.erase(self_);
    fabric_->changed.notify_all();
  }

  [[noreturn]] void Break(const std::string& reason) {
    Leave();
    throw Error(ErrorCode::kUnavailable, reason);
  }

  std::shared_ptr<LocalFabric::State> fabric_;
  Member self_{};
  std::vector<Member> members_;  // By rank.
};

}  // namespace

LocalFabric::LocalFabric() : state_(std::make_shared<State>()) {}

std::unique_ptr<Transport> LocalFabric::NewTransport() const {
  return std::make_unique<LocalTransport>(state_);
}

}  // namespace edgewise::comms
