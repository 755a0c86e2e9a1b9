// Who gets in.
#include <gmock/gmock.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <regex>

#include "common/file_descriptor.h"
#include "common/machine.h"
#include "tests/cluster/harness/process_cluster.h"
#include "tests/support/graphs.h"

namespace edgewise::test {
namespace {

using testing::HasSubstr;

class Access : public testing::Test {
 protected:
  void SetUp() override {
    Certify("ca", {});
    Certify("other-ca", {});
    for (const char* name : {"server", "user"}) Certify(name, SignedBy("ca"));
    Certify("stranger", SignedBy("other-ca"));
  }

  Words Own(const std::string& name) const {
    return {"--tls-cert", keys.Path(name + ".crt"), "--tls-key", keys.Path(name + ".key")};
  }
  Words Trust(const std::string& name) const { return {"--tls-ca", keys.Path(name + ".crt")}; }

  // Of a client and of a worker.
  static void ExpectRefusal(const ProcessCluster& cluster, const Words& flags, int status,
                            const std::string& reason) {
    for (const Words& command : {Words{"graphs"}, Words{"worker", "--connect-timeout", "0.1"}}) {
      const Outcome outcome = cluster.Run(command + flags);
      EXPECT_EQ(outcome.status, status) << outcome.err;
      EXPECT_THAT(outcome.err, HasSubstr(reason));
    }
  }
  static void ExpectToRunAJob(ProcessCluster& cluster, const Words& flags) {
    cluster.AddWorker("w", "here", flags);
    EXPECT_EQ(cluster.Run(Words{"run", "betweenness", "-"} + flags, "a b\nb c\n").out,
              "vertex,betweenness\na,0\nb,1\nc,0\n");
  }

  Scratch keys;
  const Words token = {"--token-file", keys.Write("token", "open-sesame\r\n")};
  const Words wrong_token = {"--token-file", keys.Write("wrong", "open-sesam")};

 private:
  Words SignedBy(const std::string& name) const {
    return {"-CA",     keys.Path(name + ".crt"),     "-CAkey", keys.Path(name + ".key"),
            "-addext", "subjectAltName=IP:127.0.0.1"};
  }
  void Certify(const std::string& name, const Words& signer) const {
    const Outcome made =
        RunTool(Words{"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                      "ec_paramgen_curve:P-256", "-noenc", "-subj", "/CN=" + name, "-keyout",
                      keys.Path(name + ".key"), "-out", keys.Path(name + ".crt")} +
                signer);
    ASSERT_EQ(made.status, 0) << made.err;
  }
};

TEST_F(Access, ByTokenOverTls) {
  ProcessCluster cluster(Own("server") + token);
  ExpectRefusal(cluster, Trust("ca"), 2, "wants a token");
  ExpectRefusal(cluster, Trust("ca") + wrong_token, 2, "refuses this token");
  ExpectRefusal(cluster, token, 1, "without TLS");
  ExpectRefusal(cluster, Trust("other-ca") + token, 1, "do the certificates fit");
  ExpectToRunAJob(cluster, Trust("ca") + token);
  EXPECT_FALSE(
      Contains(cluster.coordinator().ErrorsSoFar() + cluster.worker("w").ErrorsSoFar(), "sesame"));
}

TEST_F(Access, ByClientCertificate) {
  ProcessCluster cluster(Own("server") + Words{"--tls-client-ca", keys.Path("ca.crt")});
  ExpectRefusal(cluster, Trust("ca"), 1, "do the certificates fit");
  ExpectRefusal(cluster, Trust("ca") + Own("stranger"), 1, "do the certificates fit");
  ExpectToRunAJob(cluster, Trust("ca") + Own("user"));
}

TEST_F(Access, ByTokenAloneOnLoopback) {
  ProcessCluster cluster(token);
  ExpectRefusal(cluster, {}, 2, "wants a token");
  ExpectToRunAJob(cluster, token);
}

TEST_F(Access, IsForItsOwnUserAloneByDefault) {
  ProcessCluster cluster;
  ExpectToRunAJob(cluster, {});
  const std::string path = FilesUnder(UserStateFolder() / "tokens").at(0);
  const std::string made = ReadFile(path).substr(0, 32);
  using std::filesystem::perms;
  EXPECT_EQ(std::filesystem::status(path).permissions(), perms::owner_read | perms::owner_write);
  EXPECT_THAT(cluster.Status()["dashboard"].get<std::string>(),
              testing::EndsWith("#token=" + made));
  EXPECT_FALSE(Contains(cluster.coordinator().ErrorsSoFar(), made));

  // Another user has another state folder, and cannot enter this one.
  const Launch other{.environment = {"XDG_STATE_HOME=" + keys.Path("other")}};
  for (const char* const command : {"graphs", "worker"}) {
    const Outcome refused = Edgewise({command, "--coordinator", cluster.address()}, other);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr("wants a token"));
  }
  const ProcessCluster open({"--insecure"});
  EXPECT_EQ(Edgewise({"graphs", "--coordinator", open.address()}, other).status, 0);

