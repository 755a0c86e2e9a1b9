#include "clients/cli/flags/job_file.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <limits>

#include "algorithms/registry.h"
#include "common/errors.h"
#include "common/text.h"
#include "common/toml_file.h"

namespace edgewise::cli {
namespace {

constexpr std::int64_t kMost = std::numeric_limits<std::int64_t>::max();

std::vector<std::string> NamesIn(const TomlEntry& entry) {
  std::vector<std::string> names;
  for (const TomlEntry& item : entry.Items()) names.push_back(item.Text());
  return names;
}

std::vector<double> NumbersIn(const TomlEntry& entry) {
  std::vector<double> numbers;
  for (const TomlEntry& item : entry.Items())
    numbers.push_back(item.node.value_exact<double>() == HUGE_VAL ? HUGE_VAL : item.Number());
  return numbers;
}

// Ids are text, but one that is a plain whole number needs no quotes.
VertexList IdsIn(const TomlEntry& entry) {
  VertexList list{.file = entry.path};
  for (const TomlEntry& item : entry.Items()) {
    const auto* const number = item.node.as_integer();
    list.ids.push_back(number != nullptr ? std::to_string(number->get()) : item.Text());
    list.lines.push_back(item.node.source().begin.line);
  }
  if (list.ids.empty()) entry.Refuse("lists no vertex");
  return list;
}

// Reads one step, and remembers which keys it has asked for.
class StepReader {
 public:
  StepReader(const TomlEntry& table, std::vector<std::string>& files)
      : table_(table), files_(files) {}

  Step Read(const std::string& name) {
    Step step{name, ActionOf(Require("action"))};
    if (!std::holds_alternative<StoredGraph>(step.action)) step.inputs = Inputs();
    for (const auto& [key, entry] : table_.Members()) {
      if (std::ranges::count(known_, key) == 0)
        entry.Refuse(fmt::format("is unknown; this step can have {}", fmt::join(known_, ", ")));
    }
    return step;
  }

 private:
  std::optional<TomlEntry> Find(const std::string& key) {
    known_.push_back(key);
    return table_.Find(key);
  }

  TomlEntry Require(const std::string& key) {
    const std::optional<TomlEntry> entry = Find(key);
    if (!entry) table_.Refuse("has no " + key);
    return *entry;
  }

  std::vector<std::string> Inputs() {
    const std::optional<TomlEntry> one = Find("input");
    const std::optional<TomlEntry> several = Find("inputs");
    if (one && several) several->Refuse("and input exclude each other; drop one");
    if (one) return NamesIn(*one);
    return several ? NamesIn(*several) : std::vector<std::string>{kGivenGraph};
  }

  decltype(Step::action) ActionOf(const TomlEntry& entry) {
    const std::string action = entry.Text();
    if (action == "stored-graph") return StoredGraph{Require("name").Text()};
    if (action == "largest-component") return LargestComponent();
    if (action == "filter-edges") return FilterEdges{ReadChoice()};
    if (action == "table") return PickTable{Require("name").Text()};
    if (action == "top")
      return TopRows{static_cast<std::uint64_t>(Require("count").Integer(1, kMost)), ReadColumn()};
    if (action == "induced-subgraph") {
      const std::optional<TomlEntry> listed = Find("vertices");
      if (!listed && Inputs().size() == 1)
        table_.Refuse("needs vertices, or a table of vertices as its second input");
      return InducedSubgraph{listed ? Vertices(*listed) : VertexList(), ReadChoice()};
    }
    const auto algorithm =
        std::ranges::find(algorithms::Algorithms(), action, &algorithms::Algorithm::name);
    if (algorithm == algorithms::Algorithms().end()) {
      entry.Refuse(
          fmt::format("is {}, but must be stored-graph, largest-component, filter-edges, "
                      "induced-subgraph, top, table, or one that `edgewise algorithms` lists",
                      Quoted(action)));
    }
    return RunAlgorithm{action, ReadOptions(*algorithm)};
  }

  std::string ReadColumn() {
    const std::optional<TomlEntry> entry = Find("by");
    return entry ? entry->Text() : "";
  }

  Choice ReadChoice() {
    Choice choice;
    if (const auto entry = Find("at-least")) choice.at_least = entry->Number();
    if (const auto entry = Find("at-most")) choice.at_most = entry->Number();
    if (const auto entry = Find("invert")) choice.invert = entry->Flag();
    choice.by = ReadColumn();
    return choice;
  }

  Options ReadOptions(const algorithms::Algorithm& algorithm) {
    Options options;
    for (const algorithms::OptionSpec& spec : algorithm.options) {
      const OptionInfo option = spec.Info();
      if (const auto entry = Find(option.name)) options[option.name] = ValueOf(*entry, option);
    }
    try {
      algorithms::CheckOptions(algorithm.name, algorithm.options, options);
    } catch (const Error& error) {
      table_.Refuse(fmt::format("cannot run: {}", error.what()));
    }
    return options;
  }

  OptionValue ValueOf(const TomlEntry& entry, const OptionInfo& option) {
    switch (option.type) {
      case OptionType::kFlag: return entry.Flag();
      case OptionType::kInteger: return entry.Integer(0, kMost);
      case OptionType::kNumber: return entry.Number();
      case OptionType::kNumbers: return NumbersIn(entry);
      case OptionType::kTable: return ReadSideTable(PathIn(entry), option.columns);
      case OptionType::kVertex: return IdsIn(entry);
      case OptionType::kVertices: break;
    }
    return Vertices(entry);
  }

  // From the folder of the job's file.
  std::string PathIn(const TomlEntry& entry) {
    return files_.emplace_back(std::filesystem::path(entry.path).replace_filename(entry.Text()));
  }

  // An array of ids, or the path of a file of them.
  VertexList Vertices(const TomlEntry& entry) {
    if (!entry.node.is_string()) return IdsIn(entry);
    VertexList list = ReadVertexList(PathIn(entry));
    if (list.ids.empty()) entry.Refuse("lists no vertex");
    return list;
  }

  const TomlEntry& table_;
  std::vector<std::string>& files_;
  std::vector<std::string> known_;
};

std::vector<std::string> LastSteps(const std::vector<Step>& steps) {
  std::vector<std::string> names(steps.size());
  std::ranges::transform(steps, names.begin(), &Step::name);
  for (const Step& step : steps) {
    for (const std::string& input : step.inputs) std::erase(names, input);
  }
  return names;
}

}  // namespace

JobFile ReadJobFile(const std::string& path) {
  const TomlFile file(path);
  JobFile read{.files = {path}};
  for (const auto& [key, entry] : file.root().Members()) {
    if (key == "outputs") {
      read.job.outputs = NamesIn(entry);
    } else if (key == "steps") {
      for (const auto& [name, table] : entry.Members())
        read.job.steps.push_back(StepReader(table, read.files).Read(name));
    } else {
      entry.Refuse("is unknown; a job has outputs, and tables like [steps.NAME]");
    }
  }
  if (read.job.steps.empty())
    Reject("{}: the job has no steps; write each as a table [steps.NAME]", Printable(path));
  if (!file.root().Find("outputs")) read.job.outputs = LastSteps(read.job.steps);
  return read;
}

}  // namespace edgewise::cli
