#include "coordinator/planner/explain.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <set>

#include "common/match.h"
#include "common/text.h"

namespace edgewise::coordinator {
namespace {

using Numbers = std::set<std::size_t>;

// A task or an array. Numbered from 1 in an order that they can run in.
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
  using enum protocol::Function;
  const std::string& algorithm = step.stage.algorithm;
  switch (task.function) {
    case kLoad: return fmt::format("load partition {} of {}", task.index + 1, task.count);
    case kSelect:
      return fmt::format("select {} in partition {}", step.stage.subgraph, task.index + 1);
    case kReceive:
      return fmt::format("gather partition {} from rank {}", task.index + 1,
                         Raw(std::get<Rank>(plan[task.inputs.front()].site)));
    case kPrepare: return "prepare " + algorithm;
    case kBroadcast: return fmt::format("broadcast the replica from rank {}", Raw(root));
    case kAsk: return "ask it for " + algorithm;
    case kShard: return "exchange arcs, to make shards";
    case kBrief: return "fetch the options of " + algorithm;
    case kCompute: return fmt::format("compute batches in {}", Counted(task.count, "task"));
    case kRounds: return fmt::format("run rounds of {}, with exchanges", algorithm);
    case kRun: return fmt::format("run {}, and finish {}", algorithm, step.name);
    case kReduce: return fmt::format("reduce the sums to rank {}", Raw(root));
    case kCollect: return fmt::format("collect the values to rank {}", Raw(root));
    default: break;
  }
  if (step.stage.kind != StageKind::kDecision) return "finish " + step.name;
  return fmt::format("begin {}, which decides its stages as it goes", step.name);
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

class Summarizer {
 public:
  explicit Summarizer(const RankTable& ranks) : ranks_(ranks) {}

  void Add(const StepSpec& step) {
    const Plan plan = PlanStage(step.stage, ranks_);
    std::vector<std::uint32_t> order(plan.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {},
                      [&](std::uint32_t id) { return std::pair(plan.tasks[id].function, id); });

    std::vector<std::size_t> number(plan.size());
    for (const std::uint32_t id : order) {
      const Task& task = plan.tasks[id];
      if (task.value && values_.contains(*task.value)) {
        number[id] = values_.at(*task.value);
        continue;
      }
      Add(plan, task, step, number);
      number[id] = nodes_.size();
      if (task.value) values_[*task.value] = nodes_.size();
    }
    finishes_.push_back(number[Raw(plan.last)]);
  }

  std::vector<Node> Finish(std::span<const FinalStep> then) && {
    for (const auto& [data, user] : last_use_) nodes_[user - 1].frees.insert(data);
    for (const auto& [step, what] : then)
      nodes_.push_back({.what = what, .where = "coordinator", .after = {finishes_[step]}});
    FindOverlaps(nodes_);
    return std::move(nodes_);
  }

 private:
  void Add(const Plan& plan, const Task& task, const StepSpec& step,
           std::span<const std::size_t> number) {
    using enum protocol::Function;
    Node& node = nodes_.emplace_back(
        Node{.what = DescribeWork(plan, task, step, ranks_.root),
             .where = DescribeSite(task.site, ranks_),
             .is_transfer = task.traits().is_transfer,
             .is_work = task.function == kPrepare || task.function == kCompute});
    for (const TaskIds* const needed : {&task.inputs, &task.after}) {
      for (const TaskId input : *needed) {
        node.after.insert(number[Raw(input)]);
        if (!plan[input].value || plan[input].value->slot.empty())
          last_use_[number[Raw(input)]] = nodes_.size();
      }
    }
    if (task.function != kSelect && (task.function == kLoad || !task.inputs.empty())) return;
    for (const std::uint32_t chooser : step.after) node.after.insert(finishes_[chooser]);
  }

  const RankTable& ranks_;
  std::vector<Node> nodes_;
  std::map<Value, std::size_t> values_;
  std::map<std::size_t, std::size_t> last_use_;
  std::vector<std::size_t> finishes_;  // By step.
};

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

std::vector<std::string> Explain(std::span<const StepSpec> steps, std::span<const FinalStep> then,
                                 const RankTable& ranks, ExplainFormat format) {
  Summarizer summarizer(ranks);
  for (const StepSpec& step : steps) summarizer.Add(step);
  const std::vector<Node> nodes = std::move(summarizer).Finish(then);
  return format == ExplainFormat::kDot ? AsDot(nodes) : AsText(nodes);
}

}  // namespace edgewise::coordinator
