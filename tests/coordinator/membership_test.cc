#include "coordinator/membership.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "common/match.h"
#include "tests/support/errors.h"

namespace edgewise::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Plays the workers, whose address is their id. They answer only when a test says so.
class Cluster {
 public:
  explicit Cluster(std::uint32_t min_workers = 1) : membership({"1.0", min_workers, 10s}) {}

  WorkerId Join(const std::string& host, const std::string& device = "cpu",
                const std::string& name = "") {
    last_ = Next(last_);
    Handle(coordinator::Membership::Joined{last_, {"1.0", host, device, name}});
    return last_;
  }

  void Handle(const coordinator::Membership::Event& event) {
    for (const coordinator::Membership::Effect& effect : membership.Handle(event)) {
      Match(
          effect,
          [&](const coordinator::Tell& tell) { inbox[tell.worker].push_back(tell.message); },
          [&](const coordinator::Membership::Retracted& retracted) {
            retractions.push_back(retracted.end.reason);
          },
          [](const auto&) {});
    }
    if (is_idle && !std::holds_alternative<coordinator::Membership::Drained>(event))
      Handle(coordinator::Membership::Drained());
  }

  // Answers what the worker was told so far, as a healthy one would.
  void Answer(WorkerId worker) {
    for (const protocol::ToWorker& message : std::exchange(inbox[worker], {})) {
      if (const auto* propose = std::get_if<protocol::Propose>(&message))
        Handle(
            coordinator::Membership::Heard{worker, protocol::Offer{propose->epoch, Pack(worker)}});
      if (const auto* connect = std::get_if<protocol::Connect>(&message)) {
        const auto& all = connect->addresses;
        const auto rank =
            static_cast<std::uint32_t>(std::ranges::find(all, Pack(worker)) - all.begin());
        Handle(coordinator::Membership::Heard{
            worker,
            protocol::Confirm{connect->epoch, Rank{rank}, static_cast<std::uint32_t>(all.size())}});
      }
    }
  }

  void AnswerAll() {
    for (WorkerId worker{1}; worker <= last_; worker = Next(worker)) Answer(worker);
  }

  // The names by rank.
  std::vector<std::string> Settle() {
    AnswerAll();
    AnswerAll();
    std::vector<std::string> names;
    if (membership.ranks() == nullptr) return names;
    for (const coordinator::Member& member : membership.ranks()->members)
      names.push_back(member.name());
    return names;
  }

  Epoch epoch() const { return Epoch{membership.Status().epoch}; }

  coordinator::Membership membership;
  std::map<WorkerId, std::vector<protocol::ToWorker>> inbox;
  std::vector<std::string> retractions;
  bool is_idle = true;  // So that an epoch is drained as soon as that is wanted.

 private:
  WorkerId last_{};
};

TEST(Membership, RootIsRankZeroInEveryOrderWhenEveryHostHasDeviceZero) {
  std::vector<std::pair<std::string, std::string>> workers = {{"node10", "cuda:0"},
                                                              {"node2", "cuda:0"},
                                                              {"node2", "cuda:10"},
                                                              {"node2", "cuda:2"},
                                                              {"node3", "cuda:0"}};
  int orders = 0;
  do {
    Cluster cluster;
    for (const auto& [host, device] : workers) {
      cluster.Join(host, device);
      if (orders % 2 == 0) cluster.Settle();
    }
    ASSERT_THAT(cluster.Settle(), ElementsAre("node2-cuda:0-0", "node2-cuda:2-0", "node2-cuda:10-0",
                                              "node3-cuda:0-0", "node10-cuda:0-0"));
    ASSERT_EQ(cluster.membership.Status().root, "node2-cuda:0-0");
    ++orders;
  } while (std::ranges::next_permutation(workers).found);
  EXPECT_EQ(orders, 120);
}

TEST(Membership, RanksFollowPciAddressesHoweverWorkersNumberTheirDevices) {
  Cluster cluster;
  for (WorkerId id{10};
       const auto& [device, name, address] : {std::tuple{"cuda:0", "a", "0000:af:00.0"},
                                              {"cuda:0", "b", "0000:3b:00.0"},
                                              {"cuda:0", "d", "0000:18:00.0"},
                                              {"cuda:1", "c", "0000:18:00.0"}}) {
    cluster.Handle(coordinator::Membership::Joined{
        id = Next(id),
        {.version = "1.0", .host = "h", .device = device, .name = name, .pci_address = address}});
  }
  std::string names;
  for (const WorkerInfo& worker : cluster.membership.Status().workers) names += worker.name;
  EXPECT_EQ(names, "cdba");
}

