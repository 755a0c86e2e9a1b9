#include "tests/cluster/harness/process_cluster.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace edgewise::test {
namespace {

using nlohmann::json;

std::string FirstLine(const std::string& text) { return text.substr(0, text.find('\n')); }

json Parse(const Outcome& outcome) {
  if (outcome.status != 0) throw std::runtime_error(outcome.err);
  return json::parse(outcome.out);
}

}  // namespace

Words Tripwire(const std::string& text, int nth, int signal) {
  return {"LD_PRELOAD=" + ProgramPath("libtripwire.so"), "TRIPWIRE=" + text,
          fmt::format("TRIPWIRE_NTH={}", nth), fmt::format("TRIPWIRE_SIGNAL={}", signal)};
}

std::size_t TimesLogged(const Process& process, const std::string& text) {
  const std::string log = process.ErrorsSoFar();
  std::size_t count = 0;
  for (auto at = log.find(text); at != std::string::npos; at = log.find(text, at + 1)) ++count;
  return count;
}

ProcessCluster::ProcessCluster(const Words& flags, Launch launch, const Network* network)
    : flags_(Words{"coordinator", "--listen"}), launch_(std::move(launch)), network_(network) {
  flags_.push_back(fmt::format("{}:0", network != nullptr ? Network::kHubAddress : "127.0.0.1"));
  if (network != nullptr) {
    flags_.emplace_back("--insecure");
    launch_.network = network->PathOf(Network::kHub);
  }
  flags_ = flags_ + Words{"--address-file", scratch_.Path("address")} + flags;
  RestartCoordinator();
}

void ProcessCluster::RestartCoordinator() {
  coordinator_.reset();
  std::filesystem::remove(scratch_.Path("address"));
  coordinator_.emplace(flags_, launch_);
  EXPECT_TRUE(Eventually([&] { return std::filesystem::exists(scratch_.Path("address")); }))
      << coordinator_->ErrorsSoFar();
  address_ = FirstLine(ReadFile(scratch_.Path("address")));
}

void ProcessCluster::StopCoordinatorBehind(const std::string& held_worker) {
  EXPECT_TRUE(worker(held_worker).Stops());
  coordinator_->Signal(SIGTERM);
  EXPECT_TRUE(Logs("is ending"));
  worker(held_worker).Signal(SIGCONT);
  EXPECT_EQ(coordinator_->Wait().status, 0);
}

void ProcessCluster::StartWorker(const std::string& name, const std::string& host,
                                 const Words& flags, const Words& environment) {
  Launch launch = With();
  launch.environment = environment + launch.environment;
  if (network_ != nullptr) launch.network = network_->PathOf(host);
  const bool has_threads = std::ranges::count(flags, "--threads") > 0;
  workers_.erase(name);
  workers_.try_emplace(name,
                       Words{"worker", "--name", name, "--host", host, "--log-level", "debug"} +
                           flags + (has_threads ? Words() : Words{"--threads", "1"}),
                       launch);
}

void ProcessCluster::AddWorker(const std::string& name, const std::string& host, const Words& flags,
                               const Words& environment) {
  StartWorker(name, host, flags, environment);
  EXPECT_TRUE(Eventually([&] { return Contains(worker(name).ErrorsSoFar(), "joined as"); }))
      << worker(name).ErrorsSoFar();
}

json ProcessCluster::Status() const { return Parse(Run({"status", "--json"})); }

json ProcessCluster::Job(const std::string& id) const { return Parse(Run({"jobs", id, "--json"})); }

testing::AssertionResult ProcessCluster::IsReadyWith(std::size_t workers) const {
  return Eventually([&] {
           const json status = Status();
           return status["state"] == "ready" && status["workers"].size() == workers &&
                  !status["workers"].back()["rank"].is_null();
         })
         << '\n'
         << coordinator_->ErrorsSoFar();
}

testing::AssertionResult ProcessCluster::IsComputing(const std::string& job) const {
  return Eventually([&] { return Job(job)["progress"] > 0; });
}

testing::AssertionResult ProcessCluster::Logs(const std::string& text) const {
  return Eventually([&] { return Contains(coordinator_->ErrorsSoFar(), text); })
         << '\n'
         << coordinator_->ErrorsSoFar();
}

Launch ProcessCluster::With(const std::string& input) const {
  Launch launch = launch_;
  launch.input = input;
  launch.environment.push_back("EDGEWISE_ADDRESS_FILE=" + scratch_.Path("address"));
  return launch;
}

std::string ProcessCluster::Detach(const Words& words, const std::string& input) const {
  const Outcome outcome = Run(Words{"run", "--detach"} + words, input);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.out, FirstLine(outcome.out) + '\n');
  return FirstLine(outcome.out);
}

}  // namespace edgewise::test
