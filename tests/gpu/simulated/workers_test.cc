// CUDA workers on machines, and with faults, that only the doubles can provide.
#include <gmock/gmock.h>

#include <csignal>

#include "tests/cluster/harness/process_cluster.h"
#include "tests/gpu/find_rig.h"
#include "tests/support/graphs.h"

namespace edgewise::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kSquare = "a b\nb c\nc d\nd a\n";
constexpr const char* kScores = "source,target,edge_betweenness\na,b,2\nb,c,2\nc,d,2\nd,a,2\n";

class Workers : public OnRanks {
 protected:
  static Launch With(const Words& environment) {
    Launch launch = TheRig().launch;
    launch.input = kSquare;
    launch.environment = environment + launch.environment;
    return launch;
  }
  static Outcome Run(const Words& flags, const Words& environment = {}) {
    return Edgewise(Words{"run", "edge-betweenness", "-"} + flags, With(environment));
  }
};

TEST_F(Workers, ThatCannotHaveTheirDeviceSayWhyAndAutoSaysWhyItTookTheCpu) {
  const std::vector<std::pair<std::string, std::string>> lacks = {
      {"SIMULATED_DRIVER=0", "no NVIDIA driver is installed"},
      {"SIMULATED_DRIVER=11040", "the NVIDIA driver supports only CUDA 11.4"},
      {"SIMULATED_DEVICES=none", "the NVIDIA driver finds no device"},
      {"SIMULATED_DEVICES=52", "cuda:0 (test double) is of the architecture sm_52"},
      {"CUDA_VISIBLE_DEVICES=7,0", "CUDA_VISIBLE_DEVICES='7,0' leaves no device"},
      {"SIMULATED_NCCL=21605", "NCCL 2.16.5 is too old"},
      {"EDGEWISE_NCCL_LIBRARY=/no/such", "NCCL cannot be loaded"},
      {"EDGEWISE_NCCL_LIBRARY=libm.so.6", "libm.so.6 is too old, or is not NCCL"},
  };
  for (const auto& [variable, cause] : lacks) {
    const Outcome worker = Edgewise({"worker", "--device", "cuda"}, With({variable}));
    EXPECT_EQ(worker.status, 2) << variable;
    EXPECT_THAT(worker.err, HasSubstr("--device cuda cannot be had: " + cause));
    const Outcome run = Run({"--workers", "2"}, {variable});
    EXPECT_EQ(run.out, kScores);
    EXPECT_THAT(run.err, HasSubstr("running on cpu: " + cause));
    EXPECT_THAT(Edgewise({"doctor"}, With({variable})).out, HasSubstr(cause));
  }
}

TEST_F(Workers, OfALocalRunTakeTheCpuUnlessAskedAndItSaysHowToAsk) {
  const std::string why =
      "cpu: CUDA has 4 usable devices, but no work has been measured to be faster "
      "there; --device cuda asks for them";
  for (const char* workers : {"1", "2"}) {
    // A device that was taken would fail its self-test.
    const Outcome run = Run({"--workers", workers}, {"SIMULATED_FAULT=kernels"});
    EXPECT_EQ(run.out, kScores);
    EXPECT_THAT(run.err, HasSubstr("running on " + why));
  }
  EXPECT_THAT(Edgewise({"doctor"}, With({})).out,
              AllOf(HasSubstr("a worker takes cuda:0"), HasSubstr("a local run takes " + why)));
}

TEST_F(Workers, OfALocalRunThatFailTheirSelfTestAreAnErrorAndNotAFallback) {
  for (const char* device : {"cuda:0", "cuda"}) {
    const Outcome run = Run({"--device", device}, {"SIMULATED_FAULT=kernels"});
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.err, HasSubstr("failed its self-test"));
  }
}

TEST_F(Workers, ThatFailTheirSelfTestNeverJoin) {
  ProcessCluster cluster({}, With({"SIMULATED_FAULT=kernels"}));
  const Outcome worker = cluster.Run({"worker"});
  EXPECT_EQ(worker.status, 1);
  EXPECT_THAT(worker.err, HasSubstr("cuda:0 (test double at 0000:18:00.0) failed its self-test"));
  EXPECT_EQ(cluster.client().GetClusterStatus().epoch, 0);
}

TEST_F(Workers, OfALocalRunAreOneForEachUsableDeviceAndNeverCalledGpus) {
  const Outcome run =
      Run({"--device", "cuda", "--log-level", "debug"}, {"SIMULATED_DEVICES=80,52,90"});
  EXPECT_EQ(run.out, kScores);
  EXPECT_THAT(run.err, AllOf(HasSubstr("running on cuda:0 (test double at 0000:18:00.0), cuda:2 ("),
                             HasSubstr("on 2 workers"), Not(HasSubstr("GPU")),
                             Not(HasSubstr("test double:"))));
}

