// Carries out the orders of one epoch, with that epoch's communicators and data.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>

#include "algorithms/partitioned/round_loop.h"
#include "common/allocations.h"
#include "comms/groups.h"
#include "device/device.h"
#include "protocol/messages.h"
#include "worker/coordinator_link.h"
#include "worker/held_data.h"

namespace edgewise::worker {

class Executor {
 public:
  // `patience` is how long a transfer may take, on top of the time for its size.
  Executor(Epoch epoch, device::Device& device, int threads, comms::Groups groups,
           CoordinatorLink& link, Duration patience);

  Epoch epoch() const { return epoch_; }
  const comms::Groups& groups() const { return groups_; }
  HeldData& data() { return data_; }

  // These two, and orders with a sequence number, are for the one thread that uses the
  // communicator. When the peers cannot count on this worker any more, the coordinator is told that
  // the group broke. Join throws then, too.
  void Join(const protocol::Connect& connect);
  // The root is what the coordinator published. A worker never works it out for itself.
  void SetRoot(Rank root) { root_ = root; }

  // One order, or several compute tasks of one stage, which share their fate. Never throws.
  protocol::Report::Outcome Run(std::span<const protocol::Order> orders,
                                const std::stop_token& stop);

 private:
  struct Context {
    std::span<const protocol::Order> orders;
    const std::stop_token& stop;

    const protocol::Order& order() const { return orders.front(); }
    const protocol::Operation& op() const { return order().operation; }
    DataId input(std::size_t i = 0) const { return op().inputs.at(i); }
  };

  protocol::TaskDone Call(Context context);

  // One for each function. In executor_data.cc:
  protocol::TaskDone Load(Context context);
  protocol::TaskDone Select(Context context);
  protocol::TaskDone Send(Context context);
  protocol::TaskDone Receive(Context context);
  protocol::TaskDone RunOnRoot(Context context);
  protocol::TaskDone Save(Context context);
  protocol::TaskDone Deliver(Context context);
  protocol::TaskDone Measure(Context context);
  // In executor_batches.cc:
  protocol::TaskDone Prepare(Context context);
  protocol::TaskDone Broadcast(Context context);
  protocol::TaskDone Ask(Context context);
  protocol::TaskDone Compute(Context context);
  protocol::TaskDone Reduce(Context context);
  protocol::TaskDone Finish(Context context);
  // In executor_rounds.cc:
  protocol::TaskDone BuildShard(Context context);
  protocol::TaskDone RunRounds(Context context);
  protocol::TaskDone TakeSnapshot(Context context);
  protocol::TaskDone CollectValues(Context context);

  // Both are of the exception that is being handled.
  static protocol::TaskFailed CurrentFailure();
  protocol::TaskFailed Explain(Context context);

  // Runs a part that peers wait for, and breaks the group if it throws.
  void WithPeers(const std::function<void()>& part);
  void Transfer(Context context, const std::function<void(Instant deadline)>& part);
  // Returns the progress of the rounds that `find` starts or fetches.
  double RunStretch(Context context, const std::function<algorithms::Rounds&()>& find);
  Bytes Fetch(Context context) { return link_.Fetch(context.order().key, context.stop); }
  template <typename T>
  protocol::TaskDone HandIn(const T& value, Context context) {
    Bytes packed = Pack(value);
    const Stewardship none(nullptr);  // The link's libraries free blocks where no count sees it.
    link_.Deliver(context.order().key, std::move(packed), context.stop);
    return {};
  }
  graph::EdgeList PartitionAt(DataId id);
  // What the inputs make up, if the algorithm can take it.
  graph::EdgeList WholeGraph(Context context);
  bool is_root() const { return groups_.rank() == root_; }
  Instant DeadlineFor(std::uint64_t bytes) const;
  protocol::TaskDone Hold(DataId id, const device::Buffer& buffer);

  const Epoch epoch_;
  device::Device& device_;
  const comms::Groups groups_;
  CoordinatorLink& link_;
  const Duration patience_;
  algorithms::Peers peers_;
  algorithms::RoundLoop rounds_;
  HeldData data_;
  std::optional<Rank> root_;
  std::uint64_t last_sequence_ = 0;
};

}  // namespace edgewise::worker
