#include "comms/config_file.h"

#include <fmt/format.h>

#include <algorithm>

#include "common/text.h"
#include "common/toml_file.h"

namespace edgewise::comms {
namespace {

constexpr int kMostClusterSize = 8;
constexpr int kMostCtas = 64;

Net ReadNet(const TomlEntry& entry) {
  const std::string name = Lowercase(entry.node.value_exact<std::string>().value_or(""));
  if (name != "ib" && name != "socket") entry.Refuse(R"(must be "IB" or "socket")");
  return name == "ib" ? Net::kInfiniBand : Net::kSocket;
}

GroupOptions ReadGroup(const TomlEntry& table) {
  GroupOptions options;
  for (const auto& [name, entry] : table.Members()) {
    if (name == "cga_cluster_size") {
      options.cga_cluster_size = static_cast<int>(entry.Integer(0, kMostClusterSize));
    } else if (name == "min_ctas") {
      options.min_ctas = static_cast<int>(entry.Integer(1, kMostCtas));
    } else if (name == "max_ctas") {
      options.max_ctas = static_cast<int>(entry.Integer(1, kMostCtas));
    } else if (name == "net_name") {
      options.net = ReadNet(entry);
    } else {
      entry.Refuse("is unknown; a group has cga_cluster_size, min_ctas, max_ctas and net_name");
    }
  }
  if (options.min_ctas > options.max_ctas) {
    table.Find("min_ctas")
        .value_or(table)
        .Refuse(fmt::format("must be at most max_ctas, which is {}", options.max_ctas));
  }
  return options;
}

}  // namespace

CommsConfig ReadConfigFile(const std::string& path) {
  if (path.empty()) return {};
  const TomlFile file(path);
  CommsConfig config;
  for (const auto& [section, comms] : file.root().Members()) {
    if (section != "comms") comms.Refuse("is unknown; options go in tables like [comms.replicate]");
    for (const auto& [name, table] : comms.Members()) {
      const auto* const group = std::ranges::find(kGroups, name, NameOf);
      if (group == kGroups.end())
        table.Refuse("is unknown; the groups are replicate, reduce and exchange");
      config[*group] = ReadGroup(table);
    }
  }
  return config;
}

}  // namespace edgewise::comms
