#include "clients/cli/output/json.h"

#include <nlohmann/json.hpp>

#include "algorithms/algorithm.h"

namespace edgewise::cli {
namespace {

std::string Document(const Json& json) { return Dump(json, 2) + '\n'; }

std::string ListOf(const auto& items) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(JsonOf(item));
  return Document(list);
}

std::string_view NameOf(OptionType type) {
  switch (type) {
    case OptionType::kFlag: return "flag";
    case OptionType::kInteger: return "integer";
    case OptionType::kNumber: return "number";
    case OptionType::kVertex: return "vertex";
    case OptionType::kVertices: break;
  }
  return "vertices";
}

}  // namespace

std::string ToJson(const ClusterStatus& status) { return Document(JsonOf(status)); }

std::string ToJson(const JobStatus& status) { return Document(JsonOf(status)); }

std::string ToJson(std::span<const JobStatus> jobs) { return ListOf(jobs); }

std::string ToJson(std::span<const GraphInfo> graphs) { return ListOf(graphs); }

std::string ToJson(std::span<const Algorithm> algorithms) {
  Json list = Json::array();
  for (const Algorithm& algorithm : algorithms) {
    Json options = Json::array();
    for (const OptionSpec& option : algorithm.options) {
      options.push_back({{"name", option.info.name},
                         {"type", NameOf(option.info.type)},
                         {"required", option.is_required},
                         {"help", option.info.help}});
    }
    const AlgorithmInfo info = algorithm.Info();
    list.push_back({{"name", info.name},
                    {"summary", info.summary},
                    {"columns", info.columns},
                    {"uses_weights", info.uses_weights},
                    {"options", options}});
  }
  return Document(list);
}

std::string ToJson(const ReadResult& read) {
  const GraphInfo graph = read.graph.info();
  return Document({{"format", read.format},
                   {"vertices", graph.vertices},
                   {"edges", graph.edges},
                   {"self_loops", read.self_loops},
                   {"repeated_edges", read.repeated_edges},
                   {"directed", graph.directed},
                   {"weighted", graph.weights != WeightKind::kNone}});
}

std::string ToJson(const Checkup& checkup) {
  Json checks = Json::array();
  for (const Finding& finding : checkup.findings) {
    checks.push_back({{"topic", finding.topic},
                      {"ok", finding.remedy.empty()},
                      {"found", finding.found},
                      {"remedy", TextOrNull(finding.remedy)}});
  }
  Json devices = Json::array();
  for (const CudaDevice& device : checkup.devices) {
    devices.push_back({{"name", device.info.name()},
                       {"model", device.info.model},
                       {"pci_address", device.info.pci_address},
                       {"architecture", device.architecture},
                       {"memory_bytes", device.info.memory_bytes},
                       {"usable", !device.lack}});
  }
  return Document({{"checks", checks}, {"devices", devices}});
}

std::string JsonString(std::string_view text) { return Json(text).dump(); }

}  // namespace edgewise::cli
