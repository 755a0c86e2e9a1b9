// Waits for a job, and writes its result where the user asked for it.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "clients/cli/output/console.h"
#include "clients/cli/output/table_output.h"
#include "clients/cli/parsing/command.h"
#include "common/atomic_file.h"
#include "edgewise/client.h"

namespace edgewise::cli {

// By the name of each of a job's `outputs` that the user asks for.
std::map<std::string, std::string> OutputPaths(const Arguments& arguments,
                                               const std::vector<std::string>& outputs);

class ResultOutput {
 public:
  static ParameterGroup Flags();

  // Opens the files at once.
  ResultOutput(const Arguments& arguments, const std::vector<std::string>& outputs);

  bool has_map() const { return options_.geometry; }

  // Each refuses what could not be written, so that no work is done in vain.
  void CheckCanWrite(const Graph& graph) const;
  void CheckCanJoin(const Job& job, const GraphInfo& graph) const;

  // Shows progress until the job ends, and writes the report. Throws unless the job is done.
  void Await(const Client& client, const std::string& job);
  void Write(const Client& client, const std::string& job);

 private:
  Console console_;
  ResultOptions options_;  // For all outputs.
  std::map<std::string, TableOutput> tables_;
  std::optional<AtomicFile> report_;
};

}  // namespace edgewise::cli
