#include "worker/executor.h"

#include <utility>

#include "algorithms/registry.h"
#include "common/errors.h"
#include "graph/partition.h"

namespace edgewise {
namespace {

// A lost peer is found much sooner by its silence. The deadline is for a link that died alone.
constexpr double kSlowestBytesPerSecond = 1e6;

}  // namespace

Executor::Executor(Epoch epoch, std::unique_ptr<Communicator> communicator, CoordinatorLink& link,
                   Duration patience)
    : epoch_(epoch), communicator_(std::move(communicator)), link_(link), patience_(patience) {}

void Executor::WithPeers(const auto& part) {
  try {
    part();
  } catch (const std::exception&) {
    link_.Send(GroupBroke{epoch_, CurrentError().what()});
    communicator_->Abort();
    throw;
  }
}

void Executor::Transfer(Context context, const auto& part) {
  WithPeers([&] {
    const std::uint64_t sequence = context.order.sequence;
    if (sequence <= std::exchange(last_sequence_, sequence))
      Fail(ErrorCode::kInternal, "transfer {} came out of turn", sequence);
    part(DeadlineFor(context.order.backlog));
  });
}

void Executor::Join(const Connect& connect) {
  WithPeers([&] { communicator_->Connect(connect.addresses, DeadlineFor(0)); });
  link_.Send(Confirm{epoch_, communicator_->rank(), communicator_->size()});
}

Report Executor::Run(const Order& order, const std::stop_token& stop) {
  try {
    if (order.sequence == 0 && stop.stop_requested())
      Fail(ErrorCode::kCancelled, "the task was abandoned");
    const auto run = [&](const auto& operation) { return Do(operation, {order, stop}); };
    return {order.key, TaskDone{std::visit(run, order.operation)}};
  } catch (const EdgeError& error) {
    return {order.key, TaskFailed{error.code(), error.what(), error.edge()}};
  } catch (const std::exception&) {
    const Error error = CurrentError();
    return {order.key, TaskFailed{error.code(), error.what()}};
  }
}

std::uint64_t Executor::Do(const op::Load& load, Context context) {
  return Hold(load.partition, link_.Fetch(context.order.key, context.stop));
}

std::uint64_t Executor::Do(const op::Prepare& prepare, Context context) {
  const auto settings = Unpack<Settings>(link_.Fetch(context.order.key, context.stop));
  const auto partition = [&](std::size_t i) {
    return Unpack<EdgeList>(*data_.Get<Bytes>(prepare.partitions.at(i)));
  };
  EdgeList graph = partition(0);
  for (std::size_t i = 1; i < prepare.partitions.size(); ++i) AppendPartition(graph, partition(i));
  return Hold(prepare.prepared, FindAlgorithm(prepare.algorithm).plan.prepare(graph, settings));
}

std::uint64_t Executor::Do(const op::Compute& compute, Context context) {
  data_.SumsOn(compute.replica, compute.sums)->Run({compute.index, compute.count}, context.stop);
  return 0;
}

std::uint64_t Executor::Do(const op::Finish& finish, Context context) {
  const std::vector<double> values = data_.Get<const Replica>(finish.replica)
                                         ->Finish(std::move(*data_.Take<FixedSums>(finish.sums)));
  link_.Deliver(context.order.key, Pack(values), context.stop);
  return 0;
}

std::uint64_t Executor::Do(const op::Send& send, Context context) {
  Transfer(context, [&](Instant deadline) {
    const std::shared_ptr<Bytes> bytes = data_.Get<Bytes>(send.data);
    communicator_->Send(*bytes, send.to, deadline);
  });
  return 0;
}

std::uint64_t Executor::Do(const op::Receive& receive, Context context) {
  Bytes bytes;
  Transfer(context, [&](Instant deadline) {
    bytes.resize(receive.bytes);
    communicator_->Receive(bytes, receive.from, deadline);
  });
  Hold(receive.data, std::move(bytes));
  return 0;
}

std::uint64_t Executor::Do(const op::Broadcast& broadcast, Context context) {
  std::shared_ptr<Bytes> bytes;
  Transfer(context, [&](Instant deadline) {
    const bool is_root = communicator_->rank() == root_;
    bytes =
        is_root ? data_.Take<Bytes>(broadcast.prepared) : std::make_shared<Bytes>(broadcast.bytes);
    communicator_->Broadcast(*bytes, root_.value(), deadline);
  });
  const std::shared_ptr<const Replica> replica =
      FindAlgorithm(broadcast.algorithm).plan.open(*bytes);
  data_.Put(broadcast.replica, replica);
  return replica->sum_count() * FixedSums::kLimbs * sizeof(std::uint64_t);
}

std::uint64_t Executor::Do(const op::Reduce& reduce, Context context) {
  std::vector<std::uint64_t> words;
  Transfer(context, [&](Instant deadline) {
    words = data_.SumsOn(reduce.replica, reduce.sums)->TakeWords(reduce.task_count);
    communicator_->Reduce(words, root_.value(), deadline);
  });
  if (communicator_->rank() == root_) {
    data_.Put(reduce.sums,
              std::make_shared<FixedSums>(PartialSums::Total(words, reduce.task_count)));
  }
  return 0;
}

Instant Executor::DeadlineFor(std::uint64_t bytes) const {
  return Clock::now() + patience_ +
         FromSeconds(static_cast<double>(bytes) / kSlowestBytesPerSecond);
}

std::uint64_t Executor::Hold(DataId id, Bytes bytes) {
  const std::uint64_t size = bytes.size();
  data_.Put(id, std::make_shared<Bytes>(std::move(bytes)));
  return size;
}

}  // namespace edgewise
