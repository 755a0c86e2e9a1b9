#include "coordinator/activity.h"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "common/timing.h"
#include "coordinator/dashboard/summary.h"

namespace edgewise::test {
namespace {

using std::chrono::minutes;
using std::chrono::seconds;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Key;
using testing::SizeIs;

coordinator::Member Named(std::uint32_t id, const std::string& name) {
  return {WorkerId{id}, {.name = name}};
}

protocol::FromWorker Took(Duration time) { return protocol::Report{.effort = {.time = time}}; }

TEST(Activity, KeepsTheLaneOfAWorkerThatComesBack) {
  coordinator::Activity activity;
  activity.NoteJoined(Named(1, "a"));
  activity.NoteHeard(WorkerId{1}, Took(seconds(2)), {});
  activity.NoteGone(WorkerId{1}, {.is_fault = true});
  activity.NoteHeard(WorkerId{1}, Took(seconds(50)), {});
  activity.NoteJoined(Named(2, "a"));
  activity.NoteHeard(WorkerId{2}, Took(seconds(3)), {});

  const coordinator::Activity::Lane& lane = activity.lanes().at("a");
  EXPECT_FALSE(lane.departure);
  EXPECT_EQ(lane.tasks, 2);
  EXPECT_EQ(lane.busy, seconds(5));
  EXPECT_EQ(activity.workers_lost(), 1);
}

TEST(Activity, ForgetsWorkersThatLeftLongAgo) {
  coordinator::Activity activity;
  for (const std::uint32_t id : {0, 4, 8}) {
    activity.NoteJoined(Named(id, std::to_string(id)));
    activity.NoteGone(WorkerId{id}, {.time = Instant() + minutes(id)});
  }
  EXPECT_THAT(activity.lanes(), ElementsAre(Key("4"), Key("8")));
  EXPECT_EQ(activity.workers_lost(), 0);
}

TEST(Activity, KeepsOnlyTheLatestSpans) {
  coordinator::Activity activity;
  activity.NoteJoined(Named(1, "a"));
  constexpr std::uint64_t kCount = coordinator::Activity::kMostSpans + 5;
  for (std::uint64_t i = 1; i <= kCount; ++i) activity.NoteHeard(WorkerId{1}, Took(seconds(i)), {});
  EXPECT_THAT(activity.SpansAfter(0), SizeIs(coordinator::Activity::kMostSpans));
  EXPECT_EQ(activity.SpansAfter(0).front().effort.time, seconds(6));
  EXPECT_THAT(activity.SpansAfter(kCount - 2), SizeIs(2));
  EXPECT_THAT(activity.SpansAfter(kCount + 1), IsEmpty());
}

coordinator::Histogram HistogramOf(const std::vector<double>& scores) {
  return coordinator::Histogram::Of([&](const auto& take) { std::ranges::for_each(scores, take); });
}

TEST(Histogram, GivesSmallWholeScoresABinEach) {
  const coordinator::Histogram histogram = HistogramOf({0, 1, 1, 3, NAN, INFINITY});
  EXPECT_THAT(histogram.counts, ElementsAre(1, 2, 0, 1));
  EXPECT_THAT(histogram.borders, ElementsAre(0, 1, 2, 3, 4));
  EXPECT_EQ(histogram.missing, 2);
}

TEST(Histogram, SpreadsOrdersOfMagnitudeEvenlyAndCountsZerosApart) {
  const coordinator::Histogram histogram = HistogramOf({0, 0, 1e-300, 2, 1e300});
  EXPECT_TRUE(histogram.is_logarithmic);
  EXPECT_EQ(histogram.zeros, 2);
  EXPECT_EQ(histogram.counts.front(), 1);
  EXPECT_EQ(histogram.counts[histogram.counts.size() / 2], 1);
  EXPECT_EQ(histogram.counts.back(), 1);
  EXPECT_EQ(std::reduce(histogram.counts.begin(), histogram.counts.end()), 3);
}

TEST(Histogram, TakesEqualScoresAndNone) {
  EXPECT_THAT(HistogramOf({0.5, 0.5}).counts, ElementsAre(2));
  EXPECT_THAT(HistogramOf({1e300, 1e300}).counts, ElementsAre(2));
  EXPECT_THAT(HistogramOf({}).counts, IsEmpty());
}

TEST(EtaEstimator, LeavesOutTheTimeBeforeProgressAndStartsAnewWhenWorkIsLost) {
  EtaEstimator pace;
  const auto at = [&](int time, double progress) {
    return pace.SecondsLeft(progress, Instant() + seconds(time));
  };
  EXPECT_EQ(at(0, 0), std::nullopt);
  EXPECT_EQ(at(100, 0.25), std::nullopt);
  EXPECT_EQ(at(110, 0.5), 20);
  EXPECT_EQ(at(120, 0.125), std::nullopt);
  EXPECT_EQ(at(121, 0.25), 6);
}

}  // namespace
}  // namespace edgewise::test
