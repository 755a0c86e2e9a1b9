// The functions of batched stages.
#include <utility>

#include "algorithms/registry.h"
#include "worker/executor.h"

namespace edgewise::worker {
namespace {

const algorithms::BatchedPlan& PlanOf(const protocol::Operation& operation) {
  return std::get<algorithms::BatchedPlan>(algorithms::FindStage(operation.algorithm).plan);
}

}  // namespace

protocol::TaskDone Executor::Prepare(Context context) {
  const algorithms::BatchedPlan& plan = PlanOf(context.op());
  const algorithms::Settings shape = plan.ShapeOf(Unpack<algorithms::Settings>(Fetch(context)));
  return Hold(context.op().output, plan.prepare(WholeGraph(context), shape, device_, context.stop));
}

protocol::TaskDone Executor::Broadcast(Context context) {
  device::Buffer buffer;
  Transfer(context, [&](Instant deadline) {
    buffer = is_root() ? *data_.Take<device::Buffer>(context.input())
                       : device_.Allocate(context.op().bytes);
    groups_[comms::Group::kReplicate].Broadcast(buffer.bytes(), root_.value(), deadline);
  });
  data_.Put<const algorithms::Replica>(context.op().output,
                                       PlanOf(context.op()).open(buffer, device_));
  return {buffer.size()};
}

protocol::TaskDone Executor::Ask(Context context) {
  const std::shared_ptr<const algorithms::Query> query =
      PlanOf(context.op())
          .ask(data_.Get<const algorithms::Replica>(context.input()),
               Unpack<algorithms::Settings>(Fetch(context)), device_, context.stop);
  data_.Put(context.op().output, query);
  return {
      .amount = query->sum_count() * algorithms::fixed_point::kLimbs * sizeof(std::uint64_t),
      .processor = query->is_on_gpu() ? protocol::Processor::kGpu : protocol::Processor::kCores};
}

protocol::TaskDone Executor::Compute(Context context) {
  const protocol::Operation& compute = context.op();
  std::vector<algorithms::TaskShare> tasks;
  for (const protocol::Order& order : context.orders)
    tasks.push_back({order.operation.index, compute.count});
  data_.SumsOn(context.input(), compute.state)->Run(tasks, compute.most_at_once, context.stop);
  return {};
}

protocol::TaskDone Executor::Reduce(Context context) {
  const protocol::Operation& reduce = context.op();
  PartialSums::Words words;
  device::Buffer limbs;
  Transfer(context, [&](Instant deadline) {
    words = data_.SumsOn(context.input(), reduce.state)->TakeWords(reduce.count);
    limbs = device_.FromHost(device::Buffer(std::move(words.limbs)));
    groups_.host().Reduce(words.times, root_.value(), deadline);
    groups_[comms::Group::kReduce].Reduce(limbs.As<std::uint64_t>(), root_.value(), deadline);
  });
  if (!is_root()) return {};
  algorithms::Checkpoint saved{
      algorithms::Subtotal::Of(words.times, device_.ToHost(limbs).As<std::uint64_t>())};
  data_.Put(reduce.output, std::make_shared<algorithms::Checkpoint>(std::move(saved)));
  return {};
}

protocol::TaskDone Executor::Finish(Context context) {
  algorithms::Subtotal total =
      std::move(data_.Take<algorithms::Checkpoint>(context.input(0))->sums);
  total.Add(Unpack<algorithms::Subtotal>(Fetch(context)));
  return HandIn(
      data_.Get<const algorithms::Query>(context.input(1))->Finish(std::move(total).Complete()),
      context);
}

}  // namespace edgewise::worker
