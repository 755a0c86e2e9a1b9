// Random faults in running jobs, for longer than CI has. scripts/soak runs it.
#include <gtest/gtest.h>

#include <iostream>
#include <map>
#include <nlohmann/json.hpp>
#include <random>

#include "common/machine.h"
#include "tests/cluster/harness/testbed.h"
#include "tests/support/graphs.h"

namespace edgewise::test {
namespace {

class Soak : public testing::Test {
 protected:
  // Returns whether the job was still unfinished when the fault came.
  bool Disturb(const std::string& job, Fault fault, int victim) {
    const double progress =
        random() % 4 == 0 ? 0 : std::uniform_real_distribution(0.0, 0.6)(random);
    EXPECT_TRUE(Eventually([&] { return cluster.Job(job)["progress"] >= progress; }));
    const int epoch = cluster.Status()["epoch"];
    const bool was_unfinished = cluster.Job(job)["state"] != "done";
    bed.Deal(fault, victim);
    // Mostly until it has been noticed. The victim then comes back while the job goes on.
    if (random() % 5 != 0) {
      EXPECT_TRUE(Eventually([&] { return cluster.Status()["epoch"] > epoch; }));
    }
    bed.Undo(fault, victim);
    return was_unfinished;
  }

  void TearDown() override {
    for (int worker = 0; HasFailure() && worker < bed.size(); ++worker) {
      const std::string log = bed.worker(worker).ErrorsSoFar();
      std::cout << "Worker " << worker << ":\n"
                << log.substr(log.size() - std::min<std::size_t>(log.size(), 3000));
    }
  }

  std::mt19937 random{std::stoul(Environment("SOAK_SEED").value_or("1"))};
  Scratch state;
  Testbed bed{
      {}, {"--worker-timeout", "1", "--checkpoint-interval", "0.1", "--state-dir", state.Path("")}};
  ProcessCluster& cluster = bed.cluster();
};

TEST_F(Soak, HasNoHangAndNoWrongByte) {
  const std::string graph = AsText(Grid(80));
  const std::string right = Edgewise({"run", "edge-betweenness", "-"}, {graph}).out;
  ASSERT_EQ(cluster.Run({"load", "-", "--name", "g"}, graph).status, 0);
  ASSERT_TRUE(bed.StartAll());

  std::map<int, int> dealt;
  int jobs = 0;
  for (int left = std::stoi(Environment("SOAK_FAULTS").value_or("200")); left > 0; ++jobs) {
    const std::string job = cluster.Detach({"edge-betweenness", "--graph", "g"});
    // A third could rightly have the job taken for the killer.
    for (int i = 0; i < 2 && left > 0; ++i) {
      auto fault = static_cast<Fault>(random() % 5);
      if (fault == Fault::kCut && !Network::WhyNot().empty()) fault = Fault::kFreeze;
      if (!Disturb(job, fault, static_cast<int>(random() % bed.size()))) break;
      ++dealt[static_cast<int>(fault)];
      --left;
      ASSERT_TRUE(cluster.IsReadyWith(bed.size()));
    }
    ASSERT_TRUE(Eventually([&] { return cluster.Job(job)["state"] == "done"; }))
        << cluster.Job(job) << cluster.coordinator().ErrorsSoFar();
    ASSERT_TRUE(cluster.Run({"result", job}).out == right) << "job " << job << " has wrong bytes";
    ASSERT_TRUE(cluster.IsReadyWith(bed.size()));
    ASSERT_FALSE(HasFailure());
  }
  std::cout << jobs << " jobs came through " << dealt[0] << " kills, " << dealt[1] << " freezes, "
            << dealt[2] << " cuts, " << dealt[3] << " terminations and " << dealt[4]
            << " kills of the coordinator.\n";
}

}  // namespace
}  // namespace edgewise::test
