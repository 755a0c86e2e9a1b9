#include "comms/nccl/nccl_communicator.h"

#include <vector>

#include "common/errors.h"
#include "comms/nccl/nccl_link.h"

namespace edgewise::comms {
namespace {

int Int(Rank rank) { return static_cast<int>(Raw(rank)); }

// What a rank is about to do with one peer.
struct Intent {
  enum class Kind : std::uint16_t { kMessage, kBroadcast, kReduce, kAllReduce, kAllToAll };

  std::uint64_t bytes = 0;
  Rank root{};
  Kind kind{};
  std::uint16_t group = 0;

  bool operator==(const Intent&) const = default;
};

class NcclCommunicator final : public Communicator {
 public:
  NcclCommunicator(const NcclLibrary& library, device::Gpu& gpu, Communicator& host,
                   const NcclSetup& setup)
      : api_(*library.api),
        gpu_(gpu),
        host_(host),
        setup_(setup),
        link_(library.api, gpu, setup.family) {
    if (setup.proposed == Rank{0}) address_ = Pack(link_.NewId());
  }

  Bytes address() const override { return address_; }
  Rank rank() const override { return Rank{static_cast<std::uint32_t>(rank_)}; }
  std::uint32_t size() const override { return size_; }

  void Connect(std::span<const Bytes> addresses, Instant deadline) override {
    link_.Init(Unpack<ncclUniqueId>(addresses.front()), setup_.proposed,
               static_cast<std::uint32_t>(addresses.size()), setup_.group, setup_.options,
               deadline);
    link_.Run([this](ncclComm_t comm, cudaStream_t) { return api_.user_rank(comm, &rank_); },
              deadline);
    link_.Run([this](ncclComm_t comm, cudaStream_t) { return api_.count(comm, &size_); }, deadline);
  }

  void Send(std::span<const std::byte> data, Rank to, Instant deadline) override {
    const Intent intent = IntentOf(Kind::kMessage, data.size());
    Transfer([&] { host_.Send(std::as_bytes(std::span(&intent, 1)), to, deadline); },
             [&](ncclComm_t comm, cudaStream_t stream) { return Post(data, to, comm, stream); },
             deadline);
  }

  void Receive(std::span<std::byte> data, Rank from, Instant deadline) override {
    Transfer(
        [&] {
          Intent heard;
          host_.Receive(std::as_writable_bytes(std::span(&heard, 1)), from, deadline);
          Expect(heard == IntentOf(Kind::kMessage, data.size()), from);
        },
        [&](ncclComm_t comm, cudaStream_t stream) { return Post(data, from, comm, stream); },
        deadline);
  }

  void Broadcast(std::span<std::byte> data, Rank root, Instant deadline) override {
    Collective(IntentOf(Kind::kBroadcast, data.size(), root), deadline,
               [&](ncclComm_t comm, cudaStream_t stream) {
                 return api_.broadcast(data.data(), data.data(), data.size(), ncclUint8, Int(root),
                                       comm, stream);
               });
  }

  void Reduce(std::span<std::uint64_t> words, Rank root, Instant deadline) override {
    Collective(IntentOf(Kind::kReduce, words.size_bytes(), root), deadline,
               [&](ncclComm_t comm, cudaStream_t stream) {
                 return api_.reduce(words.data(), words.data(), words.size(), ncclUint64, ncclSum,
                                    Int(root), comm, stream);
               });
  }

  void AllReduce(std::span<std::uint64_t> words, Instant deadline) override {
    Collective(IntentOf(Kind::kAllReduce, words.size_bytes()), deadline,
               [&](ncclComm_t comm, cudaStream_t stream) {
                 return api_.all_reduce(words.data(), words.data(), words.size(), ncclUint64,
                                        ncclSum, comm, stream);
               });
  }

  void AllToAll(std::span<const std::span<const std::byte>> outgoing,
                std::span<const std::span<std::byte>> incoming, Instant deadline) override {
    CheckAllToAll(outgoing, incoming);
    std::vector<Intent> said;
    std::vector<Intent> expected;
    for (std::uint32_t peer = 0; peer < size(); ++peer) {
      said.push_back(IntentOf(Kind::kAllToAll, outgoing[peer].size()));
      expected.push_back(IntentOf(Kind::kAllToAll, incoming[peer].size()));
    }
    gpu_.Copy(outgoing[rank_], incoming[rank_]);
    Transfer([&] { Compare(said, expected, deadline); },
             [&](ncclComm_t comm, cudaStream_t stream) {
               // The end of a group tells of any error in it.
               api_.group_start();
               for (Rank peer{0}; Raw(peer) < size(); peer = Next(peer)) {
                 if (peer == rank()) continue;
                 Post(outgoing[Raw(peer)], peer, comm, stream);
                 Post(incoming[Raw(peer)], peer, comm, stream);
               }
               return api_.group_end();
             },
             deadline);
  }

  void Abort() override {
    link_.Abort();
    host_.Abort();
  }

 private:
  using Kind = Intent::Kind;

  Intent IntentOf(Kind kind, std::size_t bytes, Rank root = {}) const {
    return {bytes, root, kind, Raw(setup_.group)};
  }

  ncclResult_t Post(std::span<const std::byte> data, Rank to, ncclComm_t comm,
                    cudaStream_t stream) const {
    if (data.empty()) return ncclSuccess;
    return api_.send(data.data(), data.size(), ncclUint8, Int(to), comm, stream);
  }

  ncclResult_t Post(std::span<std::byte> data, Rank from, ncclComm_t comm,
                    cudaStream_t stream) const {
    if (data.empty()) return ncclSuccess;
    return api_.receive(data.data(), data.size(), ncclUint8, Int(from), comm, stream);
  }

  static void Expect(bool agrees, Rank peer) {
    if (!agrees)
      Fail(ErrorCode::kUnavailable, "rank {} is in another transfer, or has another size for it",
           Raw(peer));
  }

  void Compare(std::span<const Intent> said, std::span<const Intent> expected, Instant deadline) {
    const std::vector<Intent> heard = host_.ExchangeValues(said, deadline);
    for (std::uint32_t peer = 0; peer < size(); ++peer)
      Expect(heard[peer] == expected[peer], Rank{peer});
  }

  void Collective(Intent intent, Instant deadline, const NcclLink::Call& call) {
    const std::vector<Intent> of_all(size(), intent);
    Transfer([&] { Compare(of_all, of_all, deadline); },
             [&](ncclComm_t comm, cudaStream_t stream) {
               return intent.bytes == 0 ? ncclSuccess : call(comm, stream);
             },
             deadline);
  }

  void Transfer(const std::function<void()>& agree, const NcclLink::Call& call, Instant deadline) {
    try {
      agree();
      link_.Run(call, deadline);
    } catch (const Error& error) {
      host_.Abort();
      link_.Break(error.what());
    }
  }

  const NcclApi& api_;
  device::Gpu& gpu_;
  Communicator& host_;
  const NcclSetup setup_;
  NcclLink link_;
  Bytes address_;
  int rank_ = 0;  // These two are what NCCL says.
  int size_ = 0;
};

}  // namespace

std::unique_ptr<Communicator> NewNcclCommunicator(const NcclLibrary& library, device::Gpu& gpu,
                                                  Communicator& host, const NcclSetup& setup) {
  return std::make_unique<NcclCommunicator>(library, gpu, host, setup);
}

}  // namespace edgewise::comms
