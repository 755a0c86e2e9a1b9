#include "coordinator/planner/explain.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <set>
#include <tuple>

#include "common/match.h"
#include "common/text.h"

namespace edgewise {
namespace {

using Numbers = std::set<std::size_t>;

// A task, or all the compute tasks of a step. Numbered from 1 in an order that they can run in.
struct Node {
  std::string what;
  std::string where;
  Numbers after;
  Numbers frees;   // The nodes whose data it is the last to use.
  Numbers beside;  // Of a transfer: some work that may go on meanwhile.
  bool is_transfer = false;
  bool is_work = false;
};

constexpr std::size_t kMostBeside = 4;

std::string DescribeSite(const Site& site, const RankTable& ranks) {
  return Match(
      site, [](AnyWorker) { return std::string("any worker"); },
      [](EveryWorker) { return std::string("every worker"); },
      [&](Rank rank) { return fmt::format("rank {} ({})", Raw(rank), ranks[rank].name()); });
}

std::string DescribeWork(const Plan& plan, const Task& task, const StepSpec& step, Rank root) {
  switch (task.kind) {
    case TaskKind::kLoad: return fmt::format("load partition {} of {}", task.index + 1, task.count);
    case TaskKind::kSelect:
      return fmt::format("select {} in partition {}", step.subgraph, task.index + 1);
    case TaskKind::kShard: return "exchange arcs, to make shards";
    case TaskKind::kBrief: return "fetch the options of " + step.algorithm;
    case TaskKind::kRounds: return fmt::format("run rounds of {}, with exchanges", step.algorithm);
    case TaskKind::kCollect: return fmt::format("collect the values to rank {}", Raw(root));
    case TaskKind::kGather:
      return fmt::format("gather partition {} from rank {}", task.index + 1,
                         Raw(std::get<Rank>(plan[task.inputs.front()].site)));
    case TaskKind::kPrepare: return "prepare " + step.algorithm;
    case TaskKind::kBroadcast: return fmt::format("broadcast the replica from rank {}", Raw(root));
    case TaskKind::kCompute:
      return fmt::format("compute batches in {}", Counted(task.count, "task"));
    case TaskKind::kReduce: return fmt::format("reduce the sums to rank {}", Raw(root));
    case TaskKind::kCheckpoint:
    case TaskKind::kFinish: break;
  }
  return "finish " + step.name;
}

// Work can go on beside a transfer unless one of the two leads to the other.
void FindOverlaps(std::vector<Node>& nodes) {
  const auto follows = [&](std::size_t number, const std::vector<bool>& is_marked) {
    return std::ranges::any_of(nodes[number - 1].after,
                               [&](std::size_t i) { return is_marked[i]; });
  };
  for (std::size_t work = 1; work <= nodes.size(); ++work) {
    if (!nodes[work - 1].is_work) continue;
    std::vector<bool> is_related(nodes.size() + 1);
    is_related[work] = true;
    for (std::size_t later = work + 1; later <= nodes.size(); ++later)
      is_related[later] = follows(later, is_related);
    for (std::size_t earlier = work; earlier > 0; --earlier) {
      if (!is_related[earlier]) continue;
      for (const std::size_t input : nodes[earlier - 1].after) is_related[input] = true;
    }
    for (std::size_t number = 0; Node & node : nodes) {
      if (!is_related[++number] && node.is_transfer && node.beside.size() < kMostBeside)
        node.beside.insert(work);
    }
  }
}

std::vector<Node> Summarize(const Plan& plan, std::span<const StepSpec> steps,
                            std::span<const JobOutput> outputs, const RankTable& ranks) {
  std::vector<std::uint32_t> order(plan.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t id) {
    const Task& task = plan.tasks[id];
    return std::tuple(task.step, task.kind, task.index);
  });

