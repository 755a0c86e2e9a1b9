#include "tests/doubles/nccl/member.h"

#include <cstdio>
#include <utility>

#include "common/machine.h"
#include "tests/doubles/cuda/machine.h"

namespace edgewise::doubles {

Member::Member(std::shared_ptr<Board> board, int rank, int size, std::string name)
    : board_(std::move(board)), rank_(rank), size_(size), name_(std::move(name)), pending_([this] {
        return AllHaveJoined();
      }) {
  if (seat().joined) Reject("two members have one rank");
  seat().size = size;
  seat().device = std::hash<std::string>()(Environment("NCCL_HOSTID").value_or("") + '/' +
                                           std::to_string(VisibleDevices()[SelectedDevice()].bus));
  seat().joined = true;
}

bool Member::AllHaveJoined() {
  const auto seats = std::span(board_->seats).first(size_);
  for (const Board::Seat& one : seats) {
    if (!one.joined) return false;
    if (one.size != size_) Reject("the members disagree on their number");
    for (const Board::Seat* other = seats.data(); other != &one; ++other) {
      if (other->device == one.device) Fail(ncclInvalidUsage, "two ranks share a device");
    }
  }
  return true;
}

ncclResult_t Member::Poll() {
  if (state_ == ncclInProgress && std::exchange(was_polled_, true) && pending_() &&
      state_ == ncclInProgress) {
    state_ = ncclSuccess;
  }
  return state_;
}

ncclResult_t Member::CheckReady() {
  SelectedDevice();
  return state_ == ncclInProgress ? Reject("a communicator was used while it was in progress")
                                  : state_;
}

void Member::Start(Operation operation, cudaStream_t stream) {
  state_ = ncclInProgress;
  was_polled_ = false;
  pending_ = [this, operation = std::move(operation), stream] {
    Enqueue(stream,
            [self = shared_from_this(), own = operation]() mutable { return self->Progress(own); });
    return true;
  };
}

ncclResult_t Member::Fail(ncclResult_t result, const std::string& fault) {
  if (fault_.empty()) {
    fault_ = fault;
    state_ = result;
  }
  return state_;
}

ncclResult_t Member::Reject(const std::string& fault) {
  std::fprintf(stderr, "test double: %s\n", fault.c_str());
  return Fail(ncclInvalidUsage, fault);
}

// After an error the work stays on its stream, as a kernel would, until the abort.
bool Member::Progress(Operation& operation) {
  if (seat().left) return true;
  bool done = true;
  for (Message& message : operation.messages) {
    const Board::Seat& peer = board_->seats[message.peer];
    const bool had_left = peer.left;
    if (!fault_.empty()) return false;
    if (Move(message)) continue;
    done = false;
    if (had_left) Fail(ncclRemoteError, "a peer has left");
    if (peer.last_call_anywhere >= operation.call && peer.last_call_here < operation.call)
      Reject("the ranks call their communicators in different orders");
  }
  if (done && operation.finish) operation.finish();
  return done;
}

bool Member::Move(Message& message) {
  const bool out = message.is_outgoing;
  Pipe& pipe = out ? board_->pipes[rank_][message.peer] : board_->pipes[message.peer][rank_];
  const auto header = std::as_writable_bytes(std::span(out ? &message.header : &message.heard, 1));
  while (true) {
    const bool in_header = message.moved < header.size();
    if (!in_header && !out && message.heard != message.header) {
      Reject("the ranks disagree on the call, its root or its count");
      return false;
    }
    const auto rest = in_header ? header.subspan(message.moved)
                                : message.data.subspan(message.moved - header.size());
    if (rest.empty()) return true;
    const std::size_t count = out ? pipe.Write(rest) : pipe.Read(rest);
    if (count == 0) return false;
    message.moved += count;
  }
}

}  // namespace edgewise::doubles
