#include "tests/comms/contract/group.h"

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <thread>
#include <vector>

#include "comms/local/local_fabric.h"
#include "comms/local/socket_transport.h"
#include "comms/ucx/ucx_communicator.h"
#include "tests/support/process.h"

namespace edgewise::test {
namespace {

// In memory that all ranks share.
struct Board {
  struct Slot {
    std::array<std::byte, 4096> address;
    std::size_t length;
    bool vanished;
  };

  std::array<Slot, 8> slots;
  std::atomic<std::uint32_t> offered;
  std::atomic<std::uint32_t> met;
  std::atomic<std::uint32_t> finished;
};

void Gather(std::atomic<std::uint32_t>& count, std::uint32_t size) {
  ++count;
  ASSERT_TRUE(Eventually([&] { return count == size; }));
}

void PlayRank(Board& board, std::uint32_t index, std::uint32_t size, const Medium& medium,
              const std::function<void(Peer&)>& body) {
  Peer peer{.comm = medium.new_communicator(index), .index = index};
  const Bytes own = peer.comm->address();
  std::ranges::copy(own, board.slots[index].address.begin());
  board.slots[index].length = own.size();
  Gather(board.offered, size);

  peer.connect = [&] {
    std::vector<Bytes> addresses;
    for (const Board::Slot& slot : std::span(board.slots).first(size))
      addresses.emplace_back(slot.address.begin(), slot.address.begin() + slot.length);
    peer.comm->Connect(addresses, Clock::now() + peer.patience);
  };
  peer.meet = [&] { Gather(board.met, size); };
  peer.vanish = [&](int signal) {
    board.slots[index].vanished = true;
    ++board.finished;
    raise(signal);
  };
  try {
    body(peer);
  } catch (const std::exception& error) {
    ADD_FAILURE() << "rank " << index << ": " << error.what();
  }
  Gather(board.finished, size);
}

void RunProcesses(Board& board, std::uint32_t size, const Medium& medium,
                  const std::function<void(Peer&)>& body) {
  std::fflush(stdout);
  std::vector<pid_t> children(size);
  for (std::uint32_t index = 0; index < size; ++index) {
    children[index] = fork();
    ASSERT_GE(children[index], 0);
    if (children[index] > 0) continue;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    PlayRank(board, index, size, medium, body);
    std::fflush(stdout);
    _exit(testing::Test::HasFailure() ? 1 : 0);
  }

  std::vector<pid_t> frozen;
  for (std::uint32_t index = 0; index < size; ++index) {
    int status = 0;
    waitpid(children[index], &status, WUNTRACED);
    if (WIFSTOPPED(status)) frozen.push_back(children[index]);
    EXPECT_TRUE(status == 0 || board.slots[index].vanished)
        << "rank " << index << " ended with " << status;
  }
  for (const pid_t child : frozen) {
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
  }
}

}  // namespace

Medium Threads() {
  return {"Threads", false, [fabric = comms::LocalFabric()](std::uint32_t) { return fabric(); }};
}

Medium SocketProcesses() {
  return {"Sockets", true, [](std::uint32_t) { return comms::NewSocketCommunicator(); }};
}

Medium UcxProcesses() {
  return {"Ucx", true, [](std::uint32_t) { return comms::NewUcxCommunicator({"lo"}, {}); }};
}

void RunUnconnected(const Medium& medium, std::uint32_t size,
                    const std::function<void(Peer&)>& body) {
  void* const memory =
      mmap(nullptr, sizeof(Board), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  ASSERT_NE(memory, MAP_FAILED);
  Board& board = *new (memory) Board();
  if (medium.has_processes) {
    RunProcesses(board, size, medium, body);
  } else {
    std::vector<std::jthread> threads;
    threads.reserve(size);
    for (std::uint32_t index = 0; index < size; ++index)
      threads.emplace_back([&, index] { PlayRank(board, index, size, medium, body); });
  }
  munmap(memory, sizeof(Board));
}

}  // namespace edgewise::test
