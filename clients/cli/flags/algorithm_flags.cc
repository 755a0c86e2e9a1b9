#include "clients/cli/flags/algorithm_flags.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <vector>

#include "algorithms/registry.h"
#include "common/text.h"

namespace edgewise::cli {
namespace {

// An option has one type, whichever algorithms have it.
std::vector<OptionInfo> AllOptions() {
  std::vector<OptionInfo> options;
  for (const algorithms::Algorithm& algorithm : algorithms::Algorithms()) {
    for (const algorithms::OptionSpec& spec : algorithm.options) {
      if (std::ranges::count(options, spec.name, &OptionInfo::name) == 0)
        options.push_back(spec.Info());
    }
  }
  return options;
}

std::vector<double> NumbersOf(const Arguments& arguments, const std::string& flag) {
  std::vector<double> numbers;
  for (const std::string& word : arguments.List(flag)) {
    const bool is_infinite = Lowercase(word) == "inf" || Lowercase(word) == "infinity";
    const Arguments one(Arguments::Values{{flag, {word}}});
    numbers.push_back(is_infinite ? HUGE_VAL : one.Number(flag).value());
  }
  return numbers;
}

OptionValue ValueOf(const Arguments& arguments, const std::string& flag, const OptionInfo& option) {
  const std::string encoding = arguments.Text("--encoding");
  switch (option.type) {
    case OptionType::kFlag: return true;
    case OptionType::kInteger: return arguments.Integer(flag).value();
    case OptionType::kNumber: return arguments.Number(flag).value();
    case OptionType::kNumbers: return NumbersOf(arguments, flag);
    case OptionType::kVertex: return VertexList{{arguments.Text(flag)}};
    case OptionType::kTable: return ReadSideTable(arguments.Text(flag), option.columns, encoding);
    case OptionType::kVertices: break;
  }
  return ReadVertexList(arguments.Text(flag), encoding);
}

}  // namespace

Parameter FlagOf(const OptionInfo& option) {
  return {.name = "--" + option.name,
          .takes = option.type == OptionType::kFlag ? Takes::kNothing : Takes::kValue,
          .value_name = std::string(algorithms::WordsFor(option.type).placeholder),
          .help = option.help};
}

std::vector<std::string> FilesOfOptions(const Arguments& arguments) {
  std::vector<std::string> files;
  for (const Parameter& flag : AlgorithmFlags().parameters) {
    if (flag.value_name == "FILE" && arguments.Has(flag.name))
      files.push_back(arguments.Text(flag.name));
  }
  return files;
}

ParameterGroup AlgorithmFlags() {
  ParameterGroup group{.title = "Algorithm (`edgewise algorithms` says which takes which)"};
  for (const OptionInfo& option : AllOptions()) group.parameters.push_back(FlagOf(option));
  return group;
}

Options ReadAlgorithmOptions(const Arguments& arguments, const std::string& algorithm) {
  const std::vector<algorithms::OptionSpec>& specs = algorithms::FindAlgorithm(algorithm).options;
  Options options;
  for (const OptionInfo& option : AllOptions()) {
    const std::string flag = FlagOf(option).name;
    if (arguments.Has(flag)) options[option.name] = ValueOf(arguments, flag, option);
  }
  algorithms::CheckOptions(algorithm, specs, options);
  return options;
}

}  // namespace edgewise::cli
