#include "comms/striped_transport.h"

#include <exception>
#include <mutex>
#include <thread>
#include <utility>

#include "common/errors.h"

namespace edgewise::comms {
namespace {

class StripedTransport final : public Transport {
 public:
  explicit StripedTransport(std::vector<std::unique_ptr<Transport>> rails)
      : rails_(std::move(rails)) {}

  Bytes address() const override {
    std::vector<Bytes> addresses;
    addresses.reserve(rails_.size());
    for (const auto& rail : rails_) addresses.push_back(rail ? rail->address() : Bytes());
    return Pack(addresses);
  }

  void Open(std::span<const Bytes> addresses, Rank own) override {
    std::vector<std::vector<Bytes>> by_rail(rails_.size());
    for (const Bytes& packed : addresses) {
      auto theirs = Unpack<std::vector<Bytes>>(packed);
      theirs.resize(rails_.size());
      std::vector<std::size_t>& shared = shared_.emplace_back();
      for (std::size_t rail = 0; rail < rails_.size(); ++rail) {
        if (rails_[rail] && !theirs[rail].empty()) shared.push_back(rail);
        by_rail[rail].push_back(std::move(theirs[rail]));
      }
      if (shared.empty())
        Fail(ErrorCode::kUnavailable, "no link to rank {} is up at both ends", shared_.size() - 1);
    }
    for (std::size_t rail = 0; rail < rails_.size(); ++rail) {
      if (rails_[rail]) rails_[rail]->Open(by_rail[rail], own);
    }
  }

  // Even the smallest message has a part on each rail, so that a greeting proves them all.
  void Exchange(std::span<const Outgoing> sends, std::span<const Incoming> receives,
                Instant deadline) override {
    std::exception_ptr failure;
    std::once_flag first;
    const auto run = [&](std::size_t rail) {
      try {
        if (rails_[rail])
          rails_[rail]->Exchange(PartsOn(rail, sends), PartsOn(rail, receives), deadline);
      } catch (const std::exception&) {
        std::call_once(first, [&] { failure = std::current_exception(); });
        Abort();
      }
    };
    std::vector<std::jthread> others;
    for (std::size_t rail = 1; rail < rails_.size(); ++rail) others.emplace_back(run, rail);
    run(0);
    others.clear();
    if (failure) std::rethrow_exception(failure);
  }

  void StopListening() override {
    for (const auto& rail : rails_) {
      if (rail) rail->StopListening();
    }
  }

  void Abort() override {
    for (const auto& rail : rails_) {
      if (rail) rail->Abort();
    }
  }

 private:
  template <typename Message>
  std::vector<Message> PartsOn(std::size_t rail, std::span<const Message> messages) const {
    std::vector<Message> parts;
    for (const auto& [peer, data] : messages) {
      const std::vector<std::size_t>& shared = shared_[Raw(peer)];
      for (std::size_t i = 0; i < shared.size(); ++i) {
        const std::size_t begin = data.size() * i / shared.size();
        const std::size_t end = data.size() * (i + 1) / shared.size();
        if (shared[i] == rail) parts.push_back({peer, data.subspan(begin, end - begin)});
      }
    }
    return parts;
  }

  const std::vector<std::unique_ptr<Transport>> rails_;
  std::vector<std::vector<std::size_t>> shared_;  // By rank: the rails that lead to it.
};

}  // namespace

std::unique_ptr<Transport> Stripe(std::vector<std::unique_ptr<Transport>> rails) {
  return std::make_unique<StripedTransport>(std::move(rails));
}

}  // namespace edgewise::comms
