#include "clients/cli/flags/algorithm_flags.h"

#include <algorithm>
#include <vector>

#include "algorithms/registry.h"

namespace edgewise::cli {
namespace {

// An option has one type, whichever algorithms have it.
std::vector<OptionInfo> AllOptions() {
  std::vector<OptionInfo> options;
  for (const Algorithm& algorithm : Algorithms()) {
    for (const OptionSpec& spec : algorithm.options) {
      if (std::ranges::count(options, spec.info.name, &OptionInfo::name) == 0)
        options.push_back(spec.info);
    }
  }
  return options;
}

OptionValue ValueOf(const Arguments& arguments, const std::string& flag, OptionType type) {
  switch (type) {
    case OptionType::kFlag: return true;
    case OptionType::kInteger: return arguments.Integer(flag).value();
    case OptionType::kNumber: return arguments.Number(flag).value();
    case OptionType::kVertex: return VertexList{{arguments.Text(flag)}};
    case OptionType::kVertices: break;
  }
  return ReadVertexList(arguments.Text(flag), arguments.Text("--encoding"));
}

}  // namespace

Parameter FlagOf(const OptionInfo& option) {
  Parameter flag{.name = "--" + option.name, .takes = Takes::kValue, .help = option.help};
  switch (option.type) {
    case OptionType::kFlag: flag.takes = Takes::kNothing; break;
    case OptionType::kInteger: flag.value_name = "N"; break;
    case OptionType::kNumber: flag.value_name = "X"; break;
    case OptionType::kVertex: flag.value_name = "ID"; break;
    case OptionType::kVertices: flag.value_name = "FILE"; break;
  }
  return flag;
}

ParameterGroup AlgorithmFlags() {
  ParameterGroup group{.title = "Algorithm (`edgewise algorithms` says which takes which)"};
  for (const OptionInfo& option : AllOptions()) group.parameters.push_back(FlagOf(option));
  return group;
}

Options ReadAlgorithmOptions(const Arguments& arguments, const std::string& algorithm) {
  const std::vector<OptionSpec>& specs = FindAlgorithm(algorithm).options;
  Options options;
  for (const OptionInfo& option : AllOptions()) {
    const std::string flag = FlagOf(option).name;
    if (arguments.Has(flag)) options[option.name] = ValueOf(arguments, flag, option.type);
  }
  CheckOptions(algorithm, specs, options);
  return options;
}

}  // namespace edgewise::cli
