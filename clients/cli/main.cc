// The edgewise program. Exit status: 0 done, 1 the job or the cluster failed, 2 bad usage or input,
// 130 interrupted.
#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <vector>

#include "algorithms/lanes/instruction_sets.h"
#include "clients/cli/output/console.h"
#include "clients/cli/parsing/command.h"
#include "clients/cli/process/last_words.h"
#include "common/errors.h"
#include "common/machine.h"
#include "comms/ucx/ucx_communicator.h"
#include "protocol/channel.h"

namespace edgewise::cli {
namespace {

int ExitStatusOf(ErrorCode code) {
  const bool is_usage = code == ErrorCode::kInvalidArgument || code == ErrorCode::kNotFound ||
                        code == ErrorCode::kAlreadyExists || code == ErrorCode::kUnauthenticated;
  return is_usage ? 2 : 1;
}

// If a standard stream is closed, the first file or socket would take its place and get its text.
void HoldStandardStreams() {
  for (const int fd : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(fd, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

int Main(std::span<const char* const> words) {
  HoldStandardStreams();
  comms::RestoreHangUpSignal();
  PrepareLastWords();
  protocol::QuietenGrpc();
  std::signal(SIGXFSZ, SIG_IGN);  // A file that may not grow is an error like a full disk.
  Interrupts interrupts;
  try {
    if (const auto name = Environment("EDGEWISE_INSTRUCTION_SET"))
      algorithms::UseInstructionSet(*name);
    std::vector commands = {
        RunCommand(),        LoadCommand(),   GraphsCommand(),    DropCommand(),
        JobsCommand(),       ResultCommand(), CancelCommand(),    RetryCommand(),
        ForgetCommand(),     StatusCommand(), LocalCommand(),     CoordinatorCommand(),
        WorkerCommand(),     InfoCommand(),   ConvertCommand(),   GenerateCommand(),
        AlgorithmsCommand(), DoctorCommand(), BenchCommsCommand()};
    commands.push_back(CompletionCommand(commands));
    ParseAndRun(commands, words, interrupts);
    // A server that stops in good order on SIGTERM has done as it was asked.
    return interrupts.signal() == SIGINT ? interrupts.exit_status() : 0;
  } catch (const std::exception&) {
    const Error error = CurrentError();
    PrintAside(fmt::format("edgewise: {}\n", error.what()));
    return interrupts.signal() != 0 ? interrupts.exit_status() : ExitStatusOf(error.code());
  }
}

}  // namespace
}  // namespace edgewise::cli

int main(int argc, char** argv) {
  return edgewise::cli::Main({argv, static_cast<std::size_t>(argc)});
}
