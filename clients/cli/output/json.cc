#include "clients/cli/output/json.h"

#include <nlohmann/json.hpp>

#include "algorithms/algorithm.h"

namespace edgewise::cli {
namespace {

std::string Document(const protocol::Json& json) { return protocol::Dump(json, 2) + '\n'; }

std::string ListOf(const auto& items) {
  protocol::Json list = protocol::Json::array();
  for (const auto& item : items) list.push_back(protocol::JsonOf(item));
  return Document(list);
}

}  // namespace

std::string ToJson(const ClusterStatus& status) { return Document(protocol::JsonOf(status)); }

std::string ToJson(const JobStatus& status) { return Document(protocol::JsonOf(status)); }

std::string ToJson(std::span<const JobStatus> jobs) { return ListOf(jobs); }

std::string ToJson(std::span<const GraphInfo> graphs) { return ListOf(graphs); }

std::string ToJson(std::span<const algorithms::Algorithm> algorithms) {
  protocol::Json list = protocol::Json::array();
  for (const algorithms::Algorithm& algorithm : algorithms) {
    const AlgorithmInfo info = algorithm.Info();
    protocol::Json options = protocol::Json::array();
    for (const OptionInfo& option : info.options) {
      protocol::Json entry = {{"name", option.name},
                              {"type", algorithms::WordsFor(option.type).name},
                              {"required", option.required},
                              {"help", option.help}};
      for (const SideColumn& column : option.columns) entry["columns"].push_back(column.name);
      options.push_back(entry);
    }
    protocol::Json tables = protocol::Json::object();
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
  protocol::Json checks = protocol::Json::array();
  for (const Finding& finding : checkup.findings) {
    checks.push_back({{"topic", finding.topic},
                      {"ok", finding.remedy.empty()},
                      {"found", finding.found},
                      {"remedy", protocol::TextOrNull(finding.remedy)}});
  }
  protocol::Json devices = protocol::Json::array();
  for (const device::CudaDevice& device : checkup.devices) {
    devices.push_back({{"name", device.info.name()},
                       {"model", device.info.model},
                       {"pci_address", device.info.pci_address},
                       {"architecture", device.architecture},
                       {"memory_bytes", device.info.memory_bytes},
                       {"usable", !device.lack}});
  }
  return Document({{"checks", checks}, {"devices", devices}});
}

std::string JsonString(std::string_view text) { return protocol::Json(text).dump(); }

}  // namespace edgewise::cli
