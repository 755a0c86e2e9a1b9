// The functions that any kind of stage may use: getting graphs, moving data, and handing it in.
#include "algorithms/registry.h"
#include "edgewise/cluster.h"
#include "graph/partition.h"
#include "worker/executor.h"

namespace edgewise {

TaskDone Executor::Load(Context context) {
  return Hold(context.op().output, device_.FromHost(Buffer(Fetch(context))));
}

TaskDone Executor::Select(Context context) {
  const auto sieve = Unpack<Sieve>(Fetch(context));
  return Hold(context.op().output,
              device_.FromHost(Buffer(Pack(Sift(PartitionAt(context.input()), sieve)))));
}

TaskDone Executor::Send(Context context) {
  Transfer(context, [&](Instant deadline) {
    const std::shared_ptr<Buffer> buffer = data_.Get<Buffer>(context.input());
    groups_[Group::kExchange].Send(buffer->bytes(), context.op().peer, deadline);
  });
  return {};
}

TaskDone Executor::Receive(Context context) {
  Buffer buffer;
  Transfer(context, [&](Instant deadline) {
    buffer = device_.Allocate(context.op().bytes);
    groups_[Group::kExchange].Receive(buffer.bytes(), context.op().peer, deadline);
  });
  return Hold(context.op().output, buffer);
}

TaskDone Executor::RunOnRoot(Context context) {
  const auto settings = Unpack<Settings>(Fetch(context));
  const auto& plan = std::get<RootPlan>(FindStage(context.op().algorithm).plan);
  return HandIn(plan.run(WholeGraph(context), settings, context.stop), context);
}

TaskDone Executor::Save(Context context) {
  return HandIn(*data_.Take<Checkpoint>(context.input()), context);
}

TaskDone Executor::Deliver(Context context) {
  if (context.op().inputs.empty()) return HandIn(Tables(), context);
  return HandIn(*data_.Take<Tables>(context.input()), context);
}

TaskDone Executor::Measure(Context context) {
  const Operation& measure = context.op();
  const auto kind = static_cast<TransferKind>(measure.index);
  Duration time{};
  Transfer(context, [&](Instant deadline) {
    const Buffer buffer = device_.FromHost(Buffer(Bytes(measure.bytes)));
    const auto meet = [&] {
      std::uint64_t word = 0;
      groups_.host().AllReduce({&word, 1}, deadline);
      return Clock::now();
    };
    const Instant start = meet();
    if (kind == TransferKind::kBroadcast) {
      groups_[Group::kReplicate].Broadcast(buffer.bytes(), root_.value(), deadline);
    } else if (kind == TransferKind::kAllReduce) {
      groups_[Group::kReduce].AllReduce(buffer.As<std::uint64_t>(), deadline);
    } else if (is_root()) {
      groups_[Group::kExchange].Send(buffer.bytes(), measure.peer, deadline);
    } else if (groups_.rank() == measure.peer) {
      groups_[Group::kExchange].Receive(buffer.bytes(), root_.value(), deadline);
    }
    time = meet() - start;
  });
  return {static_cast<std::uint64_t>(std::chrono::nanoseconds(time).count())};
}

EdgeList Executor::PartitionAt(DataId id) {
  return Unpack<EdgeList>(device_.ToHost(*data_.Get<Buffer>(id)).bytes());
}

EdgeList Executor::WholeGraph(Context context) {
  EdgeList graph = PartitionAt(context.input());
  for (std::size_t i = 1; i < context.op().inputs.size(); ++i)
    AppendPartition(graph, PartitionAt(context.input(i)));
  const Algorithm& algorithm = FindStage(context.op().algorithm);
  if (algorithm.check_graph) algorithm.check_graph(graph);
  return graph;
}

TaskDone Executor::Hold(DataId id, const Buffer& buffer) {
  data_.Put(id, std::make_shared<Buffer>(buffer));
  return {buffer.size()};
}

}  // namespace edgewise