TEST_F(Workers, NeedNoNcclWhenTheyAreAlone) {
  const Outcome run = Run({"--device", "cuda"}, {"EDGEWISE_NCCL_LIBRARY=/no/such"});
  EXPECT_EQ(run.out, kScores);
  EXPECT_THAT(run.err, AllOf(HasSubstr("using one device of 4"), HasSubstr("running on cuda:0")));
}

TEST_F(Workers, AreRankedByPciAddressWhateverTheyCallTheirDevices) {
  ProcessCluster cluster({"--min-workers", "3"}, With({}));
  cluster.AddWorker("a", "here", {}, {"CUDA_VISIBLE_DEVICES=3,1"});
  cluster.AddWorker("b", "here", {"--device", "cuda:0"}, {"CUDA_VISIBLE_DEVICES=GPU-5170-1"});
  cluster.AddWorker("c", "here", {"--device", "cuda:1"}, {"CUDA_VISIBLE_DEVICES=2,0"});
  ASSERT_TRUE(cluster.IsReadyWith(3));
  Words ranked;
  for (const WorkerInfo& worker : cluster.client().GetClusterStatus().workers)
    ranked.push_back(worker.name + ' ' + worker.device + ' ' + worker.pci_address);
  EXPECT_THAT(ranked, ElementsAre("c cuda:1 0000:18:00.0", "b cuda:0 0000:3b:00.0",
                                  "a cuda:0 0000:81:00.0"));
  EXPECT_EQ(cluster.Run({"run", "edge-betweenness", "-"}, kSquare).out, kScores);
  EXPECT_THAT(cluster.Run({"worker", "--device", "cpu"}).err, HasSubstr("kinds cannot mix"));
}

TEST_F(Workers, GiveEachGroupItsOwnCommunicatorOptionsAndTransfers) {
  const Scratch scratch;
  const std::string config = scratch.Write("c.toml",
                                           "[comms.replicate]\nmax_ctas = 8\nnet_name = 'ib'\n"
                                           "[comms.reduce]\ncga_cluster_size = 0\nmin_ctas = 2\n");
  ProcessCluster cluster({"--min-workers", "2", "--config", config}, With({"SIMULATED_TRACE=1"}));
  cluster.AddWorker("second", "here", {"--device", "cuda:1"});
  cluster.AddWorker("root", "here", {"--device", "cuda:0"});
  EXPECT_EQ(cluster.Run({"run", "edge-betweenness", "-"}, kSquare).out, kScores);

  const auto trace = [&](const std::string& worker) {
    Words calls;
    for (const Words& line : ParseCsv(cluster.worker(worker).ErrorsSoFar())) {
      if (line[0].starts_with("nccl: ")) calls.push_back(line[0].substr(6));
    }
    return calls;
  };
  EXPECT_THAT(
      trace("root"),
      ElementsAre("new id", "new id", "new id", "replicate 0 init cga=4 ctas=1..8 net=IB if=lo",
                  "reduce 0 init cga=0 ctas=2..32 net=- if=lo",
                  "exchange 0 init cga=- ctas=-..- net=- if=lo", "exchange 0 receive 1",
                  "replicate 0 broadcast 0", "reduce 0 reduce 0"));
  EXPECT_THAT(trace("second"),
              ElementsAre(HasSubstr("replicate 1 init cga=4"), HasSubstr("reduce 1 init cga=0"),
                          HasSubstr("exchange 1 init cga=-"), "exchange 1 send 0",
                          "replicate 1 broadcast 0", "reduce 1 reduce 0"));
  EXPECT_THAT(
      Run({"--device", "cuda", "--workers", "2", "--config", config}, {"SIMULATED_TRACE=1"}).err,
      HasSubstr("replicate 1 init cga=4 ctas=1..8 net=IB if=lo"));
}

TEST_F(Workers, GetNoRanksThatNcclDoesNotConfirm) {
  ProcessCluster cluster({"--min-workers", "2"}, With({"SIMULATED_FAULT=ranks"}));
  cluster.AddWorker("a", "here", {"--device", "cuda:0"});
  const Outcome second = cluster.Run({"worker", "--device", "cuda:1"});
  EXPECT_EQ(second.status, 1);
  EXPECT_THAT(second.err, HasSubstr("the workers cannot connect"));
  EXPECT_THAT(cluster.coordinator().ErrorsSoFar(), Not(HasSubstr("the broadcast root")));
}

TEST_F(Workers, AbortOnAnAsynchronousErrorAndFinishTheJobInANewEpoch) {
  ProcessCluster cluster({"--min-workers", "2", "--worker-timeout", "5"},
                         With({"SIMULATED_FAULT=broadcast", "SIMULATED_TRACE=1"}));
  cluster.AddWorker("a", "here", {"--device", "cuda:0"});
  cluster.AddWorker("b", "here", {"--device", "cuda:1"});
  EXPECT_EQ(cluster.Run({"run", "edge-betweenness", "-"}, kSquare).out, kScores);
  EXPECT_THAT(cluster.worker("b").ErrorsSoFar(), HasSubstr("the simulated link is down"));
  EXPECT_EQ(cluster.client().GetClusterStatus().epoch, 2);
  EXPECT_THAT(cluster.worker("a").ErrorsSoFar(),
              AllOf(HasSubstr("replicate 0 abort"), HasSubstr("reduce 0 abort"),
                    HasSubstr("exchange 0 abort"), Not(HasSubstr("test double:"))));
}