TEST(Membership, PublishesNothingUntilEveryCommunicatorHasConfirmed) {
  Cluster cluster(2);
  const WorkerId a = cluster.Join("h", "cpu", "w10");
  EXPECT_THAT(cluster.Settle(), IsEmpty());
  EXPECT_EQ(cluster.membership.WaitingFor(), "workers: 1 of 2 have joined");

  const WorkerId b = cluster.Join("h", "cpu", "w2");
  for (const WorkerId worker : {a, b, a}) cluster.Answer(worker);
  cluster.Handle(coordinator::Membership::Heard{
      a, protocol::Confirm{cluster.epoch(), Rank{1}, 2}});  // Said twice.
  EXPECT_EQ(cluster.membership.Status().state, ClusterState::kForming);
  EXPECT_EQ(cluster.membership.Status().root, "");

  cluster.Answer(b);
  EXPECT_EQ(cluster.membership.Status().root, "w2");
  EXPECT_EQ(std::get<protocol::Publish>(cluster.inbox[a].back()).root, Rank{0});
}

TEST(Membership, StartsAgainWhenACommunicatorReportsAnotherRank) {
  Cluster cluster(2);
  cluster.Join("a");
  const WorkerId b = cluster.Join("b");
  cluster.AnswerAll();
  cluster.Handle(coordinator::Membership::Heard{b, protocol::Confirm{Epoch{1}, Rank{0}, 2}});
  EXPECT_EQ(cluster.membership.ranks(), nullptr);
  EXPECT_THAT(cluster.Settle(), ElementsAre("a-cpu-0", "b-cpu-0"));
  EXPECT_EQ(cluster.epoch(), Epoch{2});
}

TEST(Membership, IgnoresWhatWasSaidInAnEarlierEpoch) {
  Cluster cluster;
  const WorkerId a = cluster.Join("a");
  cluster.Join("b");
  cluster.Settle();
  cluster.Handle(coordinator::Membership::Heard{a, protocol::GroupBroke{Epoch{1}, "late"}});
  for (int tick = 0; tick < 2; ++tick) cluster.Handle(coordinator::Membership::Ticked{1s});
  EXPECT_THAT(cluster.retractions, IsEmpty());
  cluster.Handle(coordinator::Membership::Heard{a, protocol::GroupBroke{Epoch{2}, "no route"}});
  for (int tick = 0; tick < 2; ++tick) cluster.Handle(coordinator::Membership::Ticked{1s});
  EXPECT_THAT(cluster.retractions, ElementsAre(HasSubstr("worker a-cpu-0 reports: no route")));
}

TEST(Membership, NamesALostRootAndNotItsWitnessAndGoesOnWithANewOne) {
  Cluster cluster(2);
  const WorkerId root = cluster.Join("a");
  const WorkerId witness = cluster.Join("b");
  cluster.Settle();
  cluster.Handle(coordinator::Membership::Heard{
      witness, protocol::GroupBroke{cluster.epoch(), "connection reset"}});
  cluster.Handle(coordinator::Membership::Left{root, "gone"});
  EXPECT_THAT(cluster.retractions, ElementsAre("worker a-cpu-0 was lost: gone"));
  EXPECT_THAT(cluster.Settle(), ElementsAre("b-cpu-0"));
  EXPECT_EQ(cluster.membership.Status().root, "b-cpu-0");
}

TEST(Membership, DismissesOnlyTheSilent) {
  Cluster cluster;
  const WorkerId alive = cluster.Join("a");
  const WorkerId frozen = cluster.Join("b");
  cluster.Settle();
  for (int second = 1; second <= 11; ++second) {
    EXPECT_THAT(cluster.retractions, IsEmpty());
    cluster.Handle(coordinator::Membership::Heard{alive, protocol::Heartbeat()});
    cluster.Handle(coordinator::Membership::Ticked{1s});
  }
  EXPECT_EQ(std::get<protocol::Dismiss>(cluster.inbox[frozen].back()).reason,
            "it was silent for 10 s");
  EXPECT_THAT(cluster.Settle(), ElementsAre("a-cpu-0"));
}

