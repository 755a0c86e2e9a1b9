// The double of the NCCL library, for non-blocking communicators with a process for each rank. It
// finds the double of the CUDA runtime in the program that loads it.
//
//   SIMULATED_NCCL    the version that it claims, such as 21600
//   SIMULATED_TRACE   if set, each call that starts something is printed
//   SIMULATED_FAULT   "ranks" to have it report ranks in reverse; "broadcast" or "reduce" to have
//                     the first of those in rank 1 fail after it has started
//   SIMULATED_HANG    "abort" to have an abort never return; "stream" to have it return, and leave
//                     a kernel running on the stream of the last collective
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <mutex>
#include <optional>
#include <set>
#include <utility>

#include "common/machine.h"
#include "tests/doubles/cuda/machine.h"
#include "tests/doubles/nccl/member.h"

// NOLINTNEXTLINE(readability-identifier-naming): NCCL's
struct ncclComm {
  std::shared_ptr<edgewise::doubles::Member> member;
  cudaStream_t last_stream = nullptr;  // Of a collective.
};

namespace edgewise::doubles {
namespace {

using Kind = Header::Kind;

struct Process {
  std::mutex mutex;
  std::set<Member*> members;
  std::uint64_t calls = 0;  // Since the last init.
  bool has_failed = false;
} process;

struct OpenGroup {
  Operation operation;
  ncclComm_t comm = nullptr;
  cudaStream_t stream = nullptr;
};
thread_local std::optional<OpenGroup> group;

void Trace(const Member& member, const std::string& what) {
  if (Environment("SIMULATED_TRACE"))
    std::fprintf(stderr, "nccl: %s %d %s\n", member.name().c_str(), member.rank(), what.c_str());
}

std::string Describe(const ncclConfig_t& config) {
  const auto number = [](int n) { return n == NCCL_CONFIG_UNDEF_INT ? "-" : std::to_string(n); };
  return "cga=" + number(config.cgaClusterSize) + " ctas=" + number(config.minCTAs) + ".." +
         number(config.maxCTAs) + " net=" + (config.netName != nullptr ? config.netName : "-") +
         " if" + Environment("NCCL_SOCKET_IFNAME").value_or("");
}

std::span<std::byte> BytesOf(const void* data, std::size_t count, ncclDataType_t type) {
  return {static_cast<std::byte*>(const_cast<void*>(data)), count * (type == ncclUint64 ? 8 : 1)};
}

ncclResult_t CheckCall(Member& member, std::span<std::byte> data, int rank, cudaStream_t stream) {
  if (const ncclResult_t state = member.CheckReady(); state != ncclSuccess) return state;
  if (!IsDeviceMemory(data.data(), data.size()))
    return member.Reject("host memory was given as device memory");
  if (rank < 0 || rank >= member.size()) return member.Reject("there is no such rank");
  if (stream == cudaStreamPerThread) return member.Reject("the launch may be from another thread");
  return ncclSuccess;
}

ncclResult_t PointToPoint(Message message, ncclComm_t comm, cudaStream_t stream) {
  Member& member = *comm->member;
  const ncclResult_t checked = CheckCall(member, message.data, message.peer, stream);
  const bool is_alone = !group;
  if (is_alone) ncclGroupStart();
  group->comm = comm;
  group->stream = stream;
  message.header.bytes = message.data.size();
  group->operation.messages.push_back(message);
  Trace(member, (message.is_outgoing ? "send " : "receive ") + std::to_string(message.peer));
  return is_alone ? ncclGroupEnd() : checked;
}

std::uint64_t NumberCall(Member& member) {
  const std::scoped_lock lock(process.mutex);
  member.seat().last_call_here = ++process.calls;
  for (Member* const any : process.members) any->seat().last_call_anywhere = process.calls;
  return process.calls;
}

// Every rank hears from every other, so that all notice a disagreement.
ncclResult_t StartCollective(Kind kind, std::span<std::byte> data, const void* result, int root,
                             ncclComm_t comm, cudaStream_t stream) {
  Member& member = *comm->member;
  if (result != data.data()) return member.Reject("only calls in place are simulated");
  if (const ncclResult_t checked = CheckCall(member, data, root, stream); checked != ncclSuccess)
    return checked;
  const std::string name =
      std::array{"", "broadcast", "reduce", "all-reduce"}[static_cast<int>(kind)];
  Trace(member, name + ' ' + std::to_string(root));

  const auto carries = [&](int from, int to) {
    return kind == Kind::kAllReduce || (kind == Kind::kBroadcast ? from : to) == root;
  };
  const Header header{kind, root, data.size()};
  const auto terms = std::make_shared<std::vector<std::vector<std::uint64_t>>>();
  Operation operation{.call = NumberCall(member)};
  for (int peer = 0; peer < member.size(); ++peer) {
    if (peer == member.rank()) continue;
    std::span<std::byte> landing = data.first(carries(peer, member.rank()) ? data.size() : 0);
    if (kind != Kind::kBroadcast)
      landing = std::as_writable_bytes(std::span(terms->emplace_back(landing.size() / 8)));
    operation.messages.push_back(
        {peer, true, header, data.first(carries(member.rank(), peer) ? data.size() : 0)});
    operation.messages.push_back({peer, false, header, landing});
  }
  operation.finish = [terms, sum = reinterpret_cast<std::uint64_t*>(data.data())] {
    for (const auto& term : *terms)
      std::ranges::transform(term, std::span(sum, term.size()), sum, std::plus());
  };
  member.Start(std::move(operation), stream);
  comm->last_stream = stream;
  if (Environment("SIMULATED_FAULT") == name && member.rank() == 1 &&
      !std::exchange(process.has_failed, true)) {
    member.Fail(ncclSystemError, "the simulated link is down");
  }
  return ncclInProgress;
}

}  // namespace
}  // namespace edgewise::doubles

