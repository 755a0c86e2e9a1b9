// The functions of batched stages.
#include <utility>

#include "algorithms/registry.h"
#include "worker/executor.h"

namespace edgewise {
namespace {

const BatchedPlan& PlanOf(const Operation& operation) {
  return std::get<BatchedPlan>(FindStage(operation.algorithm).plan);
}

}  // namespace

TaskDone Executor::Prepare(Context context) {
  const BatchedPlan& plan = PlanOf(context.op());
  const Settings shape = plan.ShapeOf(Unpack<Settings>(Fetch(context)));
  return Hold(context.op().output, plan.prepare(WholeGraph(context), shape, device_, context.stop));
}

TaskDone Executor::Broadcast(Context context) {
  Buffer buffer;
  Transfer(context, [&](Instant deadline) {
    buffer =
        is_root() ? *data_.Take<Buffer>(context.input()) : device_.Allocate(context.op().bytes);
    groups_[Group::kReplicate].Broadcast(buffer.bytes(), root_.value(), deadline);
  });
  data_.Put<const Replica>(context.op().output, PlanOf(context.op()).open(buffer, device_));
  return {buffer.size()};
}

TaskDone Executor::Ask(Context context) {
  const std::shared_ptr<const Query> query =
      PlanOf(context.op())
          .ask(data_.Get<const Replica>(context.input()), Unpack<Settings>(Fetch(context)), device_,
               context.stop);
  data_.Put(context.op().output, query);
  return {query->sum_count() * fixed_point::kLimbs * sizeof(std::uint64_t)};
}

TaskDone Executor::Compute(Context context) {
  const Operation& compute = context.op();
  std::vector<TaskShare> tasks;
  for (const Order& order : context.orders) tasks.push_back({order.operation.index, compute.count});
  data_.SumsOn(context.input(), compute.state)
      ->Run(tasks, compute.round, compute.most_at_once, context.stop);
  return {};
}

TaskDone Executor::Reduce(Context context) {
  const Operation& reduce = context.op();
  PartialSums::Words words;
  Buffer limbs;
  Transfer(context, [&](Instant deadline) {
    words = data_.SumsOn(context.input(), reduce.state)->TakeWords(reduce.round, reduce.count);
    limbs = device_.FromHost(Buffer(std::move(words.limbs)));
    groups_.host().Reduce(words.times, root_.value(), deadline);
    groups_[Group::kReduce].Reduce(limbs.As<std::uint64_t>(), root_.value(), deadline);
  });
  if (!is_root()) return {};
  Checkpoint round{Subtotal::Of(words.times, device_.ToHost(limbs).As<std::uint64_t>())};
  data_.Put(reduce.output, std::make_shared<Checkpoint>(std::move(round)));
  return {};
}

TaskDone Executor::Finish(Context context) {
  Subtotal total = std::move(data_.Take<Checkpoint>(context.input(0))->sums);
  total.Add(Unpack<Subtotal>(Fetch(context)));
  return HandIn(data_.Get<const Query>(context.input(1))->Finish(std::move(total).Complete()),
                context);
}

}  // namespace edgewise
