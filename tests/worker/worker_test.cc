#include "worker/worker.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <barrier>
#include <future>

#include "comms/local/local_fabric.h"
#include "comms/peer_communicator.h"
#include "tests/support/errors.h"
#include "tests/support/graphs.h"
#include "tests/support/scores.h"

namespace edgewise::test {
namespace {

using testing::HasSubstr;

TEST(PartialSums, AreTakenInPartsAndRefusedUnlessEveryTaskIsInExactlyOnce) {
  const std::shared_ptr<const algorithms::Query> query = QueryOf("edge-betweenness", Grid(5));
  const auto total = [&](const std::vector<std::vector<std::uint32_t>>& rounds) {
    worker::PartialSums sums(query);
    algorithms::Subtotal all;
    for (const std::vector<std::uint32_t>& round : rounds) {
      for (const std::uint32_t task : round) sums.Run({{{task, 3}}}, 1, {});
      const auto [times, limbs] = sums.TakeWords(3);
      algorithms::Subtotal one = algorithms::Subtotal::Of(times, limbs);
      one.Add(all);
      all = one;
    }
    return NumbersOf(query->Finish(std::move(all).Complete()).front());
  };
  EXPECT_TRUE(AreNear(total({{2, 0}, {1}}), ReferenceEdgeScores(Grid(5))));
  EXPECT_TRUE(FailsWith(ErrorCode::kInternal, "task 1 is in the sums 2 times",
                        [&] { total({{0, 1}, {1, 2}}); }));
  EXPECT_TRUE(FailsWith(ErrorCode::kInternal, "task 1 is in the sums 2 times",
                        [&] { total({{0, 1, 1, 2}}); }));
  EXPECT_TRUE(FailsWith(ErrorCode::kInternal, "task 2 is in the sums 0 times",
                        [&] { total({{0, 1}, {}}); }));
}

TEST(PartialSums, MakeNoMoreRunnersThanThereIsMemoryFor) {
  struct Counting final : algorithms::Query {
    std::size_t sum_count() const override { return real->sum_count(); }
    std::unique_ptr<algorithms::TaskRunner> NewRunner() const override {
      ++runners;
      return real->NewRunner();
    }
    Tables Finish(algorithms::FixedSums sums) const override { return real->Finish(sums); }

    std::unique_ptr<algorithms::Query> real = QueryOf("betweenness", Grid(60));
    mutable std::atomic<int> runners = 0;
  };
  const auto query = std::make_shared<Counting>();
  worker::PartialSums sums(query);
  std::vector<std::jthread> threads(8);
  for (std::uint32_t task = 0; task < 8; ++task)
    threads[task] = std::jthread([&, task] { sums.Run({{{task, 8}}}, 2, {}); });
  threads.clear();
  EXPECT_LE(query->runners, 2);
  EXPECT_THAT(sums.TakeWords(8).times, testing::Each(1));
}

TEST(PartialSums, GiveUpFinishedTasksWhileTheNextOneRuns) {
  // The first two tasks are long, and the last goes on until it is told.
  struct Slow final : algorithms::Query, algorithms::TaskRunner {
    std::size_t sum_count() const override { return 1; }
    std::unique_ptr<algorithms::TaskRunner> NewRunner() const override {
      return std::make_unique<Slow>(*this);
    }
    Tables Finish(algorithms::FixedSums /*sums*/) const override { return {}; }
    void Run(std::span<const algorithms::TaskShare> tasks, algorithms::FixedSums& sums,
             const std::stop_token& /*stop*/) override {
      sums.AddWhole(0, 1);
      if (tasks[0].index < 2)
        return std::this_thread::sleep_for(worker::PartialSums::kMostKeptWork);
      meeting->arrive_and_wait();
      meeting->arrive_and_wait();
    }
    std::shared_ptr<std::barrier<>> meeting = std::make_shared<std::barrier<>>(2);
  };
  const auto query = std::make_shared<Slow>();
  worker::PartialSums sums(query);
  const std::jthread working([&] {
    for (const std::uint32_t task : {0, 1, 2}) sums.Run({{{task, 3}}}, 1, {});
  });
  query->meeting->arrive_and_wait();
  const auto [times, limbs] = sums.TakeWords(3);
  query->meeting->arrive_and_wait();
  EXPECT_THAT(times, testing::ElementsAre(1, 1, 0));
  EXPECT_EQ(algorithms::Subtotal::Of(times, limbs).sums.Whole(0), 2);
}

TEST(OrderQueue, GangsUpOnlyComputeTasksOfOneStageAndPutsOthersFirst) {
  worker::OrderQueue queue(2);
  const auto add = [&](std::uint32_t task, const protocol::Operation& operation,
                       Epoch epoch = Epoch{1}) {
    return queue.Add({}, {}, {{epoch, JobId{1}, TaskId{task}}, operation});
  };
  const protocol::Operation first{.function = protocol::Function::kCompute, .state = DataId{1}};
  EXPECT_TRUE(add(0, first));
  EXPECT_TRUE(add(1, {.function = protocol::Function::kCompute, .state = DataId{2}}));
  EXPECT_TRUE(add(2, {protocol::Function::kLoad}));
  EXPECT_TRUE(add(3, first, Epoch{2}));
  EXPECT_FALSE(add(4, first));
  EXPECT_TRUE(add(5, first));
  EXPECT_EQ(queue.Take().orders.at(0).key.task, TaskId{2});
  EXPECT_EQ(queue.Take().orders.at(1).key.task, TaskId{4});
  EXPECT_EQ(queue.Take().orders.size(), 1);
}

TEST(OrderQueue, PutsNothingBeforeTheTasksOfAnEarlierEpoch) {
  worker::OrderQueue queue(1);
  queue.Add({}, {}, {{Epoch{1}}, {protocol::Function::kCompute}});
  queue.Add({}, {}, {{Epoch{2}}, {protocol::Function::kLoad}});
  EXPECT_EQ(queue.Take().orders.at(0).key.epoch, Epoch{1});
}

// The test is the coordinator. A fetch waits until it is stopped.
class WorkerTest : public testing::Test, public worker::CoordinatorLink {
 protected:
  void Send(const protocol::FromWorker& message) override { said.Push(message); }
  void Quit(const std::string& reason) override {
    EXPECT_TRUE(may_quit) << reason;
    reasons_to_quit.Push(reason);
  }
  void Deliver(const protocol::TaskKey& /*task*/, Bytes /*result*/,
               const std::stop_token& /*stop*/) override {}
  Bytes Fetch(const protocol::TaskKey& task, const std::stop_token& stop) override {
    std::promise<void> stopped;
    const std::stop_callback on_stop(stop, [&] { stopped.set_value(); });
    fetches.Push(task);
    stopped.get_future().wait();
    std::this_thread::sleep_for(time_to_stop);
    throw Error(ErrorCode::kCancelled, "stopped");
  }

