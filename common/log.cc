#include "common/log.h"

#include <spdlog/sinks/stdout_color_sinks.h>

#include "common/errors.h"
#include "common/text.h"

namespace edgewise::inline common {

Logger MakeLogger(const std::string& name, const std::string& level) {
  // spdlog reads any word that it does not know as "off".
  const spdlog::level::level_enum threshold = spdlog::level::from_str(level);
  if (threshold == spdlog::level::off && level != "off") {
    Reject("{} is not a log level; use debug, info, warn, error or off", Quoted(level));
  }
  auto logger = std::make_shared<spdlog::logger>(
      name, std::make_shared<spdlog::sinks::stderr_color_sink_mt>());
  logger->set_pattern("%Y-%m-%dT%H:%M:%S.%e %^%l%$ %n: %v");
  logger->set_level(threshold);
  return logger;
}

}  // namespace edgewise::inline common
