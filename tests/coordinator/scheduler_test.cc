// Transcripts: an event, then the effects that it must have.
#include "tests/coordinator/transcript.h"

namespace edgewise::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;

TEST_F(SchedulerTest, GathersBroadcastsComputesAndReduces) {
  EXPECT_THAT(Submit(1, StepOf(5)), IsEmpty());
  EXPECT_EQ(scheduler.Status(JobId{1}, now).state, JobState::kQueued);
  EXPECT_THAT(Handle(coordinator::Scheduler::EpochBegan{Ranks(2)}),
              ElementsAre("w0 load", "w1 load"));
  EXPECT_THAT(Answer(0), IsEmpty());
  EXPECT_THAT(Answer(1), ElementsAre("w0 receive #1", "w1 send #1"));
  EXPECT_THAT(Answer(1), IsEmpty());
  EXPECT_THAT(Answer(0), ElementsAre("w0 prepare"));
  EXPECT_THAT(Answer(0), ElementsAre("w0 release", "w0 broadcast #2", "w1 broadcast #2"));
  EXPECT_THAT(Answer(0), IsEmpty());
  EXPECT_THAT(Answer(1), ElementsAre("w0 release", "w0 ask", "w1 ask"));
  EXPECT_THAT(Answer(0), IsEmpty());
  EXPECT_THAT(Answer(1),
              ElementsAre("w0 compute 1.0", "w1 compute 1.1", "w0 compute 1.2", "w1 compute 1.3"));
  EXPECT_THAT(Answer(1), ElementsAre("w1 compute 1.4"));  // Whoever is free.
  EXPECT_THAT(Handle(last_report), IsEmpty());  // A repeat frees no slot, and counts for nothing.
  EXPECT_EQ(scheduler.Status(JobId{1}, now).progress, 0.2);
  for (const int worker : {1, 1, 0}) EXPECT_THAT(Answer(worker), IsEmpty());
  EXPECT_THAT(Answer(0), ElementsAre("w0 reduce #3", "w1 reduce #3"));
  EXPECT_THAT(Answer(1), IsEmpty());
  EXPECT_THAT(Answer(0), ElementsAre("w0 finish"));
  EXPECT_THAT(Answer(0), ElementsAre("job 1 done", "w0 release", "w1 release"));

  EXPECT_EQ(last_end.status.root, "w0");
  EXPECT_EQ(last_end.status.workers[1].tasks, 3);
  EXPECT_THAT(last_end.status.phases,
              ElementsAre(FieldsAre("queued", 1), FieldsAre("load", 2), FieldsAre("gather", 2),
                          FieldsAre("prepare", 1), FieldsAre("broadcast", 2), FieldsAre("ask", 2),
                          FieldsAre("compute", 6), FieldsAre("reduce", 2), FieldsAre("finish", 1)));
}

TEST_F(SchedulerTest, ReusesPartitionsAndTheLastReplicaUntilTheGraphIsDropped) {
  Handle(coordinator::Scheduler::EpochBegan{Ranks(1)});
  Submit(1, StepOf(1));
  AnswerAll();
  EXPECT_THAT(Submit(2, StepOf(1)), ElementsAre("w0 compute 2.0"));
  AnswerAll();
  coordinator::StepSpec other_sources = StepOf(1);
  other_sources.stage.query_key = "other";
  EXPECT_THAT(Submit(6, other_sources), ElementsAre("w0 ask"));
  AnswerAll();
  EXPECT_THAT(Submit(3, StepOf(1, 1, "other")), ElementsAre("w0 prepare"));
  AnswerAll();
  EXPECT_THAT(Submit(4, StepOf(1)), ElementsAre("w0 prepare"));
  AnswerAll();
  EXPECT_THAT(Handle(coordinator::Scheduler::GraphDropped{GraphId{1}}), ElementsAre("w0 release"));
  EXPECT_THAT(Submit(5, StepOf(1)), ElementsAre("w0 load"));
}

