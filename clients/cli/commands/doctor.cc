// edgewise doctor
#include "clients/cli/commands/checkup.h"
#include "clients/cli/output/console.h"
#include "clients/cli/output/json.h"

namespace edgewise::cli {
namespace {

void Examine(const Arguments& arguments, Interrupts& /*interrupts*/) {
  const Checkup checkup = CheckThisMachine();
  if (arguments.Has("--json")) return Print(ToJson(checkup));
  std::vector<std::vector<std::string>> rows;
  for (const Finding& finding : checkup.findings) {
    rows.push_back({finding.remedy.empty() ? "ok" : "lacking", finding.topic, finding.found});
    if (!finding.remedy.empty()) rows.push_back({"", "", "remedy: " + finding.remedy});
  }
  PrintColumns(rows);
}

}  // namespace

Command DoctorCommand() {
  return {.name = "doctor",
          .summary = "Show what this machine has, and what to do about what it lacks",
          .groups = {{"Options", {JsonFlag()}}},
          .run = Examine};
}

}  // namespace edgewise::cli
