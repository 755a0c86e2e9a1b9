// edgewise bench-comms
#include <algorithm>
#include <nlohmann/json.hpp>

#include "clients/cli/flags/cluster_flags.h"
#include "clients/cli/output/console.h"
#include "common/errors.h"
#include "common/text.h"

namespace edgewise::cli {
namespace {

constexpr std::uint64_t kDefaultBytes = 32 << 20;
constexpr std::uint64_t kSmallBytes = 8;
constexpr int kDefaultRounds = 3;
constexpr int kMostRounds = 1000;

struct Figure {
  std::string transfer;
  std::string to;
  TransferSpec spec;
  double seconds = 0;
  double small_seconds = 0;

  double megabits_per_second() const { return static_cast<double>(spec.bytes) * 8e-6 / seconds; }
};

double MedianSeconds(const Client& client, const TransferSpec& spec, std::size_t rounds) {
  std::vector<double> times(rounds);
  std::ranges::generate(times, [&] { return client.TimeTransfer(spec); });
  std::ranges::sort(times);
  return times[rounds / 2];
}

std::vector<Figure> PlanFigures(const ClusterStatus& cluster, std::uint64_t bytes) {
  std::vector<Figure> figures;
  for (const WorkerInfo& worker : cluster.workers) {
    if (worker.rank && worker.name != cluster.root)
      figures.push_back({"send", worker.name, {TransferKind::kSend, bytes, *worker.rank}});
  }
  if (figures.empty())
    Fail(ErrorCode::kUnavailable,
         "it takes two workers with ranks to time a link; see `edgewise status`");
  figures.push_back({"broadcast", "all", {TransferKind::kBroadcast, bytes}});
  figures.push_back({"all-reduce", "all", {TransferKind::kAllReduce, bytes}});
  return figures;
}

void PrintJson(const std::string& root, const std::vector<Figure>& figures) {
  nlohmann::ordered_json list;
  for (const Figure& figure : figures) {
    list.push_back({{"transfer", figure.transfer},
                    {"from", root},
                    {"to", figure.to},
                    {"bytes", figure.spec.bytes},
                    {"seconds", figure.seconds},
                    {"megabits_per_second", figure.megabits_per_second()},
                    {"latency_seconds", figure.small_seconds}});
  }
  Print(list.dump(2) + '\n');
}

void Measure(const Arguments& arguments, Interrupts& /*interrupts*/) {
  const std::uint64_t bytes = arguments.Size("--size").value_or(kDefaultBytes);
  const std::size_t rounds = arguments.Integer("--rounds", 1, kMostRounds).value_or(kDefaultRounds);
  const Client client = Connect(arguments);
  const ClusterStatus cluster = client.GetClusterStatus();
  std::vector<Figure> figures = PlanFigures(cluster, bytes);
  for (Figure& figure : figures) {
    figure.seconds = MedianSeconds(client, figure.spec, rounds);
    figure.small_seconds =
        MedianSeconds(client, {figure.spec.kind, kSmallBytes, figure.spec.peer}, rounds);
  }
  if (client.GetClusterStatus().epoch != cluster.epoch)
    Fail(ErrorCode::kUnavailable, "the workers changed meanwhile; try again");
  if (arguments.Has("--json")) return PrintJson(cluster.root, figures);

  Print(fmt::format("{} from {}, the median of {}\n", ByteSize(bytes), cluster.root,
                    Counted(rounds, "round")));
  std::vector<std::vector<std::string>> rows = {
      {"TRANSFER", "TO", "SECONDS", "MBIT/S", "LATENCY (MS)"}};
  for (const Figure& figure : figures) {
    rows.push_back({figure.transfer, figure.to, fmt::format("{:.4f}", figure.seconds),
                    fmt::format("{:.0f}", figure.megabits_per_second()),
                    fmt::format("{:.3f}", 1000 * figure.small_seconds)});
  }
  PrintColumns(rows);
}

}  // namespace

Command BenchCommsCommand() {
  return {.name = "bench-comms",
          .summary = "Measure what the links between a cluster's workers carry",
          .groups = {{"Options",
                      {{"--size", Takes::kValue, "SIZE", "Of each transfer (default 32M)"},
                       {"--rounds", Takes::kValue, "N", "To take the median of (default 3)"},
                       JsonFlag()}},
                     ClusterFlags()},
          .run = Measure};
}

}  // namespace edgewise::cli