  template <typename Message>
  Message Hear() {
    return std::get<Message>(said.Pop().value());
  }

  void FormAlone(Epoch epoch) {
    worker.Handle(protocol::Propose{epoch});
    worker.Handle(protocol::Connect{epoch, {Hear<protocol::Offer>().address}});
    EXPECT_EQ(Hear<protocol::Confirm>().size, 1);
    worker.Handle(protocol::Publish{epoch, Rank{0}});
  }

  bool may_quit = false;
  Duration time_to_stop{};
  BlockingQueue<protocol::TaskKey> fetches;
  BlockingQueue<std::string> reasons_to_quit;
  BlockingQueue<protocol::FromWorker> said;
  worker::Worker worker{1, worker::EquipCpu(1 << 30, worker::WithoutKey(comms::LocalFabric())),
                        *this, MakeLogger("test", "off")};
};

TEST_F(WorkerTest, ReportsOnEveryAbandonedTask) {
  FormAlone(Epoch{1});
  for (const std::uint32_t task : {0, 1})
    worker.Handle(protocol::Order{{Epoch{1}, JobId{7}, TaskId{task}}, {protocol::Function::kLoad}});
  worker.Handle(protocol::Abandon{Epoch{1}, JobId{7}});
  for (const std::uint32_t task : {0, 1}) {
    const auto report = Hear<protocol::Report>();
    EXPECT_EQ(report.key.task, TaskId{task});
    EXPECT_EQ(std::get<protocol::TaskFailed>(report.outcome).code, ErrorCode::kCancelled);
  }
}

TEST_F(WorkerTest, TurnsToACheckpointWhileAllItsThreadsAreBusy) {
  FormAlone(Epoch{1});
  worker.Handle(protocol::Order{{Epoch{1}, JobId{7}, TaskId{1}}, {protocol::Function::kLoad}});
  worker.Handle(protocol::Order{{Epoch{1}, JobId{7}, TaskId{2}}, {protocol::Function::kSave}});
  EXPECT_EQ(Hear<protocol::Report>().key.task, TaskId{2});
}

TEST_F(WorkerTest, WithAGpuRunsWorkForItsCoresOnAllThreadsBesideTheOneForTheGpu) {
  struct IdleGpu final : device::Device {
    device::DeviceInfo info() const override { return {.cuda_index = 0}; }
    int gang_size() const override { return 4; }
    device::Buffer Allocate(std::size_t /*size*/) override { return {}; }
    void Copy(std::span<const std::byte> /*from*/, std::span<std::byte> /*to*/) override {}
    device::Buffer FromHost(const device::Buffer& buffer) override { return buffer; }
    device::Buffer ToHost(const device::Buffer& buffer) override { return buffer; }
  };
  worker::Equipment equipment = worker::EquipCpu(1 << 30, worker::WithoutKey(comms::LocalFabric()));
  equipment.device = std::make_shared<IdleGpu>();
  worker::Worker both(2, equipment, *this, MakeLogger("test", "off"));
  both.Handle(protocol::Propose{Epoch{1}});

  // Each holds its thread. The second load has to wait for the first, and nothing else does.
  using enum protocol::Function;
  for (std::uint32_t task = 0; const protocol::Function function : {kLoad, kLoad, kRun, kRun})
    both.Handle(protocol::Order{{Epoch{1}, JobId{7}, TaskId{task++}}, {function}});
  const std::array begun = {fetches.Pop()->task, fetches.Pop()->task, fetches.Pop()->task};
  EXPECT_THAT(begun, testing::UnorderedElementsAre(TaskId{0}, TaskId{2}, TaskId{3}));
}

TEST_F(WorkerTest, LeavesIfItLacksTheMemoryToConnect) {
  struct Starved final : comms::Transport {
    Bytes address() const override { return {}; }
    void Open(std::span<const Bytes> /*addresses*/, Rank /*own*/) override {
      throw std::bad_alloc();
    }
    void Exchange(std::span<const Outgoing> /*sends*/, std::span<const Incoming> /*receives*/,
                  Instant /*deadline*/) override {}
    void Abort() override {}
  };
  const auto starved = [] { return comms::NewPeerCommunicator(std::make_unique<Starved>()); };
  may_quit = true;
  worker::Worker poor(1, worker::EquipCpu(1 << 30, worker::WithoutKey(starved)), *this,
                      MakeLogger("test", "off"));
  poor.Handle(protocol::Propose{Epoch{1}});
  poor.Handle(protocol::Connect{Epoch{1}, {Hear<protocol::Offer>().address}});
  Hear<protocol::GroupBroke>();
  reasons_to_quit.Close();
  EXPECT_THAT(reasons_to_quit.Pop(), testing::Optional(HasSubstr("out of memory")));
}

TEST_F(WorkerTest, BeginsNoTaskWhileOneOfAnEarlierEpochHoldsItsMemory) {
  time_to_stop = std::chrono::milliseconds(100);
  worker::Worker roomy(2, worker::EquipCpu(1 << 30, worker::WithoutKey(comms::LocalFabric())),
                       *this, MakeLogger("test", "off"));
  roomy.Handle(protocol::Propose{Epoch{1}});
  roomy.Handle(protocol::Order{{Epoch{1}}, {protocol::Function::kLoad}});
  fetches.Pop();
  for (const Epoch epoch : {Epoch{2}, Epoch{3}}) roomy.Handle(protocol::Propose{epoch});
  roomy.Handle(protocol::Order{{Epoch{3}}, {protocol::Function::kCompute}});

  std::vector<Epoch> reported;
  while (reported.size() < 2) {
    const protocol::FromWorker message = said.Pop().value();
    if (const auto* const report = std::get_if<protocol::Report>(&message))
      reported.push_back(report->key.epoch);
  }
  EXPECT_THAT(reported, testing::ElementsAre(Epoch{1}, Epoch{3}));
}

TEST_F(WorkerTest, IgnoresOrdersOfAnotherEpoch) {
  FormAlone(Epoch{2});
  worker.Handle(protocol::Order{{Epoch{1}}, {protocol::Function::kCompute}});
  worker.Handle(protocol::Order{{Epoch{2}}, {protocol::Function::kCompute}});
  EXPECT_EQ(Hear<protocol::Report>().key.epoch, Epoch{2});
}

TEST_F(WorkerTest, BreaksTheGroupWhenItCannotDoItsPartOfATransfer) {
  FormAlone(Epoch{1});
  worker.Handle(
      protocol::Order{{Epoch{1}}, {protocol::Function::kBroadcast, "betweenness", {DataId{5}}}, 1});
  EXPECT_THAT(Hear<protocol::GroupBroke>().reason, HasSubstr("data 5 is not on this worker"));
}

}  // namespace
}  // namespace edgewise::test
