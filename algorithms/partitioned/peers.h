// How the workers of a partitioned step talk to each other. All make the same calls in one order.
#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "algorithms/vocabulary.h"
#include "comms/communicator.h"

namespace edgewise::algorithms {

// By rank, and one more: where the items for or from each begin.
using Offsets = std::vector<std::size_t>;

class Peers {
 public:
  // `host` takes buffers in host memory, and `bulk` those on the device. Keeps all three
  // references.
  Peers(Device& device, comms::Communicator& host, comms::Communicator& bulk)
      : device_(device), host_(host), bulk_(bulk) {}

  Device& device() const { return device_; }
  std::uint32_t rank() const { return Raw(host_.rank()); }
  std::uint32_t size() const { return host_.size(); }

  // How long each call may take.
  void set_patience(Duration patience) { patience_ = patience; }

  // Tells each rank its value, and returns those that they tell this one.
  template <typename T>
  std::vector<T> Swap(const std::vector<T>& said) const {
    return size() == 1 ? said : host_.ExchangeValues<T>(said, deadline());
  }
  template <typename T>
  std::vector<T> AllGather(const T& own) const {
    return Swap(std::vector<T>(size(), own));
  }
  // In the order of the ranks. Only a sum of integers is the same on any number of them.
  template <typename T>
  T Sum(T own) const {
    const std::vector<T> all = AllGather(own);
    return std::accumulate(all.begin(), all.end(), T{});
  }
  void SumEach(std::span<std::uint64_t> words) const { host_.AllReduce(words, deadline()); }

  // With one rank, returns the very same items.
  Buffer AllToAll(const Buffer& items, std::size_t item_bytes, const Offsets& outgoing,
                  const Offsets& incoming) const;
  // The buffers of all ranks, end to end, on each. Likewise.
  Buffer Join(const Buffer& own) const;

 private:
  Instant deadline() const { return Clock::now() + patience_; }

  Device& device_;
  comms::Communicator& host_;
  comms::Communicator& bulk_;
  Duration patience_ = std::chrono::minutes(1);
};

// Who sends how many items to whom. Agreed on once, it carries any number of arrays, either way.
class Routing {
 public:
  Routing(const Peers& peers, Offsets outgoing);

  const Offsets& incoming() const { return incoming_; }

  // Items arrive by the rank of their sender, and then in its order.
  template <typename T>
  Array<T> Forward(const Array<T>& items) const {
    return Array<T>(peers_->AllToAll(items.buffer(), sizeof(T), outgoing_, incoming_));
  }
  // Takes an answer for each item that came, and returns one for each that went.
  template <typename T>
  Array<T> Back(const Array<T>& answers) const {
    return Array<T>(peers_->AllToAll(answers.buffer(), sizeof(T), incoming_, outgoing_));
  }

 private:
  const Peers* peers_;
  Offsets outgoing_;
  Offsets incoming_;
};

// What each rank gives, by rank, on `root` and in its host's memory. The others get nothing.
std::vector<Buffer> Collect(const Peers& peers, Bytes own, Rank root);

}  // namespace edgewise::algorithms