TEST_F(Workers, WithAnotherVersionOfNcclAreRefused) {
  ProcessCluster cluster({}, With({"SIMULATED_NCCL=22705"}));
  cluster.AddWorker("a", "here", {"--device", "cuda:0"}, {"SIMULATED_NCCL=22803"});
  const Outcome second = cluster.Run({"worker", "--device", "cuda:1"});
  EXPECT_EQ(second.status, 2);
  EXPECT_THAT(second.err, HasSubstr("the worker has NCCL 2.27.5, but this cluster runs on NCCL "
                                    "2.28.3; install that version"));
  EXPECT_TRUE(cluster.IsReadyWith(1));
}

TEST_F(Workers, WhoseAbortHangsEndAndLeaveTheJobToTheOthers) {
  for (const std::string hang : {"abort", "stream"}) {
    ProcessCluster cluster({"--min-workers", "2"}, With({"SIMULATED_FAULT=broadcast"}));
    cluster.AddWorker("a", "here", {"--device", "cuda:0"});
    cluster.AddWorker("b", "here", {"--device", "cuda:1"},
                      {"SIMULATED_HANG=" + hang, "EDGEWISE_NCCL_ABORT_TIMEOUT=0.1"});
    EXPECT_EQ(cluster.Run({"run", "edge-betweenness", "-"}, kSquare).out, kScores);
    const Outcome stuck = cluster.worker("b").Wait();
    EXPECT_EQ(stuck.status, 1);
    EXPECT_THAT(stuck.err, HasSubstr("edgewise: NCCL has not aborted within 0.1 s"));
  }
}

TEST_F(Workers, OfALocalRunWhoseAbortsAllHangLeaveTheJobToTheCpu) {
  const Outcome run =
      Run({"--device", "cuda", "--workers", "2"},
          {"SIMULATED_FAULT=broadcast", "SIMULATED_HANG=abort", "EDGEWISE_NCCL_ABORT_TIMEOUT=0.1"});
  EXPECT_EQ(run.out, kScores);
  EXPECT_THAT(run.err, AllOf(HasSubstr("NCCL has not aborted"), HasSubstr("the CPU took over")));
}

TEST_F(Workers, WhoseDeviceFailsForGoodLeaveTheJobToTheOthers) {
  ProcessCluster cluster({}, With({}));
  const Scratch scratch;
  cluster.AddWorker("a", "here", {"--device", "cuda:0"},
                    {"SIMULATED_CRASH=" + scratch.Path("now")});
  scratch.Write("now", "");
  // Alone at first, or it might get only tasks that launch no kernel.
  const std::string job = cluster.Run({"run", "edge-betweenness", "-", "--detach"}, kSquare).out;
  const Outcome failed = cluster.worker("a").Wait();
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.err, HasSubstr("edgewise: cuda:0 has failed"));
  cluster.AddWorker("b", "here", {"--device", "cuda:1"});
  EXPECT_EQ(cluster.Run({"result", job.substr(0, job.find('\n'))}).out, kScores);
}

TEST_F(Workers, TakeTheDeviceOfTheirLocalRankAndGiveNcclTheirInterfaces) {
  ProcessCluster cluster({}, With({"SIMULATED_TRACE=1", "NCCL_SOCKET_IFNAME=other"}));
  cluster.AddWorker("a", "here", {"--interface", "lo"}, {"OMPI_COMM_WORLD_LOCAL_RANK=2"});
  ASSERT_TRUE(cluster.IsReadyWith(1));
  EXPECT_EQ(cluster.client().GetClusterStatus().workers[0].device, "cuda:2");
  EXPECT_THAT(cluster.worker("a").ErrorsSoFar(), HasSubstr(" if=lo\n"));
}

TEST_F(Workers, ForTestsOnHardwareCanBeLimitedToSomeArchitectures) {
  const Launch machine = With({"SIMULATED_DEVICES=90,52,80,90"});
  EXPECT_THAT(FindRig(machine, "").devices, ElementsAre(0, 2, 3));
  EXPECT_THAT(FindRig(machine, "52,90").devices, ElementsAre(0, 3));
  EXPECT_THAT(FindRig(With({}), "9,100").why_none, HasSubstr("ARCHITECTURES=9,100"));
  EXPECT_EQ(FindRig(With({"SIMULATED_DRIVER=0"}), "").why_none, "no NVIDIA driver is installed");
}

}  // namespace
}  // namespace edgewise::test
