// A coordinator and workers as real processes: on loopback, or on the hosts of a network.
#pragma once

#include <csignal>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

#include "edgewise/client.h"
#include "tests/cluster/harness/network.h"
#include "tests/support/process.h"

namespace edgewise::test {

// For the environment of a worker. It stops itself, or takes another signal, as it logs this text
// for the `nth` time. So a fault can be dealt at an exact point, with no hook in the product.
Words Tripwire(const std::string& text, int nth = 1, int signal = SIGSTOP);

std::size_t TimesLogged(const Process& process, const std::string& text);

class ProcessCluster {
 public:
  // Is serving when it returns. On a network, the coordinator and its clients are in the hub.
  explicit ProcessCluster(const Words& flags = {}, Launch launch = {},
                          const Network* network = nullptr);

  const std::string& address() const { return address_; }
  // Only on loopback.
  Client client() const { return Client("", {.address_file = scratch_.Path("address")}); }
  Process& coordinator() { return *coordinator_; }
  Process& worker(const std::string& name) { return workers_.at(name); }

  // As at first, but perhaps at another port. Kills the last one, if it still runs.
  void RestartCoordinator();
  // Ends the coordinator in good order, while a tripwire holds its only worker. That goes on only
  // once it can get no more tasks, so a job cannot end first, however short it is.
  void StopCoordinatorBehind(const std::string& held_worker);

  // In place of any of that name. It logs each task.
  void StartWorker(const std::string& name, const std::string& host = "here",
                   const Words& flags = {}, const Words& environment = {});
  // The same, but returns once the coordinator knows of it.
  void AddWorker(const std::string& name, const std::string& host = "here", const Words& flags = {},
                 const Words& environment = {});

  // What `status` and `jobs ID` say.
  nlohmann::json Status() const;
  nlohmann::json Job(const std::string& id) const;

  testing::AssertionResult IsReadyWith(std::size_t workers) const;
  // Whether the job gets as far as having finished a task.
  testing::AssertionResult IsComputing(const std::string& job) const;
  // Whether the coordinator comes to log this.
  testing::AssertionResult Logs(const std::string& text) const;

  // For a command that finds this cluster through the environment.
  Launch With(const std::string& input = "") const;
  Outcome Run(const Words& words, const std::string& input = "") const {
    return Edgewise(words, With(input));
  }
  // Runs `edgewise run ... --detach`, and returns the job's id.
  std::string Detach(const Words& words, const std::string& input = "") const;

 private:
  Words flags_;
  Launch launch_;
  const Network* network_;
  Scratch scratch_;
  std::optional<Process> coordinator_;
  std::string address_;
  std::map<std::string, Process> workers_;
};

}  // namespace edgewise::test
