// Random faults in running jobs, for longer than CI has. scripts/soak runs it.
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <sys/resource.h>

#include <csignal>
#include <iostream>
#include <nlohmann/json.hpp>
#include <random>
#include <thread>

#include "common/machine.h"
#include "tests/cluster/harness/testbed.h"
#include "tests/support/graphs.h"

namespace edgewise::test {
namespace {

// While it lives.
class Limited {
 public:
  Limited(const Process& process, decltype(RLIMIT_DATA) resource, rlim_t limit)
      : pid_(process.pid()), resource_(resource) {
    Set(limit);
  }
  Limited(const Limited&) = delete;
  Limited& operator=(const Limited&) = delete;
  ~Limited() { Set(RLIM_INFINITY); }

 private:
  void Set(rlim_t soft) const {
    const rlimit limit{soft, RLIM_INFINITY};
    prlimit(pid_, resource_, &limit, nullptr);
  }

  pid_t pid_;
  decltype(RLIMIT_DATA) resource_;
};

class Soak : public testing::Test {
 protected:
  // Returns what kind of fault has met the job, or nothing if that had ended first.
  std::string Disturb() {
    // The last two kinds take a while to bite, so they come early.
    const auto kind = random() % 8;
    const double latest = kind >= 6 ? 0.1 : 0.6;
    const double progress =
        random() % 4 == 0 ? 0 : std::uniform_real_distribution(0.0, latest)(random);
    EXPECT_TRUE(Eventually([&] { return cluster.Job(job)["progress"] >= progress; }));
    if (IsDone()) return "";

    const int victim = static_cast<int>(random() % bed.size());
    switch (kind) {
      case 0: return Deal(Fault::kKill, victim, "kills");
      case 1: return Deal(Fault::kTerminate, victim, "terminations");
      case 2: return Deal(Fault::kKillCoordinator, victim, "kills of the coordinator");
      case 3: return FillDisk();
      case 6: return Starve(victim);
      case 7: return StopClient();
      case 4:
        if (Network::WhyNot().empty()) return Deal(Fault::kCut, victim, "cuts");
        [[fallthrough]];
      default: return Deal(Fault::kFreeze, victim, "freezes");
    }
  }

  bool IsDone() const { return cluster.Job(job)["state"] == "done"; }

  void TearDown() override {
    for (int worker = 0; HasFailure() && worker < bed.size(); ++worker) {
      const std::string log = bed.worker(worker).ErrorsSoFar();
      std::cout << "Worker " << worker << ":\n"
                << log.substr(log.size() - std::min<std::size_t>(log.size(), 3000));
    }
  }

  std::mt19937 random{std::stoul(Environment("SOAK_SEED").value_or("1"))};
  Scratch state;
  // Each large block is then asked of the system, where a limit can refuse it.
  Testbed bed{
      {.devices = {.launch = {.environment = {"MALLOC_MMAP_THRESHOLD_=65536"}}}},
      {"--worker-timeout", "1", "--checkpoint-interval", "0.1", "--state-dir", state.Path("")}};
  ProcessCluster& cluster = bed.cluster();
  Words request;
  std::string job;

 private:
  std::string Deal(Fault fault, int victim, const std::string& kind) {
    const int epoch = cluster.Status()["epoch"];
    bed.Deal(fault, victim);
    // Mostly until it has been noticed. The victim then comes back while the job goes on.
    if (random() % 5 != 0) {
      EXPECT_TRUE(Eventually([&] { return cluster.Status()["epoch"] > epoch; }));
    }
    bed.Undo(fault, victim);
    return kind;
  }

  // It ends if that comes while it connects, or in a library that cannot pass the failure on.
  std::string Starve(int victim) {
    const int epoch = cluster.Status()["epoch"];
    const std::size_t logged = bed.worker(victim).ErrorsSoFar().size();
    {
      const Limited no_more(bed.worker(victim), RLIMIT_DATA, 1 << 20);
      EXPECT_TRUE(Eventually([&] { return cluster.Status()["epoch"] > epoch || IsDone(); }));
    }
    const bool has_said_so =
        Contains(bed.worker(victim).ErrorsSoFar().substr(logged), "out of memory");
    EXPECT_TRUE(Eventually([&] {
      const nlohmann::json workers = cluster.Status()["workers"];
      if (bed.worker(victim).HasEnded() && std::cmp_less(workers.size(), bed.size()))
        bed.Start(victim);
      return IsDone() && std::cmp_equal(workers.size(), bed.size()) &&
             !workers.back()["rank"].is_null();
    })) << cluster.Job(job);
    return has_said_so ? "workers out of memory" : "";
  }

  std::string FillDisk() {
    const Limited full(cluster.coordinator(), RLIMIT_FSIZE, 1000);
    bool has_warned = false;
    EXPECT_TRUE(Eventually(
        [&] { return (has_warned = !cluster.Job(job)["warning"].is_null()) || IsDone(); }));
    return has_warned ? "full disks" : "";
  }

  // A client with the same request waits for the same job. The workers pause, or that would end
  // before the client is up.
  std::string StopClient() {
    for (int worker = 0; worker < bed.size(); ++worker) bed.Deal(Fault::kFreeze, worker);
    Process client(Words{"run"} + request, cluster.With());
    std::this_thread::sleep_for(std::chrono::milliseconds(200 + random() % 60));
    client.Signal(SIGTERM);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    for (int worker = 0; worker < bed.size(); ++worker) bed.Undo(Fault::kFreeze, worker);
    client.Wait();
    if (cluster.Job(job)["state"] != "cancelled") return "";
    if (random() % 2 == 0) {
      EXPECT_EQ(cluster.Run({"retry", job}).status, 0);
    } else {
      EXPECT_EQ(cluster.Detach(request), job);
    }
    return "stopped clients";
  }
};

TEST_F(Soak, HasNoHangAndNoWrongByte) {
  const std::string graph = AsText(Grid(80));
  const std::string right = Edgewise({"run", "edge-betweenness", "-"}, {graph}).out;
  ASSERT_EQ(cluster.Run({"load", "-", "--name", "g"}, graph).status, 0);
  ASSERT_TRUE(bed.StartAll());

  std::map<std::string, int> dealt;
  int jobs = 0;
  for (int left = std::stoi(Environment("SOAK_FAULTS").value_or("1000")); left > 0; ++jobs) {
    request = {"edge-betweenness", "--graph", "g", "--request-id", std::to_string(jobs)};
    job = cluster.Detach(request);
    for (int i = 0; i < 4 && left > 0; ++i) {
      const std::string kind = Disturb();
      if (kind.empty()) break;
      ++dealt[kind];
      --left;
      ASSERT_TRUE(cluster.IsReadyWith(bed.size()));
    }
    ASSERT_TRUE(Eventually([&] { return IsDone(); }))
        << cluster.Job(job) << cluster.coordinator().ErrorsSoFar();
    ASSERT_TRUE(cluster.Run({"result", job}).out == right) << "job " << job << " has wrong bytes";
    ASSERT_TRUE(cluster.IsReadyWith(bed.size()));
    ASSERT_FALSE(HasFailure());
  }
  fmt::print("{} jobs came through:\n", jobs);
  for (const auto& [kind, count] : dealt) fmt::print("  {} {}\n", count, kind);
}

}  // namespace
}  // namespace edgewise::test
