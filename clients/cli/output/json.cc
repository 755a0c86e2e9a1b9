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

}  // namespace

std::string ToJson(const ClusterStatus& status) { return Document(JsonOf(status)); }

std::string ToJson(const JobStatus& status) { return Document(JsonOf(status)); }

std::string ToJson(std::span<const JobStatus> jobs) { return ListOf(jobs); }

std::string ToJson(std::span<const GraphInfo> graphs) { return ListOf(graphs); }

std::string ToJson(std::span<const Algorithm> algorithms) {
  Json list = Json::array();
  for (const Algorithm& algorithm : algorithms) {
    const AlgorithmInfo info = algorithm.Info();
    Json options = Json::array();
    for (const OptionInfo& option : info.options) {
      Json entry = {{"name", option.name},
                    {"type", WordsFor(option.type).name},
                    {"required", option.required},
                    {"help", option.help}};
      for (const SideColumn& column : option.columns) entry["columns"].push_back(column.name);
      options.push_back(entry);
    }
    Json tables = Json::object();
    for (const TableInfo& table : info.other_tables) tables[table.name] = table.columns;
    list.push_back({{"name", info.name},
                    {"summary", info.summary},
                    {"columns", info.columns},
                    {"other_tables", tables},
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
