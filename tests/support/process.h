// Running the program as a user would.
#pragma once

#include <gtest/gtest.h>
#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "tests/support/files.h"

namespace edgewise::test {

using Words = std::vector<std::string>;

Words operator+(Words words, const Words& more);

struct Outcome {
  int status = 0;  // As a shell reports it.
  std::string out;
  std::string err;
};

struct Launch {
  std::string input;
  Words environment;  // NAME=VALUE. Nothing else is passed on, but the test's state folder and what
                      // sanitizers need.
  std::string program = ProgramPath();
  bool sees_gpus = false;
  std::string network;  // The path of a network namespace to run in.
};

// Is killed with this object, or with the test.
class Process {
 public:
  explicit Process(const Words& words, const Launch& launch = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t pid() const { return pid_; }
  void Signal(int signal) const;
  std::string ErrorsSoFar() const { return ReadFile(scratch_.Path("err")); }
  // Of a line in its /proc/PID/status, such as "VmHWM".
  std::uint64_t BytesOf(const std::string& key) const;
  // Whether it comes to be stopped, as by SIGSTOP.
  testing::AssertionResult Stops() const;
  bool HasEnded() const;
  Outcome Wait();

 private:
  Scratch scratch_;
  pid_t pid_ = 0;
  std::optional<int> status_;
};

inline Outcome Edgewise(const Words& words, const Launch& launch = {}) {
  return Process(words, launch).Wait();
}

// For words that start with the name of one of the system's programs.
Launch ForTool(Launch launch);
inline Outcome RunTool(const Words& words, const Launch& launch = {}) {
  return Process(words, ForTool(launch)).Wait();
}

// The variables of this process that have `part` in their NAME=VALUE.
Words VariablesWith(const std::string& part);

// Asks again and again. The limit of a minute only turns a hang into a failure.
testing::AssertionResult Eventually(const std::function<bool()>& condition);

inline bool Contains(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

}  // namespace edgewise::test