TEST(Membership, LetsWorkersComeAndGoOnceTheEpochIsDrained) {
  Cluster cluster;
  const WorkerId leaver = cluster.Join("b");
  cluster.Settle();
  cluster.is_idle = false;
  cluster.Join("a");
  cluster.Handle(coordinator::Membership::Left{cluster.Join("c"), "gone"});
  cluster.Handle(coordinator::Membership::Heard{leaver, protocol::Leaving()});
  EXPECT_THAT(cluster.Settle(), ElementsAre("b-cpu-0"));
  EXPECT_THAT(cluster.retractions, IsEmpty());
  EXPECT_EQ(cluster.membership.Status().workers.at(1).rank, std::nullopt);

  cluster.Handle(coordinator::Membership::Drained());
  EXPECT_EQ(std::get<protocol::Dismiss>(cluster.inbox[leaver].back()).then,
            protocol::Dismiss::Then::kExit);
  EXPECT_THAT(cluster.Settle(), ElementsAre("a-cpu-0"));
}

TEST(Membership, KeepsALeavingWorkerNoLongerThanTheTimeout) {
  Cluster cluster;
  const WorkerId leaver = cluster.Join("a");
  cluster.Settle();
  cluster.is_idle = false;
  for (int second = 1; second <= 11; ++second) {
    EXPECT_THAT(cluster.retractions, IsEmpty());
    cluster.Handle(coordinator::Membership::Heard{leaver, protocol::Leaving()});
    cluster.Handle(coordinator::Membership::Ticked{1s});
  }
  EXPECT_THAT(cluster.membership.Status().workers, IsEmpty());
}

TEST(Membership, TakesAWorkerBackInPlaceOfItsOldSelfButNotItsNamesake) {
  Cluster cluster;
  protocol::Hello hello{
      .version = "1.0", .host = "h", .device = "cpu", .name = "w", .incarnation = 7};
  cluster.Handle(coordinator::Membership::Joined{WorkerId{11}, hello});
  cluster.Handle(coordinator::Membership::Joined{WorkerId{12}, hello});
  EXPECT_EQ(cluster.membership.Status().workers.size(), 1);
  ++hello.incarnation;
  EXPECT_TRUE(FailsWith(ErrorCode::kAlreadyExists, "already live", [&] {
    cluster.Handle(coordinator::Membership::Joined{WorkerId{13}, hello});
  }));
}

TEST(Membership, DismissesANewcomerThatTheOthersCannotReach) {
  Cluster cluster;
  const WorkerId old = cluster.Join("b");
  cluster.Settle();
  const WorkerId newcomer = cluster.Join("a");
  for (int attempt = 0; attempt < 3; ++attempt) {
    cluster.AnswerAll();
    cluster.Handle(
        coordinator::Membership::Heard{old, protocol::GroupBroke{cluster.epoch(), "unreachable"}});
  }
  EXPECT_THAT(std::get<protocol::Dismiss>(cluster.inbox[newcomer].back()).reason,
              HasSubstr("check --interface"));
  EXPECT_THAT(cluster.Settle(), ElementsAre("b-cpu-0"));
}

TEST(Membership, ForgetsFailedAttemptsOnceAGroupHasFormed) {
  Cluster cluster;
  const WorkerId only = cluster.Join("a");
  const auto fail = [&] {
    cluster.Handle(
        coordinator::Membership::Heard{only, protocol::GroupBroke{cluster.epoch(), "flaky"}});
  };
  for (int round = 0; round < 2; ++round) {
    for (int attempt = 0; attempt < 2; ++attempt) {
      cluster.AnswerAll();
      fail();
    }
    EXPECT_THAT(cluster.Settle(), ElementsAre("a-cpu-0"));
    fail();
    for (int tick = 0; tick < 2; ++tick) cluster.Handle(coordinator::Membership::Ticked{1s});
  }
}

TEST(Membership, GivesTheLowestFreeNumberAndRefusesWhatDoesNotFit) {
  Cluster cluster;
  const WorkerId first = cluster.Join("h");
  cluster.Join("h");
  cluster.Handle(coordinator::Membership::Left{first, "gone"});
  cluster.Join("h");
  EXPECT_TRUE(FailsWith(ErrorCode::kAlreadyExists, "already live",
                        [&] { cluster.Join("other", "cpu", "h-cpu-1"); }));
  EXPECT_TRUE(Rejects("kinds cannot mix", [&] { cluster.Join("h", "cuda:0"); }));
  EXPECT_TRUE(Rejects("version '2.0'", [&] {
    cluster.Handle(coordinator::Membership::Joined{WorkerId{99}, {"2.0", "h", "cpu"}});
  }));
  EXPECT_THAT(cluster.Settle(), ElementsAre("h-cpu-0", "h-cpu-1"));
}

}  // namespace
}  // namespace edgewise::test
