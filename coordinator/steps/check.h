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
  std::optional<std::string> top_by;  // If the top rows of the outputs are to be taken later.
};

// Refuses a cycle, an unknown step, an input of the wrong type or a bad option, even in steps that
// no output needs.
StepsByName CheckJob(const Job& job, const JobDemands& demands = {});

// Refuses a name that none of its tables has.
std::uint32_t FindTable(const algorithms::Algorithm& algorithm, const std::string& name);

}  // namespace edgewise::coordinator
