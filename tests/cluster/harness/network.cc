#include "tests/cluster/harness/network.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sched.h>

#include <future>

#include "tests/support/process.h"

namespace edgewise::test {
namespace {

FileDescriptor NewNamespace() {
  const auto leave = [] {
    if (unshare(CLONE_NEWNET) != 0) return FileDescriptor();
    return FileDescriptor(open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC));
  };
  return std::async(std::launch::async, leave).get();
}

}  // namespace

std::string Network::WhyNot() { return NewNamespace() ? "" : "network namespaces take root"; }

Network::Network(const std::vector<std::string>& hosts, int links, const std::string& rate) {
  hosts_[kHub] = {NewNamespace()};
  std::string in_hub = "link set lo up\n";
  for (int link = 0; link < links; ++link)
    in_hub += fmt::format(
        "link add switch{0} up type bridge\naddress add 10.77.{0}.254/24 dev switch{0}\n", link);
  for (int number = 0; const std::string& host : hosts) {
    hosts_[host] = {NewNamespace(), ++number};
    for (int link = 0; link < links; ++link) {
      in_hub += fmt::format(
          "link add port{0}.{1} up master switch{1} type veth peer name eth{1} netns {2}\n", number,
          link, PathOf(host));
    }
  }
  Run(kHub, "ip", in_hub);

  for (const std::string& host : hosts) {
    std::string addresses = "link set lo up\n";
    std::string shapes;
    for (int link = 0; link < links; ++link) {
      addresses += fmt::format(
          "link set eth{0} addrgenmode none\naddress add 10.77.{0}.{1}/24 dev eth{0}\nlink set "
          "eth{0} up\n",
          link, hosts_[host].number);
      shapes +=
          fmt::format("qdisc add dev eth{} root tbf rate {} burst 64kb latency 50ms\n", link, rate);
    }
    Run(host, "ip", addresses);
    if (!rate.empty()) Run(host, "tc", shapes);
  }
  // The kernel takes up to a second to notice a carrier, unless it is asked about that very link.
  for (const std::string& host : hosts) {
    for (int link = 0; link < links; ++link) {
      AwaitCarrier(host, fmt::format("eth{}", link));
      AwaitCarrier(kHub, fmt::format("port{}.{}", hosts_[host].number, link));
    }
  }
  AwaitCarrier(kHub, "switch0");
}

std::string Network::PathOf(const std::string& host) const {
  return fmt::format("/proc/{}/fd/{}", getpid(), hosts_.at(host).space.get());
}

void Network::Switch(const std::string& host, int link, bool is_on) const {
  Run(kHub, "ip",
      fmt::format("link set port{}.{} {}\n", hosts_.at(host).number, link,
                  is_on ? fmt::format("master switch{}", link) : "nomaster"));
}

void Network::AwaitCarrier(const std::string& host, const std::string& interface) const {
  EXPECT_TRUE(Eventually(
      [&] { return Contains(Run(host, "ip", "link show " + interface + '\n'), "state UP"); }));
}

std::string Network::Run(const std::string& host, const std::string& program,
                         const std::string& commands) const {
  const Outcome outcome =
      RunTool({program, "-batch", "-"}, {.input = commands, .network = PathOf(host)});
  EXPECT_EQ(outcome.status, 0) << commands << outcome.err;
  return outcome.out;
}

}  // namespace edgewise::test
