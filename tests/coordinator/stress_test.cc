// Transcripts of the scheduler when memory runs out, workers are restarted, and jobs crowd in.
#include "tests/coordinator/transcript.h"

namespace edgewise::test {
namespace {

using coordinator::Scheduler;
using testing::Contains;
using testing::ElementsAre;

class Stress : public SchedulerTest {
 protected:
  static protocol::TaskFailed OutOfMemory(bool is_over_limit = false) {
    return {.code = ErrorCode::kResourceExhausted,
            .message = "no room",
            .is_over_limit = is_over_limit};
  }

  // For one worker.
  void AnswerUntilItComputes() {
    for (int i = 0; i < 4; ++i) Answer(0);
  }
};

TEST_F(Stress, AJobThatRunsOutOfMemoryHalvesItsThreadsAndFailsOnlyWithOne) {
  coordinator::RankTable ranks = Ranks(1);
  ranks.members[0].hello.threads = 4;
  NewEpoch(ranks);
  Submit(1, StepOf(20));
  for (const std::uint32_t threads : {4, 2}) {
    AnswerUntilItComputes();
    EXPECT_EQ(last_compute.most_at_once, threads);
    EXPECT_THAT(Answer(0, OutOfMemory(true)), ElementsAre("w0 abandon", "regroup"));
    EXPECT_TRUE(scheduler.is_drained());
    ranks.epoch = Next(ranks.epoch);
    NewEpoch(ranks);
  }
  AnswerUntilItComputes();
  EXPECT_EQ(last_compute.most_at_once, 1);
  EXPECT_THAT(Answer(0, OutOfMemory(true)), Contains("job 1 failed"));
  EXPECT_EQ(last_end.failure->cause.message,
            "worker w0 could not compute: no room; raise that, or lower --batch-width");
}

TEST_F(Stress, AJobThatRanOutOfMemoryBesideAnotherRunsAlone) {
  NewEpoch(Ranks(1));
  Submit(1, StepOf(1, 1));
  Submit(2, StepOf(1, 2));
  EXPECT_THAT(Answer(0, OutOfMemory()), ElementsAre("regroup"));
  EXPECT_THAT(NewEpoch(Ranks(1, Epoch{2})), ElementsAre("w0 load"));
  EXPECT_EQ(scheduler.Status(JobId{2}, now).state, JobState::kQueued);
  AnswerAll();
  EXPECT_EQ(last_end.job, JobId{2});
  EXPECT_EQ(last_end.status.state, JobState::kDone);
}

TEST_F(Stress, AWorkerThatCannotHoldAJobIsSetAsideUntilThatEnds) {
  NewEpoch(Ranks(2));
  Submit(1, StepOf(1));
  EXPECT_THAT(Answer(1, OutOfMemory()), Contains("regroup without w1"));
  NewEpoch(Ranks(1, Epoch{2}));
  EXPECT_THAT(AnswerAll(), ElementsAre("job 1 done", "w0 release", "regroup"));
}

TEST_F(Stress, ALimitThatOneWorkerHasMetIsNotTriedOnItsEquals) {
  coordinator::RankTable ranks = Ranks(3);
  ranks.members[1].hello.memory_limit = ranks.members[2].hello.memory_limit = 100;
  NewEpoch(ranks);
  Submit(1, StepOf(1));
  EXPECT_THAT(Answer(1, OutOfMemory(true)), Contains("regroup without w1 without w2"));
}

TEST_F(Stress, AWorkerThatIsTooSmallByTheEstimateDoesNotGetAJobRefused) {
  coordinator::RankTable ranks = Ranks(2);
  ranks.members[0].hello.memory_limit = 200;
  ranks.members[1].hello.memory_limit = 100;
  NewEpoch(ranks);
  coordinator::StepSpec step = StepOf(1);
  step.stage.estimate.memory = {.spread = 201};
  EXPECT_EQ(scheduler.WhyRefused({JobId{1}, {step}}), std::nullopt);
  step.stage.estimate.memory = {.spread = 202};
  EXPECT_NE(scheduler.WhyRefused({JobId{1}, {step}}), std::nullopt);
  step.stage.estimate.memory = {.shared = 150};
  EXPECT_THAT(Submit(1, step), ElementsAre("regroup without w1"));
}

TEST_F(Stress, WorkersThatAreRestartedInTurnGetNoJobBlamed) {
  coordinator::RankTable ranks = Ranks(1);
  NewEpoch(ranks);
  Submit(1, StepOf(1));
  for (int restart = 0; restart < 12; ++restart) {
    AnswerUntilItComputes();
    const WorkerId lost = std::exchange(ranks.members[0].id, WorkerId{100});
    ranks.epoch = Next(ranks.epoch);
    NewEpoch(ranks, {"killed", lost});
    ranks.members[0].id =
        WorkerId{0};  // A new connection each time, and back under the test's number.
    ranks.epoch = Next(ranks.epoch);
    NewEpoch(ranks);
  }
  EXPECT_THAT(AnswerAll(), Contains("job 1 done"));
}

TEST_F(Stress, ACancelSavesWhatHasFinishedAndWaitsForNoTask) {
  NewEpoch(Ranks(1));
  Submit(1, StepOf(9));
  AnswerUntilItComputes();
  Answer(0);
  EXPECT_THAT(Handle(Scheduler::Cancelled{JobId{1}, /*saves_first=*/true}),
              ElementsAre("w0 reduce #2"));
  EXPECT_THAT(AnswerLast(0), ElementsAre("w0 save"));
  EXPECT_THAT(AnswerLast(0), ElementsAre("w0 release", "job 1 cancelled", "w0 abandon"));
}

TEST_F(Stress, ACrowdOfJobsBeginsAFewAtATimeAndLongOnesKeepNobodyOut) {
  step_time = {};
  for (std::uint64_t job = 1; job <= 1000; ++job) Submit(job, StepOf(1, job));
  EXPECT_EQ(NewEpoch(Ranks(1)).size(), 64);
  EXPECT_EQ(scheduler.Status(JobId{65}, now).waiting_for, "the jobs before it");
  now += std::chrono::seconds(1);
  EXPECT_EQ(Handle(Scheduler::Ticked()).size(), 64);

  AnswerAll();
  for (std::uint64_t job = 1; job <= 1000; ++job) ASSERT_FALSE(scheduler.Knows(JobId{job}));
}

}  // namespace
}  // namespace edgewise::test
