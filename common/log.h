// Logging. Whoever logs is handed a logger; there is no global one.
#pragma once

#include <spdlog/logger.h>

#include <memory>
#include <string>

namespace edgewise::inline common {

using Logger = std::shared_ptr<spdlog::logger>;

// A logger to standard error. The level is "debug", "info", "warn", "error" or "off".
Logger MakeLogger(const std::string& name, const std::string& level);

}  // namespace edgewise::inline common
