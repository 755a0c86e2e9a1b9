// From the words of a command line to a command and its arguments, through CLI11.
#include <CLI/CLI.hpp>

#include <algorithm>

#include "clients/cli/output/console.h"
#include "clients/cli/parsing/command.h"
#include "common/errors.h"
#include "common/text.h"
#include "common/version.h"

namespace edgewise::cli {
namespace {

constexpr int kHelpColumn = 34;

void Declare(CLI::App& app, const std::string& group, const Parameter& parameter) {
  const std::string names =
      parameter.short_name.empty() ? parameter.name : parameter.short_name + "," + parameter.name;
  const bool is_flag =
      parameter.takes == Takes::kNothing || parameter.takes == Takes::kOptionalValue;
  CLI::Option* const option = is_flag ? app.add_flag(names) : app.add_option(names);
  option->description(parameter.help)
      ->type_name(parameter.value_name)
      ->group(parameter.help.empty() ? "" : group);
  if (parameter.takes == Takes::kNothing) option->disable_flag_override();
  if (parameter.takes == Takes::kOneWord) option->required();
  if (parameter.takes == Takes::kWords) option->expected(0, -1)->allow_extra_args();
}

Arguments Collect(const CLI::App& app, const Command& command) {
  Arguments::Values values;
  for (const ParameterGroup& group : command.groups) {
    for (const Parameter& parameter : group.parameters) {
      std::vector<std::string> words = app.get_option(parameter.name)->results();
      if (words.empty()) continue;
      if (words.size() > 1 && parameter.takes == Takes::kValue)
        Reject("{} is given twice", parameter.name);
      // CLI11 gives "true" for a flag that stands alone.
      if (parameter.takes == Takes::kOptionalValue && words.back() == "true") words.back().clear();
      if (parameter.takes == Takes::kValue && words.back().empty())
        Reject("{} is empty", parameter.name);
      values[parameter.name] = std::move(words);
    }
  }
  return Arguments(std::move(values));
}

}  // namespace

void ParseAndRun(std::span<const Command> commands, std::span<const char* const> words,
                 Interrupts& interrupts) {
  CLI::App app("Graph analytics on a cluster of workers: above all, exact edge betweenness.",
               "edgewise");
  app.set_version_flag("--version", "edgewise " + Version());
  app.get_formatter()->column_width(kHelpColumn);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.require_subcommand(0, 1);
  for (const Command& command : commands) {
    CLI::App& subcommand = *app.add_subcommand(command.name, command.summary)->group("Commands");
    for (const ParameterGroup& group : command.groups) {
      for (const Parameter& parameter : group.parameters)
        Declare(subcommand, group.title, parameter);
    }
  }

  try {
    app.parse(static_cast<int>(words.size()), words.data());
  } catch (const CLI::CallForHelp&) {
    return Print(app.help());
  } catch (const CLI::CallForVersion& version) {
    return Print(fmt::format("{}\n", version.what()));
  } catch (const CLI::ParseError& error) {
    const std::vector<CLI::App*> named = app.get_subcommands();
    Reject("{}; see `edgewise {}--help`", Printable(error.what()),
           named.empty() ? "" : named.front()->get_name() + " ");
  }
  if (app.get_subcommands().empty()) Reject("name a command\n\n{}", app.help());

  const CLI::App& named = *app.get_subcommands().front();
  const Command& command = *std::ranges::find(commands, named.get_name(), &Command::name);
  command.run(Collect(named, command), interrupts);
}

}  // namespace edgewise::cli