TEST_F(SchedulerTest, TellsATransferHowMuchIsAheadOfIt) {
  Handle(coordinator::Scheduler::EpochBegan{Ranks(3)});
  Submit(1, StepOf(1));
  Answer(0);
  Answer(1, protocol::TaskDone{1000});
  EXPECT_THAT(Answer(2, protocol::TaskDone{7}), ElementsAre("w0 receive #2", "w2 send #2"));
  EXPECT_EQ(last_backlog, 1007);
  for (const int worker : {0, 0, 1, 2}) Answer(worker);
  Answer(0, protocol::TaskDone{30});
  EXPECT_EQ(last_backlog, 30);
}

TEST_F(SchedulerTest, GivesTheNextSlotToTheJobThatHasHadLeastOfTheWorkersTime) {
  Handle(coordinator::Scheduler::EpochBegan{Ranks(1)});
  Submit(1, StepOf(100));
  for (int i = 0; i < 4; ++i) Answer(0);
  EXPECT_THAT(Submit(2, StepOf(8)), IsEmpty());
  now += std::chrono::seconds(100);
  for (int task = 0; task < 8; ++task)
    EXPECT_THAT(Answer(0), ElementsAre(fmt::format("w0 compute 2.{}", task)));
  EXPECT_THAT(Answer(0), ElementsAre("w0 compute 1.2"));
}

TEST_F(SchedulerTest, SavesWhatHasFinishedWhileALongTaskRunsAndRunsOnlyTheRestAgain) {
  Handle(coordinator::Scheduler::EpochBegan{Ranks(1)});
  Submit(1, StepOf(6));
  for (int i = 0; i < 6; ++i) Answer(0);
  EXPECT_THAT(Handle(coordinator::Scheduler::Ticked()), IsEmpty());

  now += std::chrono::seconds(1000);
  EXPECT_THAT(Handle(coordinator::Scheduler::Ticked()), ElementsAre("w0 reduce #2"));
  EXPECT_THAT(AnswerLast(0), ElementsAre("w0 save"));
  EXPECT_THAT(Answer(0), ElementsAre("w0 compute 1.4"));
  Handle(coordinator::Scheduler::Saved{JobId{1}, 0, {1, 1, 0, 0, 0, 0}});
  EXPECT_EQ(scheduler.Status(JobId{1}, now).progress, 0.5);

  NewEpoch(Epoch{2}, {"lost"});
  EXPECT_EQ(scheduler.Status(JobId{1}, now).progress, 2.0 / 6);
  EXPECT_THAT(
      Handle(coordinator::Scheduler::Reported{WorkerId{0}, {{Epoch{1}, JobId{1}, TaskId{0}}}}),
      IsEmpty());
  EXPECT_THAT(Answer(0), ElementsAre("w0 prepare"));
  Answer(0);
  Answer(0);
  EXPECT_THAT(Answer(0), ElementsAre("w0 compute 1.2", "w0 compute 1.3"));
  AnswerAll();
  EXPECT_EQ(last_end.status.retried_tasks, 3);
  EXPECT_EQ(last_end.status.workers[0].tasks, 6);
}

class GpuSchedulerTest : public SchedulerTest {
 protected:
  GpuSchedulerTest() {
    coordinator::RankTable ranks = Ranks(1);
    ranks.members[0].hello = {.device = "cuda:0",
                              .name = "w0",
                              .threads = 4,
                              .gang_size = 10,
                              .memory_limit = 1000,
                              .host_memory = 100};
    Handle(coordinator::Scheduler::EpochBegan{ranks});
  }

  // Returns the compute tasks that follow the answer to its question.
  Lines Begin(std::uint64_t job, protocol::Processor processor) {
    coordinator::StepSpec step = StepOf(50, job);
    step.stage.estimate.memory = {.shared = 30, .per_thread = 21};
    Submit(job, step);
    for (int i = 0; i < 3; ++i) AnswerLast(0);
    std::ranges::rotate(open[0], open[0].end() - 1);
    return Answer(0, protocol::TaskDone{.processor = processor});
  }
};

