#include "tests/gpu/find_rig.h"

#include <nlohmann/json.hpp>

#include "common/machine.h"

namespace edgewise::test {

Rig FindRig(const Launch& launch, const std::string& architectures) {
  Rig rig{.why_none = "no device has one of EDGEWISE_TEST_ARCHITECTURES=" + architectures,
          // The bundle has a minute for all kinds of them.
          .random_trials = Environment("EDGEWISE_BUNDLE") ? 30U : 100U,
          .launch = launch};
  const nlohmann::json report = nlohmann::json::parse(Edgewise({"doctor", "--json"}, launch).out);
  for (const nlohmann::json& check : report["checks"]) {
    const std::string topic = check["topic"];
    if (check["ok"]) continue;
    if (topic == "nccl") rig.why_no_nccl = check["found"];
    if (topic.starts_with("cuda") || topic == "driver" || topic == "devices")
      rig.why_none = check["found"];
  }
  for (int index = 0; const nlohmann::json& device : report["devices"]) {
    const bool is_listed =
        Contains(',' + architectures + ',', ',' + device["architecture"].dump() + ',');
    if (device["usable"] && (architectures.empty() || is_listed)) rig.devices.push_back(index);
    ++index;
  }
  if (!rig.devices.empty()) rig.why_none.clear();
  return rig;
}

}  // namespace edgewise::test
