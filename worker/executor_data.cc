// The functions that any kind of stage may use: getting graphs, moving data, and handing it in.
#include "algorithms/registry.h"
#include "edgewise/cluster.h"
#include "graph/partition.h"
#include "worker/executor.h"

namespace edgewise::worker {

protocol::TaskDone Executor::Load(Context context) {
  return Hold(context.op().output, device_.FromHost(device::Buffer(Fetch(context))));
}

protocol::TaskDone Executor::Select(Context context) {
  const auto mask = Unpack<graph::SubgraphMask>(Fetch(context));
  return Hold(
      context.op().output,
      device_.FromHost(device::Buffer(Pack(graph::ApplyMask(PartitionAt(context.input()), mask)))));
}

protocol::TaskDone Executor::Send(Context context) {
  Transfer(context, [&](Instant deadline) {
    const std::shared_ptr<device::Buffer> buffer = data_.Get<device::Buffer>(context.input());
    groups_[comms::Group::kExchange].Send(buffer->bytes(), context.op().peer, deadline);
  });
  return {};
}

protocol::TaskDone Executor::Receive(Context context) {
  device::Buffer buffer;
  Transfer(context, [&](Instant deadline) {
    buffer = device_.Allocate(context.op().bytes);
    groups_[comms::Group::kExchange].Receive(buffer.bytes(), context.op().peer, deadline);
  });
  return Hold(context.op().output, buffer);
}

protocol::TaskDone Executor::RunOnRoot(Context context) {
  const auto settings = Unpack<algorithms::Settings>(Fetch(context));
  const auto& plan =
      std::get<algorithms::RootPlan>(algorithms::FindStage(context.op().algorithm).plan);
  return HandIn(plan.run(WholeGraph(context), settings, context.stop), context);
}

protocol::TaskDone Executor::Save(Context context) {
  return HandIn(*data_.Take<algorithms::Checkpoint>(context.input()), context);
}

protocol::TaskDone Executor::Deliver(Context context) {
  if (context.op().inputs.empty()) return HandIn(Tables(), context);
  return HandIn(*data_.Take<Tables>(context.input()), context);
}

protocol::TaskDone Executor::Measure(Context context) {
  const protocol::Operation& measure = context.op();
  const auto kind = static_cast<TransferKind>(measure.index);
  Duration time{};
  Transfer(context, [&](Instant deadline) {
    const device::Buffer buffer = device_.FromHost(device::Buffer(Bytes(measure.bytes)));
    const auto meet = [&] {
      std::uint64_t word = 0;
      groups_.host().AllReduce({&word, 1}, deadline);
      return Clock::now();
    };
    const Instant start = meet();
    if (kind == TransferKind::kBroadcast) {
      groups_[comms::Group::kReplicate].Broadcast(buffer.bytes(), root_.value(), deadline);
    } else if (kind == TransferKind::kAllReduce) {
      groups_[comms::Group::kReduce].AllReduce(buffer.As<std::uint64_t>(), deadline);
    } else if (is_root()) {
      groups_[comms::Group::kExchange].Send(buffer.bytes(), measure.peer, deadline);
    } else if (groups_.rank() == measure.peer) {
      groups_[comms::Group::kExchange].Receive(buffer.bytes(), root_.value(), deadline);
    }
    time = meet() - start;
  });
  return {static_cast<std::uint64_t>(std::chrono::nanoseconds(time).count())};
}

graph::EdgeList Executor::PartitionAt(DataId id) {
  return Unpack<graph::EdgeList>(device_.ToHost(*data_.Get<device::Buffer>(id)).bytes());
}

graph::EdgeList Executor::WholeGraph(Context context) {
  graph::EdgeList graph = PartitionAt(context.input());
  for (std::size_t i = 1; i < context.op().inputs.size(); ++i)
    graph::AppendPartition(graph, PartitionAt(context.input(i)));
  return graph;
}

protocol::TaskDone Executor::Hold(DataId id, const device::Buffer& buffer) {
  data_.Put(id, std::make_shared<device::Buffer>(buffer));
  return {buffer.size()};
}

}  // namespace edgewise::worker