TEST_F(GpuSchedulerTest, GivesTheCoresAsManyTasksAsTheyHaveThreadsAndHostMemoryFor) {
  EXPECT_THAT(Begin(1, protocol::Processor::kCores), testing::SizeIs(5));
  EXPECT_EQ(last_compute.most_at_once, 3);
  AnswerAll();
  EXPECT_THAT(last_end.status.stages,
              ElementsAre(testing::FieldsAre("scores", "walk", "host", 50)));
}

TEST_F(GpuSchedulerTest, GivesTheGpuTwoGangsForOneRunnerWhileTheCoresAreBusy) {
  Begin(1, protocol::Processor::kCores);
  EXPECT_THAT(Begin(2, protocol::Processor::kGpu), testing::SizeIs(20));
  EXPECT_EQ(last_compute.processor, protocol::Processor::kGpu);
  EXPECT_EQ(last_compute.most_at_once, 1);
}

TEST_F(GpuSchedulerTest, KnowsThatAQueryWhichWasKeptIsOnTheGpu) {
  Begin(1, protocol::Processor::kGpu);
  AnswerAll();
  EXPECT_THAT(Submit(2, StepOf(50)), testing::SizeIs(20));
  AnswerAll();
  EXPECT_THAT(last_end.status.stages,
              ElementsAre(testing::FieldsAre("scores", "walk", "cuda", 50)));
}

TEST_F(GpuSchedulerTest, DoesNotTryFewerThreadsWhenTheGpuRunsOutOfMemory) {
  Begin(1, protocol::Processor::kGpu);
  EXPECT_THAT(Answer(0, protocol::TaskFailed{ErrorCode::kResourceExhausted}),
              testing::Contains("job 1 failed"));
}

TEST_F(SchedulerTest, RunsAsManyJobsAndThreadsAsTheMemoryLimitAllows) {
  coordinator::RankTable ranks = Ranks(1);
  ranks.members[0].hello = {.name = "w0", .threads = 8, .memory_limit = 100};
  Handle(coordinator::Scheduler::EpochBegan{ranks});
  coordinator::StepSpec step = StepOf(1);
  step.stage.estimate.memory = {.shared = 30, .per_thread = 21};
  Submit(1, step);
  for (int i = 0; i < 4; ++i) Answer(0);
  EXPECT_EQ(last_compute.most_at_once, 3);
  EXPECT_THAT(Submit(2, step), IsEmpty());
  EXPECT_EQ(scheduler.Status(JobId{2}, now).waiting_for, "51 B of memory, which other jobs hold");
  AnswerAll();
  EXPECT_EQ(last_end.job, JobId{2});
}

TEST_F(SchedulerTest, CancelsAtOnceButReleasesOnlyAfterAnIssuedTransfer) {
  Handle(coordinator::Scheduler::EpochBegan{Ranks(2)});
  Submit(1, StepOf(5));
  Answer(0);
  Answer(1);
  EXPECT_THAT(Handle(coordinator::Scheduler::Cancelled{JobId{1}}),
              ElementsAre("job 1 cancelled", "w0 abandon", "w1 abandon"));
  EXPECT_THAT(Handle(coordinator::Scheduler::Cancelled{JobId{1}}), IsEmpty());
  EXPECT_THAT(Answer(0), IsEmpty());
  EXPECT_THAT(Answer(1), ElementsAre("w0 release", "w1 release"));
}

TEST_F(SchedulerTest, FailsAJobWithItsFirstFailedTask) {
  Handle(coordinator::Scheduler::EpochBegan{Ranks(2)});
  Submit(1, StepOf(5));
  EXPECT_THAT(Answer(1, protocol::TaskFailed{ErrorCode::kInternal, "it is broken"}),
              ElementsAre("job 1 failed", "w0 abandon", "w1 abandon"));
  EXPECT_THAT(Answer(0, protocol::TaskFailed{ErrorCode::kCancelled, "abandoned"}),
              ElementsAre("w0 release", "w1 release"));
  EXPECT_EQ(last_end.failure->cause.message, "worker w1 could not load: it is broken");
}

