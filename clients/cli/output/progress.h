// Shows how far a job has come: a bar on a terminal, and a line now and then elsewhere.
#pragma once

#include <string>
#include <vector>

#include "common/timing.h"
#include "edgewise/job.h"

namespace edgewise::cli {

// "42 s", "3 min 5 s", "2 h 10 min".
std::string FormatSeconds(double seconds);

// A line for each stage and place; none for a job that only CPU workers ran.
std::vector<std::string> WhereStagesRan(const JobStatus& status);

// Returns text for standard error, and writes none itself.
class Progress {
 public:
  Progress(bool on_terminal, Instant now)
      : on_terminal_(on_terminal), began_(now), last_line_(now) {}

  // Often empty.
  std::string Update(const JobStatus& status, Instant now);
  // Wipes the bar, if one is showing.
  std::string Clear();

 private:
  std::string Describe(const JobStatus& status, Instant now);

  const bool on_terminal_;
  const Instant began_;
  Instant last_line_;
  EtaEstimator pace_;
  std::string last_wait_;
  bool showing_ = false;
};

}  // namespace edgewise::cli