using namespace edgewise::doubles;  // NOLINT(google-build-using-namespace): the C API is outside it
using edgewise::Environment;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): NCCL's are in another style

ncclResult_t ncclGetVersion(int* version) {
  *version = std::stoi(Environment("SIMULATED_NCCL").value_or(std::to_string(NCCL_VERSION_CODE)));
  return ncclSuccess;
}

const char* ncclGetErrorString(ncclResult_t /*result*/) { return "a simulated error"; }

const char* ncclGetLastError(ncclComm_t comm) {
  return comm != nullptr ? comm->member->fault().c_str() : "";
}

ncclResult_t ncclGetUniqueId(ncclUniqueId* id) {
  *id = {};
  Board::Create().copy(id->internal, sizeof(id->internal) - 1);
  if (Environment("SIMULATED_TRACE")) std::fputs("nccl: new id\n", stderr);
  return ncclSuccess;
}

ncclResult_t ncclCommInitRankConfig(ncclComm_t* comm, int size, ncclUniqueId id, int rank,
                                    ncclConfig_t* config) {
  const bool least_alone =
      config->minCTAs != NCCL_CONFIG_UNDEF_INT && config->minCTAs > config->maxCTAs;
  if (config->blocking != 0 || least_alone || rank >= size || size > Board::kMostRanks)
    return ncclInvalidArgument;
  const std::shared_ptr<Board> board = Board::Open(id.internal);
  if (!board) return ncclRemoteError;
  *comm = new ncclComm{std::make_shared<Member>(
      board, rank, size, config->commName != nullptr ? config->commName : "-")};
  Trace(*(*comm)->member, "init " + Describe(*config));
  const std::scoped_lock lock(process.mutex);
  process.members.insert((*comm)->member.get());
  process.calls = 0;
  return ncclInProgress;
}

ncclResult_t ncclCommGetAsyncError(ncclComm_t comm, ncclResult_t* state) {
  *state = comm->member->Poll();
  return ncclSuccess;
}

ncclResult_t ncclCommUserRank(ncclComm_t comm, int* rank) {
  const Member& member = *comm->member;
  const bool lies = Environment("SIMULATED_FAULT") == "ranks";
  *rank = lies ? member.size() - 1 - member.rank() : member.rank();
  return comm->member->CheckReady();
}

ncclResult_t ncclCommCount(ncclComm_t comm, int* count) {
  *count = comm->member->size();
  return comm->member->CheckReady();
}

ncclResult_t ncclCommAbort(ncclComm_t comm) {
  SelectedDevice();
  Trace(*comm->member, "abort");
  while (Environment("SIMULATED_HANG") == "abort") pause();
  if (Environment("SIMULATED_HANG") == "stream" && comm->last_stream != nullptr)
    Enqueue(comm->last_stream, [] { return pause() == 0; });
  comm->member->seat().left = true;
  const std::scoped_lock lock(process.mutex);
  process.members.erase(comm->member.get());
  delete comm;
  return ncclSuccess;
}

ncclResult_t ncclGroupStart() {
  group.emplace();
  return ncclSuccess;
}

ncclResult_t ncclGroupEnd() {
  OpenGroup ended = *std::exchange(group, std::nullopt);
  if (ended.comm == nullptr) return ncclSuccess;
  Member& member = *ended.comm->member;
  if (const ncclResult_t state = member.CheckReady(); state != ncclSuccess) return state;
  member.Start(std::move(ended.operation), ended.stream);
  return ncclInProgress;
}

ncclResult_t ncclSend(const void* data, std::size_t count, ncclDataType_t type, int peer,
                      ncclComm_t comm, cudaStream_t stream) {
  return PointToPoint({peer, true, {}, BytesOf(data, count, type)}, comm, stream);
}

ncclResult_t ncclRecv(void* data, std::size_t count, ncclDataType_t type, int peer, ncclComm_t comm,
                      cudaStream_t stream) {
  return PointToPoint({peer, false, {}, BytesOf(data, count, type)}, comm, stream);
}

ncclResult_t ncclBroadcast(const void* data, void* result, std::size_t count, ncclDataType_t type,
                           int root, ncclComm_t comm, cudaStream_t stream) {
  return StartCollective(Kind::kBroadcast, BytesOf(data, count, type), result, root, comm, stream);
}

ncclResult_t ncclReduce(const void* data, void* result, std::size_t count, ncclDataType_t type,
                        ncclRedOp_t op, int root, ncclComm_t comm, cudaStream_t stream) {
  if (type != ncclUint64 || op != ncclSum) return ncclInvalidArgument;
  return StartCollective(Kind::kReduce, BytesOf(data, count, type), result, root, comm, stream);
}

ncclResult_t ncclAllReduce(const void* data, void* result, std::size_t count, ncclDataType_t type,
                           ncclRedOp_t op, ncclComm_t comm, cudaStream_t stream) {
  if (type != ncclUint64 || op != ncclSum) return ncclInvalidArgument;
  return StartCollective(Kind::kAllReduce, BytesOf(data, count, type), result, 0, comm, stream);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
