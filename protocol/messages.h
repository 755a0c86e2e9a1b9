// What a coordinator and its workers say to each other, as plain values.
//
// A group forms in two rounds, and only then is it given work:
//
//   Propose ->   <- Offer (an address)   Connect (all addresses) ->   <- Confirm (the rank that the
//   communicator reports)   Publish ->   Order ->   <- Report   ...
//
// Every message after the welcome carries its epoch, and both sides drop those of another.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "common/bytes.h"
#include "common/clock.h"
#include "common/ids.h"
#include "comms/group_options.h"
#include "edgewise/error.h"
#include "graph/edge_list.h"
#include "protocol/operations.h"

namespace edgewise::protocol {

// A worker's first words.
struct Hello {
  std::string version;
  std::string host;
  std::string device;
  std::string name;  // Empty to be given one.
  std::int64_t pid = 0;
  int threads = 1;          // On the host's cores.
  int gang_size = 1;        // How many compute tasks a GPU runs together.
  std::string pci_address;  // Of the device, if it has one.
  std::uint64_t memory_limit = std::numeric_limits<std::uint64_t>::max();
  // Random for each process, so that one that comes back takes the place of its old self.
  std::uint64_t incarnation = 0;
  std::uint32_t first_number = 0;  // For a name that it is given.
  // What its threads have, where the limit is that of a GPU.
  std::optional<std::uint64_t> host_memory;
  std::string nccl_version;  // Empty if it uses none.
};

struct TaskKey {
  Epoch epoch{};
  JobId job{};
  TaskId task{};

  static auto Fields(auto& self) { return std::tie(self.epoch, self.job, self.task); }
};

// From the coordinator

struct Welcome {
  std::string name;
  Duration timeout{};  // A worker that is silent for this long is taken for lost.

  static auto Fields(auto& self) { return std::tie(self.name, self.timeout); }
};

// Drop all that belongs to earlier epochs, and make new communicators.
struct Propose {
  Epoch epoch{};
  Rank rank{};
  comms::CommsConfig comms;
  comms::GroupKey key;

  static auto Fields(auto& self) { return std::tie(self.epoch, self.rank, self.comms, self.key); }
};

// Drop all that belongs to earlier epochs. The worker is to have no rank for a while.
struct StandAside {
  static auto Fields(auto& /*self*/) { return std::tie(); }
};

struct Connect {
  Epoch epoch{};
  std::vector<Bytes> addresses;  // In the proposed order of ranks.

  static auto Fields(auto& self) { return std::tie(self.epoch, self.addresses); }
};

struct Publish {
  Epoch epoch{};
  Rank root{};

  static auto Fields(auto& self) { return std::tie(self.epoch, self.root); }
};

// Each is answered by one Report, unless the epoch ends first.
struct Order {
  TaskKey key;
  Operation operation;
  std::uint64_t sequence = 0;  // Counts the epoch's transfers, across jobs; 0 for other operations.
  // The bytes of this transfer and of all open ones before it. A peer may still be busy with those.
  std::uint64_t backlog = 0;

  static auto Fields(auto& self) {
    return std::tie(self.key, self.operation, self.sequence, self.backlog);
  }
};

// Cut short the job's tasks, other than transfers.
struct Abandon {
  Epoch epoch{};
  JobId job{};
};

// No order that is still open uses this data.
struct Release {
  Epoch epoch{};
  std::vector<DataId> data;

  static auto Fields(auto& self) { return std::tie(self.epoch, self.data); }
};

// The last message to a worker.
struct Dismiss {
  enum class Then : std::uint8_t { kFail, kExit, kRejoin };

  std::string reason;
  Then then = Then::kFail;

  static auto Fields(auto& self) { return std::tie(self.reason, self.then); }
};

using ToWorker =
    std::variant<Welcome, Propose, StandAside, Connect, Publish, Order, Abandon, Release, Dismiss>;

// From a worker

struct Heartbeat {
  std::uint64_t resident_bytes = 0;  // Of the worker's process.
};

// The worker has been asked to stop. It works on until it is dismissed.
struct Leaving {
  static auto Fields(auto& /*self*/) { return std::tie(); }
};

struct Offer {
  Epoch epoch{};
  Bytes address;

  static auto Fields(auto& self) { return std::tie(self.epoch, self.address); }
};

struct Confirm {
  Epoch epoch{};
  Rank rank{};
  std::uint32_t size = 0;
};

// The communicator could not be made, or a transfer failed. That ends the epoch.
struct GroupBroke {
  Epoch epoch{};
  std::string reason;
  std::vector<Rank> unheard;  // Those that it was still waiting for, if it can tell.

  static auto Fields(auto& self) { return std::tie(self.epoch, self.reason, self.unheard); }
};

struct TaskDone {
  // The bytes that a later transfer will carry: of the output, or for a query, of the sums on it.
  // For a measure, the nanoseconds.
  std::uint64_t amount = 0;
  // Of a task that runs in stretches: which one this was, and how far it has got. It is done at 1.
  std::uint64_t stretch = 0;
  double progress = 1;
  Processor processor{};  // Of a query.

  static auto Fields(auto& self) {
    return std::tie(self.amount, self.stretch, self.progress, self.processor);
  }
};

struct TaskFailed {
  ErrorCode code = ErrorCode::kInternal;
  std::string message;
  std::variant<std::monostate, EdgeId> edge;  // The one to blame, if the error was an EdgeError.
  bool is_over_limit = false;  // It was the worker's own count that refused it memory.

  static auto Fields(auto& self) {
    return std::tie(self.code, self.message, self.edge, self.is_over_limit);
  }
};

// What a worker did just before a report, for those who watch.
struct Effort {
  std::uint64_t function = 0;
  Duration time{};  // 0 for all but one of the orders that ran together.
};

struct Report {
  using Outcome = std::variant<TaskDone, TaskFailed>;

  TaskKey key;
  Outcome outcome;
  Effort effort;

  static auto Fields(auto& self) { return std::tie(self.key, self.outcome, self.effort); }
};

using FromWorker = std::variant<Heartbeat, Leaving, Offer, Confirm, GroupBroke, Report>;

}  // namespace edgewise::protocol
