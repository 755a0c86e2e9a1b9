#include "comms/local/lone_communicator.h"

#include "common/errors.h"

namespace edgewise::comms {
namespace {

// No call waits, so there is nothing to abort.
class LoneCommunicator final : public Communicator {
 public:
  explicit LoneCommunicator(device::Device& device) : device_(device) {}

  Bytes address() const override { return {}; }
  void Connect(std::span<const Bytes> addresses, Instant) override {
    if (addresses.size() != 1) Refuse();
  }
  Rank rank() const override { return Rank{0}; }
  std::uint32_t size() const override { return 1; }

  void Send(std::span<const std::byte>, Rank, Instant) override { Refuse(); }
  void Receive(std::span<std::byte>, Rank, Instant) override { Refuse(); }
  void Broadcast(std::span<std::byte>, Rank, Instant) override {}
  void Reduce(std::span<std::uint64_t>, Rank, Instant) override {}
  void AllReduce(std::span<std::uint64_t>, Instant) override {}
  void AllToAll(std::span<const std::span<const std::byte>> outgoing,
                std::span<const std::span<std::byte>> incoming, Instant) override {
    device_.Copy(outgoing.front(), incoming.front());
  }
  void Abort() override {}

 private:
  [[noreturn]] static void Refuse() { Fail(ErrorCode::kInternal, "this worker can have no peers"); }

  device::Device& device_;
};

}  // namespace

std::unique_ptr<Communicator> NewLoneCommunicator(device::Device& device) {
  return std::make_unique<LoneCommunicator>(device);
}

}  // namespace edgewise::comms
