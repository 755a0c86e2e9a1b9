#include "tests/support/process.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "common/clock.h"
#include "common/file_descriptor.h"
#include "common/text.h"

namespace edgewise::test {

namespace {

// UCX finds the interfaces in /sys, which shows those of the namespace that mounted it.
bool Enter(const char* network) {
  return setns(open(network, O_RDONLY | O_CLOEXEC), CLONE_NEWNET) == 0 &&
         unshare(CLONE_NEWNS) == 0 &&
         mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr) == 0 &&
         mount("sysfs", "/sys", "sysfs", 0, nullptr) == 0;
}

}  // namespace

Launch ForTool(Launch launch) {
  launch.program = "/usr/bin/env";
  launch.environment.emplace_back("PATH=/usr/bin:/bin:/usr/sbin:/sbin");
  return launch;
}

Words VariablesWith(const std::string& part) {
  Words found;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (Contains(*entry, part)) found.emplace_back(*entry);
  }
  return found;
}

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

Process::Process(const Words& words, const Launch& launch) {
  Words command = Words{launch.program} + words;
  Words environment =
      launch.environment + VariablesWith("SAN_OPTIONS=") + VariablesWith("XDG_STATE_HOME=");
  if (!launch.sees_gpus) environment.emplace_back("CUDA_VISIBLE_DEVICES=");
  const std::vector<char*> argv = NullTerminated(command);
  const std::vector<char*> envp = NullTerminated(environment);
  const FileDescriptor in(open(scratch_.Write("in", launch.input).c_str(), O_RDONLY | O_CLOEXEC));
  const FileDescriptor out(
      open(scratch_.Write("out", "").c_str(), O_APPEND | O_WRONLY | O_CLOEXEC));
  const FileDescriptor err(
      open(scratch_.Write("err", "").c_str(), O_APPEND | O_WRONLY | O_CLOEXEC));

  pid_ = fork();
  if (pid_ < 0) throw std::runtime_error("cannot fork");
  if (pid_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (!launch.network.empty() && !Enter(launch.network.c_str())) _exit(126);
  dup2(in.get(), STDIN_FILENO);
  dup2(out.get(), STDOUT_FILENO);
  dup2(err.get(), STDERR_FILENO);
  execve(argv[0], argv.data(), envp.data());
  _exit(127);
}

Process::~Process() {
  if (status_) return;
  Signal(SIGKILL);
  waitpid(pid_, nullptr, 0);
}

void Process::Signal(int signal) const {
  if (!status_) kill(pid_, signal);
}

std::uint64_t Process::BytesOf(const std::string& key) const {
  const std::string status = ReadFile("/proc/" + std::to_string(pid_) + "/status");
  return std::stoull(status.substr(status.find(key + ':') + key.size() + 1)) << 10U;
}

testing::AssertionResult Process::Stops() const {
  return Eventually([this] {
           siginfo_t info{};
           return waitid(P_PID, pid_, &info, WSTOPPED | WNOHANG | WNOWAIT) == 0 && info.si_pid != 0;
         })
         << '\n'
         << ErrorsSoFar();
}

bool Process::HasEnded() const {
  siginfo_t info{};
  return status_ ||
         (waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid != 0);
}

Outcome Process::Wait() {
  if (int raw = 0; !status_ && waitpid(pid_, &raw, 0) == pid_) {
    status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
  }
  return {status_.value(), ReadFile(scratch_.Path("out")), ErrorsSoFar()};
}

testing::AssertionResult Eventually(const std::function<bool()>& condition) {
  std::chrono::milliseconds pause{1};
  for (const Instant end = Clock::now() + std::chrono::minutes(1); Clock::now() < end;) {
    if (condition()) return testing::AssertionSuccess();
    std::this_thread::sleep_for(pause = std::min(2 * pause, std::chrono::milliseconds(20)));
  }
  return testing::AssertionFailure() << "it did not happen within a minute";
}

}  // namespace edgewise::test
