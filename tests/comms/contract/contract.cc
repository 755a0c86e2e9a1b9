#include "tests/comms/contract/contract.h"

#include <algorithm>
#include <random>
#include <thread>

#include "comms/peer_communicator.h"
#include "tests/support/errors.h"

namespace edgewise::test {
namespace {

using Numbers = std::vector<std::uint64_t>;

constexpr std::array<std::size_t, 6> kSizes = {
    0, 1, 1000, comms::kChunkBytes, comms::kChunkBytes + 1, 5 * comms::kChunkBytes - 3};

template <typename T = std::byte>
std::vector<T> Pattern(std::size_t size, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<T> values(size);
  std::ranges::generate(values, [&] { return static_cast<T>(random()); });
  return values;
}

// Full-width words, so that the sums wrap around.
Numbers SumOfPatterns(std::size_t size, std::uint32_t ranks) {
  Numbers sum(size);
  for (std::uint32_t rank = 0; rank < ranks; ++rank)
    std::ranges::transform(sum, Pattern<std::uint64_t>(size, rank), sum.begin(), std::plus());
  return sum;
}

testing::AssertionResult Breaks(std::string_view text, const auto& action) {
  return FailsWith(ErrorCode::kUnavailable, text, action);
}

void OnGroups(const std::function<void(comms::Communicator&, std::uint32_t)>& body) {
  for (const std::uint32_t size : {1, 2, 3, 5})
    RunGroup(Contract::GetParam(), size, [&](Peer& peer) { body(*peer.comm, peer.index); });
}

TEST_P(Contract, RanksFollowTheOrderOfAddresses) {
  RunGroup(GetParam(), 4, [](Peer& peer) {
    EXPECT_EQ(peer.comm->rank(), Rank{peer.index});
    EXPECT_EQ(peer.comm->size(), 4);
  });
}

TEST_P(Contract, BroadcastCopiesFromAnyRoot) {
  OnGroups([](comms::Communicator& comm, std::uint32_t own) {
    for (std::uint32_t root = 0; root < comm.size(); ++root) {
      for (const std::size_t size : kSizes) {
        Bytes data = Pattern(size, own);
        comm.Broadcast(data, Rank{root}, Later());
        EXPECT_TRUE(data == Pattern(size, root)) << size << " bytes from " << root;
      }
    }
  });
}

TEST_P(Contract, ReduceSumsOnAnyRoot) {
  OnGroups([](comms::Communicator& comm, std::uint32_t own) {
    for (std::uint32_t root = 0; root < comm.size(); ++root) {
      for (const std::size_t bytes : kSizes) {
        Numbers words = Pattern<std::uint64_t>((bytes + 7) / 8, own);
        comm.Reduce(words, Rank{root}, Later());
        EXPECT_TRUE(own != root || words == SumOfPatterns(words.size(), comm.size()))
            << bytes << " bytes to " << root;
      }
    }
  });
}

TEST_P(Contract, AllReduceSumsEverywhere) {
  OnGroups([](comms::Communicator& comm, std::uint32_t own) {
    for (const std::size_t bytes : kSizes) {
      Numbers words = Pattern<std::uint64_t>((bytes + 7) / 8, own);
      comm.AllReduce(words, Later());
      EXPECT_TRUE(words == SumOfPatterns(words.size(), comm.size())) << bytes;
    }
  });
}

TEST_P(Contract, AllToAllGivesEachPairItsOwnMessage) {
  const auto message = [](std::uint32_t from, std::uint32_t to) {
    return Pattern(kSizes[(2 * from + to) % kSizes.size()], 10 * from + to);
  };
  OnGroups([&](comms::Communicator& comm, std::uint32_t own) {
    std::vector<Bytes> out;
    std::vector<Bytes> in;
    for (std::uint32_t peer = 0; peer < comm.size(); ++peer) {
      out.push_back(message(own, peer));
      in.emplace_back(message(peer, own).size());
    }
    comm.AllToAll(std::vector<std::span<const std::byte>>(out.begin(), out.end()),
                  std::vector<std::span<std::byte>>(in.begin(), in.end()), Later());
    for (std::uint32_t peer = 0; peer < comm.size(); ++peer)
      EXPECT_TRUE(in[peer] == message(peer, own)) << peer;
  });
}

TEST_P(Contract, MessagesKeepTheirOrderAndTheirSender) {
  RunGroup(GetParam(), 3, [](Peer& peer) {
    for (const std::uint32_t sender : {2, 1}) {
      for (const std::size_t size : kSizes) {
        if (peer.index == sender) peer.comm->Send(Pattern(size, sender), Rank{0}, Later());
        if (peer.index != 0) continue;
        Bytes data(size);
        peer.comm->Receive(data, Rank{sender}, Later());
        EXPECT_TRUE(data == Pattern(size, sender)) << size << " bytes from " << sender;
      }
    }
  });
}

TEST_P(Contract, AMessageOfAnotherSizeIsAnError) {
  for (const std::size_t room : {9, 11}) {
    RunGroup(GetParam(), 2, [room](Peer& peer) {
      Bytes data(peer.index == 0 ? 10 : room);
      if (peer.index == 1) {
        EXPECT_TRUE(Breaks("", [&] { peer.comm->Receive(data, Rank{0}, Later()); }));
        return peer.comm.reset();
      }
      // A send need not wait for its receiver, so it may be the next call that learns of it.
      EXPECT_TRUE(Breaks("", [&] {
        peer.comm->Send(data, Rank{1}, Later());
        peer.comm->Receive(data, Rank{1}, Later());
      }));
    });
  }
}

TEST_P(Contract, AMissedDeadlineFailsThisCallAndAllLaterOnes) {
  RunGroup(GetParam(), 2, [](Peer& peer) {
    peer.meet();
    if (peer.index == 0) return;
    Bytes data(8);
    EXPECT_TRUE(Breaks("deadline", [&] {
      peer.comm->Broadcast(data, Rank{0}, Clock::now() + std::chrono::milliseconds(20));
    }));
    EXPECT_TRUE(Breaks("", [&] { peer.comm->Send(data, Rank{0}, Later()); }));
  });
}

TEST_P(Contract, AbortFromAnotherThreadEndsAWait) {
  RunGroup(GetParam(), 2, [](Peer& peer) {
    peer.meet();
    if (peer.index == 0) return;
    const std::jthread aborter([&] { peer.comm->Abort(); });
    Numbers words(8);
    EXPECT_TRUE(Breaks("aborted", [&] { peer.comm->Reduce(words, Rank{1}, Later()); }));
  });
}

TEST_P(Contract, APeerThatLeavesFailsTheOthersBeforeTheirDeadline) {
  RunGroup(GetParam(), 3, [](Peer& peer) {
    peer.meet();
    if (peer.index == 1) return peer.comm.reset();
    Numbers words(comms::kChunkBytes);
    const Instant deadline = Later();
    EXPECT_TRUE(Breaks("", [&] { peer.comm->AllReduce(words, deadline); }));
    EXPECT_LT(Clock::now(), deadline);
  });
}

}  // namespace
}  // namespace edgewise::test
