// The JSON that commands print. Its keys are part of the interface.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "clients/cli/commands/checkup.h"
#include "protocol/status_json.h"

namespace edgewise::algorithms {
struct Algorithm;
}  // namespace edgewise::algorithms

namespace edgewise::cli {

// Each is one document, with a line ending.
std::string ToJson(const ClusterStatus& status);
std::string ToJson(const JobStatus& status);
std::string ToJson(std::span<const JobStatus> jobs);
std::string ToJson(std::span<const GraphInfo> graphs);
std::string ToJson(std::span<const algorithms::Algorithm> algorithms);
std::string ToJson(const ReadResult& read);
std::string ToJson(const Checkup& checkup);

// In double quotes, with escapes.
std::string JsonString(std::string_view text);

}  // namespace edgewise::cli
