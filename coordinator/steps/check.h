// Whether a job makes sense, whatever its graphs are.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "algorithms/algorithm.h"
#include "edgewise/job.h"

namespace edgewise::coordinator {

using StepsByName = std::map<std::string, const Step*>;

struct JobDemands {
  std::optional<std::string> by;  // If the outputs are later to be ranked or drawn by a column.
  std::string_view purpose = "the top rows";
};

// Refuses a cycle, an unknown step, an input of the wrong type or a bad option, even in steps that
// no output needs.
StepsByName CheckJob(const Job& job, const JobDemands& demands = {});

// What the rows of an output stand for, in a job that has passed that check.
algorithms::RowKind SubjectOf(const Job& job, const std::string& output);

// Refuses a name that none of its tables has.
std::uint32_t FindTable(const algorithms::Algorithm& algorithm, const std::string& name);

}  // namespace edgewise::coordinator
