// What a command declares about itself. Only parser.cc sees the library that parses it.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "clients/cli/parsing/arguments.h"
#include "clients/cli/process/interrupts.h"

namespace edgewise::cli {

enum class Takes : std::uint8_t {
  kNothing,        // --directed
  kValue,          // --top N
  kOptionalValue,  // --explain[=dot]; alone, its value is empty
  kOneWord,        // ALGORITHM
  kOptionalWord,   // [ID]
  kWords,          // [FILE...]
};

struct Parameter {
  std::string name;  // "--top", or "FILE".
  Takes takes = Takes::kNothing;
  std::string value_name;  // For the help.
  std::string help;        // Hidden, if it has none.
  std::string short_name;
};

struct ParameterGroup {
  std::string title;
  std::vector<Parameter> parameters;
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<ParameterGroup> groups;
  std::function<void(const Arguments&, Interrupts&)> run;
};

// Runs the command that the words name, or prints the help or the version that they ask for.
void ParseAndRun(std::span<const Command> commands, std::span<const char* const> words,
                 Interrupts& interrupts);

Command RunCommand();
Command InfoCommand();
Command ConvertCommand();
Command LoadCommand();
Command GraphsCommand();
Command DropCommand();
Command JobsCommand();
Command ResultCommand();
Command CancelCommand();
Command RetryCommand();
Command ForgetCommand();
Command StatusCommand();
Command LocalCommand();
Command CoordinatorCommand();
Command WorkerCommand();
Command GenerateCommand();
Command AlgorithmsCommand();
Command DoctorCommand();
Command BenchCommsCommand();
// `all` is read when the command runs.
Command CompletionCommand(const std::vector<Command>& all);

}  // namespace edgewise::cli