  cluster.RestartCoordinator();
  ExpectRefusal(cluster, {"--token-file", keys.Write("old", made)}, 2, "refuses this token");
  EXPECT_TRUE(cluster.IsReadyWith(1));
}

TEST_F(Access, IsClosedWithTlsAloneToo) {
  ProcessCluster cluster(Own("server"));
  ExpectRefusal(cluster, Trust("ca") + wrong_token, 2, "refuses this token");
  for (const char* const name : {"a", "b"}) cluster.AddWorker(name, "here", Trust("ca"));
  ExpectToRunAJob(cluster, Trust("ca"));
}

TEST_F(Access, IsNeverLeftOpenOrHalfSetUp) {
  const Words far = {"coordinator", "--listen", "192.0.2.1:0"};  // No machine has it.
  const std::vector<std::pair<Words, std::string>> mistakes = {
      {far, "whoever can reach"},
      {far + Own("server"), "whoever can reach"},
      {far + token, "would travel unencrypted"},
      {far + Words{"--tls-client-ca", keys.Path("ca.crt")}, "needs --tls-cert"},
      {far + Words{"--tls-cert", keys.Path("server.crt")}, "go together"},
      {far + Words{"--tls-cert", keys.Path("server.crt"), "--tls-key", keys.Path("user.key")},
       "is not the key of"},
      {far + Words{"--tls-cert", keys.Path("server.key"), "--tls-key", keys.Path("server.key")},
       "holds no certificate"},
      {far + Own("server") + Words{"--token-file", keys.Write("empty", "\n")}, "must hold a token"},
      {Words{"status", "--coordinator", "192.0.2.1:1"} + token,
       "would go to 192.0.2.1:1 unencrypted"},
  };
  // In a namespace where there is one, so that nothing could leave even if a check failed.
  const auto network =
      Network::WhyNot().empty() ? std::optional(Network({"host"}, 1)) : std::nullopt;
  for (const auto& [words, reason] : mistakes) {
    if (!network && words[0] == "status") continue;
    const Outcome outcome = Edgewise(words, {.network = network ? network->PathOf("host") : ""});
    EXPECT_EQ(outcome.status, 2) << reason;
    EXPECT_THAT(outcome.err, HasSubstr(reason));
  }
}

TEST(WorkerAccess, EndsForStrangersOnceTheRanksArePublished) {
  ProcessCluster cluster({"--min-workers", "2"});
  for (const char* const name : {"a", "b"}) cluster.AddWorker(name);
  ASSERT_TRUE(cluster.IsReadyWith(2));

  const std::string listening =
      RunTool({"ss", "--no-header", "--listening", "--tcp", "--numeric", "--processes"}).out;
  std::smatch port;
  ASSERT_TRUE(std::regex_search(
      listening, port,
      std::regex(fmt::format(R"(127\.0\.0\.1[^:]*:(\d+) .*pid={},)", cluster.worker("a").pid()))))
      << listening;
  const FileDescriptor stranger(socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0));
  const sockaddr_in address{
      AF_INET, htons(static_cast<std::uint16_t>(std::stoi(port[1]))), {htonl(INADDR_LOOPBACK)}};
  EXPECT_NE(connect(stranger.get(), reinterpret_cast<const sockaddr*>(&address), sizeof(address)),
            0);

  EXPECT_EQ(cluster.Run({"run", "betweenness", "-"}, "a b\nb c\n").status, 0);
  sockaddr peer{};
  socklen_t size = sizeof(peer);
  EXPECT_NE(getpeername(stranger.get(), &peer, &size), 0) << "it has connected";
}

TEST(LocalAccess, HasNoPortForOtherUsersToReach) {
  if (!Network::WhyNot().empty()) GTEST_SKIP() << Network::WhyNot();
  const Network network({"host"}, 1);
  const Process run({"run", "betweenness", "-", "--workers", "2", "--log-level", "info"},
                    {.input = AsText(Grid(400)), .network = network.PathOf("host")});
  ASSERT_TRUE(Eventually([&] { return Contains(run.ErrorsSoFar(), " started"); }));
  EXPECT_EQ(
      RunTool({"ss", "--no-header", "--all", "--tcp", "--udp"}, {.network = network.PathOf("host")})
          .out,
      "");
}

}  // namespace
}  // namespace edgewise::test
