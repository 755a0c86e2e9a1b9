#include "tests/gpu/ranks/nccl_medium.h"

#include <algorithm>
#include <cstdlib>

#include "comms/groups.h"
#include "comms/nccl/nccl_communicator.h"
#include "comms/ucx/ucx_communicator.h"
#include "tests/gpu/rig.h"

namespace edgewise::test {
namespace {

class Staged final : public comms::Communicator {
 public:
  explicit Staged(std::uint32_t index)
      : device_(OpenDeviceOf(index)),
        groups_(comms::NewUcxCommunicator({"lo"}, {}),
                [&](comms::Group group, comms::Communicator& host) {
                  return comms::NewNcclCommunicator(comms::LoadNccl(), *device::AsGpu(*device_),
                                                    host, {Rank{index}, group, {}, family_});
                }) {}

  Bytes address() const override { return groups_.address(); }
  void Connect(std::span<const Bytes> addresses, Instant deadline) override {
    groups_.Connect(addresses, deadline);
  }
  Rank rank() const override { return nccl().rank(); }
  std::uint32_t size() const override { return nccl().size(); }
  void Abort() override { nccl().Abort(); }

  void Send(std::span<const std::byte> data, Rank to, Instant deadline) override {
    nccl().Send(Up(data).bytes(), to, deadline);
  }
  void Receive(std::span<std::byte> data, Rank from, Instant deadline) override {
    OnCopy(data, [&](auto copy) { nccl().Receive(copy, from, deadline); });
  }
  void Broadcast(std::span<std::byte> data, Rank root, Instant deadline) override {
    OnCopy(data, [&](auto copy) { nccl().Broadcast(copy, root, deadline); });
  }
  void Reduce(std::span<std::uint64_t> words, Rank root, Instant deadline) override {
    OnCopy(words, [&](auto copy) { nccl().Reduce(copy, root, deadline); });
  }
  void AllReduce(std::span<std::uint64_t> words, Instant deadline) override {
    OnCopy(words, [&](auto copy) { nccl().AllReduce(copy, deadline); });
  }
  void AllToAll(std::span<const std::span<const std::byte>> outgoing,
                std::span<const std::span<std::byte>> incoming, Instant deadline) override {
    std::vector<device::Buffer> copies;
    std::vector<std::span<const std::byte>> out;
    std::vector<std::span<std::byte>> in;
    for (std::size_t peer = 0; peer < size(); ++peer) {
      out.emplace_back(copies.emplace_back(Up(outgoing[peer])).bytes());
      in.push_back(copies.emplace_back(Up(incoming[peer])).bytes());
    }
    nccl().AllToAll(out, in, deadline);
    for (std::size_t peer = 0; peer < size(); ++peer) Down(copies[2 * peer + 1], incoming[peer]);
  }

 private:
  comms::Communicator& nccl() const { return groups_[comms::Group::kReduce]; }

  device::Buffer Up(std::span<const std::byte> data) const {
    return device_->FromHost(device::Buffer(Bytes(data.begin(), data.end())));
  }
  void Down(const device::Buffer& copy, std::span<std::byte> data) const {
    std::ranges::copy(device_->ToHost(copy).bytes(), data.begin());
  }
  template <typename T>
  void OnCopy(std::span<T> data, const auto& action) const {
    const device::Buffer copy = Up(std::as_bytes(data));
    action(copy.As<T>());
    Down(copy, std::as_writable_bytes(data));
  }

  std::shared_ptr<device::Device> device_;
  std::shared_ptr<comms::NcclFamily> family_ = std::make_shared<comms::NcclFamily>();
  comms::Groups groups_;
};

std::unique_ptr<comms::Communicator> NewStaged(std::uint32_t index) {
  // NOLINTBEGIN(concurrency-mt-unsafe): the process has just been forked
  setenv("NCCL_HOSTID", TheRig().HostIdOf(index).c_str(), 1);
  setenv("NCCL_SOCKET_IFNAME", "=lo", 1);
  setenv("NCCL_IB_DISABLE", "1", 1);
  // NOLINTEND(concurrency-mt-unsafe)
  return std::make_unique<Staged>(index);
}

}  // namespace

Medium NcclProcesses() {
  return {"Nccl", true, NewStaged, [] { return TheRig().WhyNoRanks(); }};
}

}  // namespace edgewise::test
