// The figures of docs/performance.md on clusters. Run it as root, since it shapes links.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <future>
#include <nlohmann/json.hpp>
#include <ranges>

#include "common/timing.h"
#include "tests/cluster/harness/testbed.h"
#include "tests/coordinator/fixtures.h"
#include "tests/coordinator/model/simulation.h"
#include "tests/support/graphs.h"

namespace edgewise::test {
namespace {

using nlohmann::json;

json TimeLinks(int hosts, int links, const std::string& size) {
  Testbed bed({hosts, 1, links, "200mbit", {}, {"--interface", links == 1 ? "eth0" : "eth0,eth1"}},
              {"--min-workers", std::to_string(hosts)});
  EXPECT_TRUE(bed.StartAll());
  return json::parse(bed.cluster().Run({"bench-comms", "--json", "--size", size}).out);
}

TEST(Links, Two) {
  ASSERT_EQ(Network::WhyNot(), "");
  for (const int links : {1, 2}) {
    const double rate = TimeLinks(2, links, "32M")[0]["megabits_per_second"];
    fmt::print("A send over {} x 200 Mbit/s: {:.0f} Mbit/s, {:.1f}%\n", links, rate,
               rate / (2 * links));
  }
}

TEST(Links, Broadcast) {
  ASSERT_EQ(Network::WhyNot(), "");
  const json figures = TimeLinks(6, 1, "16M");
  const double send = figures[0]["seconds"];
  const double broadcast = figures[5]["seconds"];
  fmt::print("A broadcast of 16 MiB to 5 workers: {:.3f} s, {:.2f} times a send\n", broadcast,
             broadcast / send);
}

std::string Footprint(const Process& process) {
  const std::filesystem::path folder = fmt::format("/proc/{}", process.pid());
  const std::string status = ReadFile(folder / "status");
  const auto number = [&](const std::string& key) {
    return std::stod(status.substr(status.find(key) + key.size()));
  };
  return fmt::format("{:.1f} MiB, {} descriptors, {} threads", number("VmRSS:") / 1024,
                     std::distance(std::filesystem::directory_iterator(folder / "fd"), {}),
                     number("Threads:"));
}

TEST(Users, Many) {
  const Scratch state;
  ProcessCluster cluster(
      {"--state-dir", state.Path(""), "--keep-jobs", "200", "--worker-timeout", "5"});
  cluster.AddWorker("a");
  cluster.AddWorker("b");
  const std::string file = state.Write("grid.txt", AsText(Grid(8)));
  const Graph graph = ReadGraph({file}).graph;
  const auto use = [&] {
    const Client client = cluster.client();
    for (int job = 0; job < 20; ++job) {
      const std::string name = client.UploadGraph(graph).name;
      const std::string id = client.SubmitJob(AlgorithmJob("betweenness", name));
      client.DropGraph(name);
      EXPECT_EQ(client.GetResult(id).rows(), 64);
    }
  };
  for (int round = 1; round <= 4; ++round) {
    const Instant start = Clock::now();
    std::vector<std::future<void>> users(50);
    for (auto& user : users) user = std::async(std::launch::async, use);
    for (auto& user : users) user.get();
    const double seconds = ToSeconds(Clock::now() - start);
    EXPECT_TRUE(Eventually([&] { return cluster.client().ListJobs().size() == 200; }));
    fmt::print("After {},000 jobs ({:.0f} a second): coordinator {}; root {}\n", round,
               1000 / seconds, Footprint(cluster.coordinator()), Footprint(cluster.worker("a")));
  }
}

// They all wait for a worker, which then comes.
TEST(Users, Crowd) {
  for (const int count : {3'000, 30'000}) {
    const Scratch state;
    ProcessCluster cluster({"--state-dir", state.Path("state"), "--keep-jobs", "100000"});
    const Client client = cluster.client();
    const Graph graph = ReadGraph({state.Write("grid.txt", AsText(Grid(6)))}).graph;
    std::vector<std::string> jobs(count);
    const Instant start = Clock::now();
    for (std::string& job : jobs)
      job = client.SubmitJob(AlgorithmJob("edge-betweenness", client.UploadGraph(graph).name));

    const Instant submitted = Clock::now();
    Duration slowest{};
    std::jthread asking = RunPeriodically(std::chrono::milliseconds(100), [&] {
      const Instant asked = Clock::now();
      client.GetClusterStatus();
      slowest = std::max(slowest, Clock::now() - asked);
    });
    cluster.AddWorker("w", "here", {"--threads", "2"});
    for (const std::string& job : std::views::reverse(jobs))
      EXPECT_EQ(client.WaitForJob(job).state, JobState::kDone);
    asking = {};
    fmt::print(
        "{} jobs on as many graphs: submitted in {:.1f} s, done in {:.1f} s; the slowest status "
        "took {:.0f} ms; coordinator {}\n",
        count, ToSeconds(submitted - start), ToSeconds(Clock::now() - submitted),
        1000 * ToSeconds(slowest), Footprint(cluster.coordinator()));
  }
}

// From the cancel until a small job has come through the one thread that the large one had.
TEST(Users, Cancel) {
  ProcessCluster cluster;
  cluster.AddWorker("w");
  ASSERT_EQ(cluster.Run({"load", "-", "--name", "large"}, AsText(Grid(1500))).status, 0);
  ASSERT_EQ(cluster.Run({"load", "-", "--name", "small"}, "a b\n").status, 0);
  const Client client = cluster.client();
  for (const char* phase : {"prepare begins", "compute begins"}) {
    const std::string job = client.SubmitJob(AlgorithmJob("edge-betweenness", "large"));
    ASSERT_TRUE(Eventually([&] {
      const std::string log = cluster.worker("w").ErrorsSoFar();
      return log.find(phase, log.find(job)) != std::string::npos;
    }));
    const Instant start = Clock::now();
    client.CancelJob(job);
    client.GetResult(client.SubmitJob(AlgorithmJob("betweenness", "small")));
    fmt::print("A cancel on 4.5 million edges as {}: {:.2f} s\n", phase,
               ToSeconds(Clock::now() - start));
  }
}

TEST(Scheduler, AThousandWorkers) {
  constexpr int kJobs = 10;
  constexpr std::uint32_t kTasks = 16'384;
  Simulation simulation(0, 1000, std::chrono::seconds(30));
  for (int worker = 0; worker < 1000; ++worker) simulation.Join();
  simulation.Settle();
  const Duration forming = simulation.time_in_control();
  for (int job = 0; job < kJobs; ++job) simulation.Submit({StepOf(kTasks, job)});
  simulation.Settle();
  for (const auto& [id, job] : simulation.jobs()) EXPECT_EQ(job.end->status.state, JobState::kDone);
  fmt::print("1,000 workers: {:.2f} s to form, then {:.0f} compute tasks a second\n",
             ToSeconds(forming),
             kJobs * kTasks / ToSeconds(simulation.time_in_control() - forming));
}

}  // namespace
}  // namespace edgewise::test
