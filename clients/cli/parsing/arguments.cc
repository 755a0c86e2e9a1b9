#include "clients/cli/parsing/arguments.h"

#include <charconv>
#include <cmath>
#include <ranges>

#include "common/errors.h"
#include "common/text.h"

namespace edgewise::cli {
namespace {

constexpr double kLeastSeconds = 0.1;
constexpr double kMostBytes = 0x1p62;

template <typename T>
std::optional<T> Parse(const std::string& text) {
  T value{};
  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, value);
  return error == std::errc() && end == last ? std::optional(value) : std::nullopt;
}

using Units = std::map<std::string, double>;

std::optional<double> ParseWithUnit(const std::string& text, const Units& units) {
  const std::size_t end = text.find_last_of("0123456789.") + 1;
  const std::optional<double> number = Parse<double>(text.substr(0, end));
  const auto unit = units.find(Lowercase(Trim(std::string_view(text).substr(end))));
  return number && unit != units.end() ? std::optional(*number * unit->second) : std::nullopt;
}

}  // namespace

Duration ParseTime(const std::string& name, const std::string& text, double least) {
  const std::optional<double> seconds =
      ParseWithUnit(text, {{"", 1}, {"s", 1}, {"m", 60}, {"h", 3600}, {"d", 86400}});
  if (!seconds)
    Reject("{} takes a time, such as 30, 30s, 5m, 2h or 7d, not {}", name, Quoted(text));
  if (*seconds < least || *seconds > kMostSeconds)
    Reject("{} must be from {} to {} seconds, not {}", name, least, kMostSeconds, *seconds);
  return FromSeconds(*seconds);
}

std::vector<std::string> Arguments::Words(const std::string& name) const {
  return Has(name) ? values_.at(name) : std::vector<std::string>();
}

std::vector<std::string> Arguments::List(const std::string& name) const {
  std::vector<std::string> items;
  const std::string text = Text(name);
  for (const auto item : std::views::split(text, ','))
    items.emplace_back(Trim({item.begin(), item.end()}));
  return items;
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

std::optional<Duration> Arguments::Time(const std::string& name) const {
  return Has(name) ? std::optional(ParseTime(name, Text(name), kLeastSeconds)) : std::nullopt;
}

std::optional<std::uint64_t> Arguments::Size(const std::string& name) const {
  if (!Has(name)) return std::nullopt;
  Units units = {{"", 1}, {"b", 1}};
  for (double factor = 1; const std::string prefix : {"k", "m", "g", "t"})
    units[prefix] = units[prefix + "b"] = units[prefix + "ib"] = factor *= 1024;
  const std::optional<double> bytes = ParseWithUnit(Text(name), units);
  if (!bytes || *bytes < 1 || *bytes > kMostBytes)
    Reject("{} takes a size, such as 512M or 8G, not {}", name, Quoted(Text(name)));
  return static_cast<std::uint64_t>(*bytes);
}

std::optional<bool> Arguments::Either(const std::string& yes, const std::string& no) const {
  if (Has(yes) && Has(no)) Reject("{} and {} exclude each other; drop one", yes, no);
  return Has(yes) || Has(no) ? std::optional(Has(yes)) : std::nullopt;
}

Arguments Arguments::Moved(const std::string& from, const std::string& to) const {
  Values values = values_;
  if (const auto moved = values.extract(from))
    values[to].insert(values[to].begin(), moved.mapped().begin(), moved.mapped().end());
  return Arguments(std::move(values));
}

void Arguments::Forbid(const std::vector<std::string>& names, const std::string& reason) const {
  for (const std::string& name : names) {
    if (Has(name)) Reject("{} {}", name, reason);
  }
}

}  // namespace edgewise::cli