TEST_F(SchedulerTest, GivesUpOnAJobWhoseLinksBreakInEveryEpoch) {
  Handle(coordinator::Scheduler::EpochBegan{Ranks(1)});
  Submit(1, StepOf(5));
  for (std::uint64_t epoch = 2; epoch <= 11; ++epoch) {
    ASSERT_EQ(last_end.job, JobId{});
    EXPECT_THAT(Answer(0, protocol::TaskFailed{ErrorCode::kUnavailable}), IsEmpty());
    NewEpoch(Epoch{epoch}, {.reason = "no route", .is_break = true});
  }
  EXPECT_THAT(last_end.failure->cause.message, testing::HasSubstr("failed 10 times in a row"));
}

TEST_F(SchedulerTest, ChargesStepsThatRunOneAfterAnotherTheMemoryOfOne) {
  coordinator::RankTable ranks = Ranks(1);
  ranks.members[0].hello.memory_limit = 100;
  Handle(coordinator::Scheduler::EpochBegan{ranks});
  std::vector steps(3, StepOfKind(coordinator::StageKind::kOnRoot));
  for (coordinator::StepSpec& step : steps) step.stage.estimate.memory = {.shared = 60};
  steps[2].after = {0};
  EXPECT_THAT(Handle(coordinator::Scheduler::Submitted{JobId{1}, steps}), ElementsAre("w0 load"));
  EXPECT_THAT(Answer(0), ElementsAre("w0 run"));
  EXPECT_EQ(scheduler.memory_in_use().least(), 60);
  Handle(coordinator::Scheduler::Sized{JobId{1}, 2, {.shared = 40}});
  EXPECT_THAT(Answer(0), ElementsAre("w0 run", "w0 run"));
  EXPECT_EQ(scheduler.memory_in_use().least(), 100);
  EXPECT_THAT(AnswerAll(), testing::Contains("job 1 done"));
}

TEST_F(SchedulerTest, GoesOnWithTheNextStageEvenIfTheEpochEndsBeforeTheReport) {
  Handle(coordinator::Scheduler::EpochBegan{Ranks(1)});
  coordinator::StepSpec step = StepOfKind(coordinator::StageKind::kDecision);
  step.stage.progress_after = 0;
  EXPECT_THAT(Submit(1, step), ElementsAre("w0 deliver"));
  coordinator::StageSpec next = StepOfKind(coordinator::StageKind::kOnRoot).stage;
  next.progress_after = 0.25;
  Handle(coordinator::Scheduler::Advanced{JobId{1}, 0, next});
  EXPECT_THAT(Answer(0), ElementsAre("w0 load"));
  EXPECT_THAT(Answer(0), ElementsAre("w0 run"));
  Handle(coordinator::Scheduler::Advanced{JobId{1}, 0, StepOf(1).stage});
  Handle(coordinator::Scheduler::EpochEnded{{"lost"}});
  EXPECT_EQ(scheduler.Status(JobId{1}, now).progress, 0.25);
  NewEpoch(Epoch{2}, {});
  EXPECT_THAT(Answer(0), ElementsAre("w0 prepare"));
}

TEST_F(SchedulerTest, SavesRoundsBetweenTwoStretchesAndStartsNoneWhileItDrains) {
  Handle(coordinator::Scheduler::EpochBegan{Ranks(1)});
  Submit(1, StepOfKind(coordinator::StageKind::kRounds));
  Answer(0);
  Answer(0);
  EXPECT_THAT(Answer(0), ElementsAre("w0 rounds #2"));
  EXPECT_THAT(Handle(coordinator::Scheduler::Draining()), ElementsAre("w0 snapshot #3"));
  EXPECT_THAT(Answer(0, protocol::TaskDone{.progress = 0.5}), IsEmpty());
  EXPECT_THAT(Answer(0), ElementsAre("w0 save"));
  EXPECT_FALSE(scheduler.is_drained());
  Answer(0);
  EXPECT_TRUE(scheduler.is_drained());
}

}  // namespace
}  // namespace edgewise::test
