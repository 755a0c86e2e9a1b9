// Results go to standard output, and all else to standard error.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "clients/cli/parsing/command.h"

namespace edgewise::cli {

// To standard output. Throws if that fails.
void Print(std::string_view text);
// Lines up the columns. The first row is the header.
void PrintColumns(const std::vector<std::vector<std::string>>& rows);

// To standard error, where a failure cannot be told to anyone.
void PrintAside(std::string_view text);

Parameter QuietFlag();
Parameter JsonFlag();

// Remarks for the user. --quiet leaves the warnings.
class Console {
 public:
  explicit Console(const Arguments& arguments) : quiet_(arguments.Has("--quiet")) {}

  bool quiet() const { return quiet_; }
  void Note(std::string_view text) const;
  static void Warn(std::string_view text);

 private:
  bool quiet_;
};

}  // namespace edgewise::cli
