#include "tests/coordinator/model/model_worker.h"

#include <gtest/gtest.h>

#include "common/match.h"

namespace edgewise::test {

void ModelWorker::Take(const protocol::ToWorker& message) {
  Match(
      message, [](const auto&) {},
      [&](const protocol::Propose& propose) {
        *this = {hello, std::move(inbox), std::move(outbox), is_cut_off,
                 {},    propose.epoch,    propose.rank};
        outbox.emplace_back(protocol::Offer{epoch});
      },
      [&](const protocol::StandAside&) {
        *this = {hello, std::move(inbox), std::move(outbox), is_cut_off};
      },
      [&](const protocol::Connect& connect) {
        outbox.emplace_back(protocol::Confirm{
            connect.epoch, rank, static_cast<std::uint32_t>(connect.addresses.size())});
      },
      [&](const protocol::Order& order) {
        order.sequence == 0 ? tasks.push_back(order) : transfers.push_back(order);
      },
      [&](const protocol::Release& release) {
        for (const DataId id : release.data) held.erase(id);
      },
      [&](const protocol::Dismiss& dismiss) { dismissal = dismiss; });
}

std::vector<std::uint64_t> ModelWorker::TakeCounts(const protocol::Operation& reduce) {
  std::vector<std::uint64_t> counts(reduce.count);
  for (const std::uint32_t task : std::exchange(computed[reduce.state], {})) ++counts[task];
  return counts;
}

void ModelWorker::Execute(const protocol::Order& order, const algorithms::Subtotal& reduced) {
  using enum protocol::Function;
  const protocol::Operation& op = order.operation;
  for (const DataId input : op.inputs) EXPECT_TRUE(held.contains(input)) << "an input is missing";
  const auto is = [&](auto... functions) { return ((op.function == functions) || ...); };
  const bool is_root = rank == Rank{0};
  EXPECT_EQ(op.inputs.empty(), is(kLoad, kBrief, kReceive) || (is(kBroadcast) && !is_root));

  protocol::TaskDone done;
  if (is(kShard, kRounds)) {
    EXPECT_EQ(stretches[op.output]++, op.index) << "a stretch was skipped or repeated";
    done = {0, op.index, static_cast<double>(op.index + 1) / 3};
  }
  if (is(kSnapshot, kCollect)) {
    EXPECT_TRUE(held.contains(op.state)) << "there is no program";
  }
  if (is(kCompute)) computed[op.state].push_back(op.index);
  if (is(kCompute, kRounds, kReduce)) held.insert(op.state);
  if (is(kLoad, kSelect, kReceive, kPrepare, kBroadcast, kAsk, kShard, kBrief))
    held.insert(op.output);
  if (is(kReduce, kSnapshot, kCollect) && is_root) {
    held.insert(op.output);
    subtotals[op.output] = reduced;
  }
  if (is(kSave, kFinish, kDeliver, kRun))
    outbox.emplace_back(Delivery{order.key, subtotals[op.inputs.at(0)]});
  outbox.emplace_back(protocol::Report{order.key, done});
}

}  // namespace edgewise::test
