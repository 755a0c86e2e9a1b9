// edgewise completion: scripts for shells, from what the commands declare.
#include <fmt/ranges.h>

#include "algorithms/registry.h"
#include "clients/cli/output/console.h"
#include "common/errors.h"
#include "common/text.h"

namespace edgewise::cli {
namespace {

// Flags are offered after a dash, and files where nothing else fits.
constexpr std::string_view kBash = R"(_edgewise() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} offers=
  if ((COMP_CWORD == 1)); then
    offers='{commands} --help --version'
  elif [[ $word == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{flags}    esac
  elif [[ $COMP_CWORD == 2 && ${{COMP_WORDS[1]}} == run ]]; then
    offers='{algorithms}'
  fi
  COMPREPLY=($(compgen -W "$offers" -- "$word"))
}}
complete -o default -F _edgewise edgewise
)";

constexpr std::string_view kZshPrelude = "autoload -U +X bashcompinit && bashcompinit\n";

std::string AlgorithmNames() {
  std::vector<std::string> names;
  for (const algorithms::Algorithm& algorithm : algorithms::Algorithms())
    names.push_back(algorithm.name);
  return fmt::format("{}", fmt::join(names, " "));
}

std::vector<std::string> FlagsOf(const Command& command) {
  std::vector<std::string> flags = {"--help"};
  for (const ParameterGroup& group : command.groups) {
    for (const Parameter& flag : group.parameters) {
      if (flag.name.starts_with("--") && !flag.help.empty()) flags.push_back(flag.name);
    }
  }
  return flags;
}

std::string ForBash(std::span<const Command> commands) {
  std::vector<std::string> names;
  std::string flags;
  for (const Command& command : commands) {
    names.push_back(command.name);
    flags +=
        fmt::format("      {}) offers='{}' ;;\n", command.name, fmt::join(FlagsOf(command), " "));
  }
  return fmt::format(kBash, fmt::arg("commands", fmt::join(names, " ")), fmt::arg("flags", flags),
                     fmt::arg("algorithms", AlgorithmNames()));
}

std::string ForFish(std::span<const Command> commands) {
  std::string script;
  for (const Command& command : commands) {
    script += fmt::format("complete -c edgewise -f -n __fish_use_subcommand -a {} -d \"{}\"\n",
                          command.name, command.summary);
    script += fmt::format("complete -c edgewise -n '__fish_seen_subcommand_from {}'", command.name);
    for (const std::string& flag : FlagsOf(command)) script += " -l " + flag.substr(2);
    script += '\n';
  }
  return script + fmt::format("complete -c edgewise -f -n '__fish_prev_arg_in run' -a '{}'\n",
                              AlgorithmNames());
}

std::string ScriptFor(const std::string& shell, std::span<const Command> commands) {
  if (shell == "bash") return ForBash(commands);
  if (shell == "zsh") return std::string(kZshPrelude) + ForBash(commands);
  if (shell == "fish") return ForFish(commands);
  Reject("there is completion for bash, zsh and fish, but not for {}", Quoted(shell));
}

}  // namespace

Command CompletionCommand(const std::vector<Command>& all) {
  return {.name = "completion",
          .summary = "Print the script that completes commands in a shell",
          .groups = {{"Options", {{"SHELL", Takes::kOneWord, "", "bash, zsh or fish"}}}},
          .run = [&all](const Arguments& arguments, Interrupts& /*interrupts*/) {
            Print(ScriptFor(arguments.Text("SHELL"), all));
          }};
}

}  // namespace edgewise::cli