  std::vector<Node> nodes;
  std::vector<std::size_t> number(plan.size());
  std::vector<std::size_t> finish_of(steps.size());
  std::map<std::size_t, std::size_t> last_use;
  for (const std::uint32_t id : order) {
    const Task& task = plan.tasks[id];
    if (task.kind != TaskKind::kCompute || task.index == 0) {
      nodes.push_back(
          {.what = DescribeWork(plan, task, steps[task.step], ranks.root),
           .where = DescribeSite(task.site, ranks),
           .is_transfer = IsTransfer(task.kind),
           .is_work = task.kind == TaskKind::kPrepare || task.kind == TaskKind::kCompute});
    }
    number[id] = nodes.size();
    if (task.kind == TaskKind::kFinish) finish_of[task.step] = nodes.size();
    for (const TaskId input : task.after) nodes.back().after.insert(number[Raw(input)]);
    for (const TaskId input : task.inputs) {
      nodes.back().after.insert(number[Raw(input)]);
      if (!IsWorthKeeping(plan[input].kind, steps[plan[input].step]))
        last_use[number[Raw(input)]] = nodes.size();
    }
  }
  for (const auto& [data, user] : last_use) nodes[user - 1].frees.insert(data);
  for (const auto& [name, rows] : outputs) {
    if (!rows.top) continue;
    nodes.push_back({.what = fmt::format("keep the top {} as {}", *rows.top, name),
                     .where = "coordinator",
                     .after = {finish_of[rows.step]}});
  }
  FindOverlaps(nodes);
  return nodes;
}

std::string Listed(const Numbers& numbers) {
  return numbers.empty() ? "-" : fmt::format("{}", fmt::join(numbers, ", "));
}

std::vector<std::string> AsText(std::span<const Node> nodes) {
  using Row = std::array<std::string, 5>;
  std::vector<Row> rows = {{"task", "on", "after", "frees", "beside"}};
  for (const Node& node : nodes) {
    rows.push_back(
        {node.what, node.where, Listed(node.after), Listed(node.frees), Listed(node.beside)});
  }
  std::vector<std::string> lines = {"  #"};
  for (std::size_t number = 1; number < rows.size(); ++number)
    lines.push_back(fmt::format("{:>3}", number));
  for (std::size_t column = 0; column < Row().size(); ++column) {
    std::size_t width = 0;
    for (const Row& row : rows) width = std::max(width, row[column].size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      lines[i] += column + 1 < Row().size() ? fmt::format("  {:{}}", rows[i][column], width)
                                            : fmt::format("  {}\n", rows[i][column]);
    }
  }
  return lines;
}

std::string DotEscaped(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '"' || c == '\\') escaped += '\\';
    escaped += c;
    if (c == '&') escaped += "amp;";
  }
  return escaped;
}

std::vector<std::string> AsDot(std::span<const Node> nodes) {
  std::vector<std::string> lines = {"digraph job {\n", "  node [shape=box];\n"};
  for (std::size_t number = 1; const Node& node : nodes) {
    const std::string frees = node.frees.empty() ? "" : "\\nfrees " + Listed(node.frees);
    lines.push_back(fmt::format("  t{0} [label=\"{0}. {1}\\n{2}{3}\"{4}];\n", number,
                                DotEscaped(node.what), DotEscaped(node.where), frees,
                                node.is_transfer ? ", style=dashed" : ""));
    for (const std::size_t input : node.after)
      lines.push_back(fmt::format("  t{} -> t{};\n", input, number));
    ++number;
  }
  lines.emplace_back("}\n");
  return lines;
}

}  // namespace

std::vector<std::string> Explain(const Plan& plan, std::span<const StepSpec> steps,
                                 std::span<const JobOutput> outputs, const RankTable& ranks,
                                 ExplainFormat format) {
  const std::vector<Node> nodes = Summarize(plan, steps, outputs, ranks);
  return format == ExplainFormat::kDot ? AsDot(nodes) : AsText(nodes);
}

}  // namespace edgewise
