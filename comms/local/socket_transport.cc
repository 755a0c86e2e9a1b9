// Each rank connects to every other, and only sends on that connection. Its name says who it is:
// the name of the listener, and the rank. A message is its size, then its bytes.
#include "comms/local/socket_transport.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <optional>
#include <random>
#include <system_error>

#include "common/errors.h"
#include "common/file_descriptor.h"
#include "comms/peer_communicator.h"

namespace edgewise::comms {
namespace {

// In the abstract namespace, which starts with a zero byte.
struct Name : sockaddr_un {
  explicit Name(const std::string& text = "") : sockaddr_un{AF_UNIX, {}} {
    text.copy(sun_path + 1, sizeof(sun_path) - 2);
  }
  sockaddr* get() { return reinterpret_cast<sockaddr*>(this); }
};

FileDescriptor NewSocket(Name name) {
  FileDescriptor fd(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (!fd || bind(fd.get(), name.get(), sizeof(name)) != 0)
    FailWithErrno(errno, "cannot make a socket");
  return fd;
}

bool IsOurs(const FileDescriptor& connection) {
  ucred peer{};
  socklen_t size = sizeof(peer);
  return getsockopt(connection.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
         peer.uid == geteuid();
}

class SocketTransport final : public Transport {
 public:
  SocketTransport()
      : name_(fmt::format("edgewise-{}-{:08x}", getpid(), std::random_device()())),
        listener_(NewSocket(Name(name_))),
        aborted_(eventfd(0, EFD_CLOEXEC)) {
    if (!aborted_ || listen(listener_.get(), SOMAXCONN) != 0) FailWithErrno(errno, "cannot listen");
  }

  Bytes address() const override { return Pack(name_); }
  void Abort() override { eventfd_write(aborted_.get(), 1); }

  void Open(std::span<const Bytes> addresses, Rank own) override {
    to_.resize(addresses.size());
    from_.resize(addresses.size());
    for (std::uint32_t peer = 0; peer < addresses.size(); ++peer) {
      if (Rank{peer} == own) continue;
      const auto name = Unpack<std::string>(addresses[peer]);
      to_[peer] = NewSocket(Name(fmt::format("{}/{}", name, Raw(own))));
      if (connect(to_[peer].get(), Name(name).get(), sizeof(Name)) != 0 || !IsOurs(to_[peer]))
        Break(fmt::format("cannot reach rank {}", peer));
    }
  }

  void Exchange(std::span<const Outgoing> sends, std::span<const Incoming> receives,
                Instant deadline) override {
    if (failure_) Break(*failure_);
    std::vector<Message> open;
    for (const auto [to, data] : sends)
      open.push_back(
          {to, POLLOUT, {const_cast<std::byte*>(data.data()), data.size()}, data.size()});
    for (const auto [from, data] : receives) open.push_back({from, POLLIN, data});
    do {
      Await(open, deadline);
      std::erase_if(open, [this](Message& message) { return Move(message); });
    } while (!open.empty());
  }

 private:
  struct Message {
    Rank peer;
    short direction;
    std::span<std::byte> data;
    std::uint64_t size = 0;
    std::size_t moved = 0;
  };

  // Until a peer has connected to this rank, it is the connection to it that shows its leaving.
  void Await(std::span<const Message> open, Instant deadline) {
    std::vector<pollfd> watched = {{aborted_.get(), POLLIN}, {listener_.get(), POLLIN}};
    for (const Message& message : open) {
      const FileDescriptor& own = SocketOf(message);
      watched.push_back(own ? pollfd{own.get(), message.direction}
                            : pollfd{to_[Raw(message.peer)].get()});
    }
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()).count();
    const int ready =
        poll(watched.data(), watched.size(),
             open.empty() ? 0 : static_cast<int>(std::clamp<std::int64_t>(left, 0, INT_MAX)));
    if (watched[0].revents != 0) Break("the communicator was aborted");
    if (!open.empty() && (ready == 0 || left < 0)) Break("the deadline passed");
    Accept();
    for (std::size_t i = 0; i < open.size(); ++i) {
      if (!SocketOf(open[i]) && watched[i + 2].revents != 0) BreakFor(open[i].peer);
    }
  }

  void Accept() {
    while (true) {
      Name name;
      socklen_t size = sizeof(name);
      FileDescriptor connection(
          accept4(listener_.get(), name.get(), &size, SOCK_CLOEXEC | SOCK_NONBLOCK));
      if (!connection && errno != EAGAIN) Break(std::generic_category().message(errno));
      if (!connection) return;
      if (!IsOurs(connection)) continue;
      const std::size_t peer = std::strtoul(name.sun_path + name_.size() + 2, nullptr, 10);
      if (peer < from_.size()) from_[peer] = std::move(connection);
    }
  }

  // As far as it can without waiting. Returns whether it is done.
  bool Move(Message& message) {
    const auto head = std::as_writable_bytes(std::span(&message.size, 1));
    while (const FileDescriptor& socket = SocketOf(message)) {
      const bool in_head = message.moved < head.size();
      if (!in_head && message.size != message.data.size()) Break("a message had the wrong size");
      const auto rest =
          in_head ? head.subspan(message.moved) : message.data.subspan(message.moved - head.size());
      if (rest.empty()) return true;
      const ssize_t count = message.direction == POLLOUT
                                ? send(socket.get(), rest.data(), rest.size(), MSG_NOSIGNAL)
                                : recv(socket.get(), rest.data(), rest.size(), 0);
      if (count < 0 && errno == EAGAIN) break;
      if (count <= 0) BreakFor(message.peer);
      message.moved += count;
    }
    return false;
  }

  const FileDescriptor& SocketOf(const Message& message) const {
    return (message.direction == POLLOUT ? to_ : from_)[Raw(message.peer)];
  }

  [[noreturn]] void BreakFor(Rank peer) { Break(fmt::format("rank {} has left", Raw(peer))); }

  // Hanging up tells the peers.
  [[noreturn]] void Break(const std::string& reason) {
    failure_ = reason;
    to_.clear();
    from_.clear();
    listener_ = {};
    throw Error(ErrorCode::kUnavailable, *failure_);
  }

  const std::string name_;
  FileDescriptor listener_;
  const FileDescriptor aborted_;
  std::vector<FileDescriptor> to_;  // Both by rank.
  std::vector<FileDescriptor> from_;
  std::optional<std::string> failure_;
};

}  // namespace

std::unique_ptr<Communicator> NewSocketCommunicator() {
  return NewPeerCommunicator(std::make_unique<SocketTransport>());
}

}  // namespace edgewise::comms
