#include "clients/cli/arguments.h"

#include <charconv>
#include <cmath>

#include "common/errors.h"
#include "common/text.h"

namespace edgewise::cli {
namespace {

constexpr double kLeastSeconds = 0.1;
constexpr double kMostSeconds = 1e6;

template <typename T>
std::optional<T> Parse(const std::string& text) {
  T value{};
  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, value);
  return error == std::errc() && end == last ? std::optional(value) : std::nullopt;
}

}  // namespace

std::vector<std::string> Arguments::Words(const std::string& name) const {
  return Has(name) ? values_.at(name) : std::vector<std::string>();
}

std::string Arguments::Text(const std::string& name, const std::string& otherwise) const {
  return Has(name) ? values_.at(name).back() : otherwise;
}

std::optional<std::int64_t> Arguments::Integer(const std::string& name, std::int64_t least,
                                               std::int64_t most) const {
  if (!Has(name)) return std::nullopt;
  const std::optional<std::int64_t> value = Parse<std::int64_t>(Text(name));
  if (!value) Reject("{} takes a whole number, not {}", name, Quoted(Text(name)));
  if (*value < least) Reject("{} must be at least {}, not {}", name, least, *value);
  if (*value > most) Reject("{} must be at most {}, not {}", name, most, *value);
  return value;
}

std::optional<double> Arguments::Number(const std::string& name) const {
  if (!Has(name)) return std::nullopt;
  const std::optional<double> value = Parse<double>(Text(name));
  if (!value || !std::isfinite(*value))
    Reject("{} takes a number, not {}", name, Quoted(Text(name)));
  return value;
}

std::optional<Duration> Arguments::Seconds(const std::string& name) const {
  const std::optional<double> seconds = Number(name);
  if (!seconds) return std::nullopt;
  if (*seconds < kLeastSeconds || *seconds > kMostSeconds) {
    Reject("{} must be from {} to {} seconds, not {}", name, kLeastSeconds, kMostSeconds, *seconds);
  }
  return FromSeconds(*seconds);
}

std::optional<bool> Arguments::Either(const std::string& yes, const std::string& no) const {
  if (Has(yes) && Has(no)) Reject("{} and {} exclude each other; drop one", yes, no);
  return Has(yes) || Has(no) ? std::optional(Has(yes)) : std::nullopt;
}

void Arguments::Forbid(const std::vector<std::string>& names, const std::string& reason) const {
  for (const std::string& name : names) {
    if (Has(name)) Reject("{} {}", name, reason);
  }
}

}  // namespace edgewise::cli
