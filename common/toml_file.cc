#include "common/toml_file.h"

#include <cmath>
#include <limits>

#include "common/errors.h"
#include "common/small_file.h"
#include "common/text.h"

namespace edgewise::inline common {
namespace {

constexpr std::size_t kMostBytes = 32 << 10;  // Which also bounds how deep the parser recurses.

}  // namespace

void TomlEntry::Refuse(std::string_view fault) const {
  Reject("{}: line {}: {} {}", Printable(path), node.source().begin.line, Printable(key), fault);
}

std::vector<std::pair<std::string, TomlEntry>> TomlEntry::Members() const {
  if (!node.is_table()) Refuse("must be a table");
  std::vector<std::pair<std::string, TomlEntry>> members;
  for (const auto& [name, member] : *node.as_table()) {
    const std::string text(name.str());
    members.emplace_back(text, TomlEntry{path, key.empty() ? text : key + '.' + text, member});
  }
  return members;
}

std::optional<TomlEntry> TomlEntry::Find(std::string_view name) const {
  for (const auto& [other, member] : Members()) {
    if (other == name) return member;
  }
  return std::nullopt;
}

std::vector<TomlEntry> TomlEntry::Items() const {
  if (!node.is_array()) return {*this};
  std::vector<TomlEntry> items;
  for (const toml::node& item : *node.as_array()) items.push_back({path, key, item});
  return items;
}

bool TomlEntry::Flag() const {
  const std::optional<bool> value = node.value_exact<bool>();
  if (!value) Refuse("must be true or false");
  return *value;
}

std::int64_t TomlEntry::Integer(std::int64_t least, std::int64_t most) const {
  const std::optional<std::int64_t> value = node.value_exact<std::int64_t>();
  const std::string rule = most == std::numeric_limits<std::int64_t>::max()
                               ? fmt::format("must be a whole number from {} up", least)
                               : fmt::format("must be a whole number from {} to {}", least, most);
  if (!value) Refuse(rule);
  if (*value < least || *value > most) Refuse(fmt::format("{}, not {}", rule, *value));
  return *value;
}

double TomlEntry::Number() const {
  if (const auto whole = node.value_exact<std::int64_t>()) return static_cast<double>(*whole);
  const std::optional<double> value = node.value_exact<double>();
  if (!value || !std::isfinite(*value)) Refuse("must be a number");
  return *value;
}

std::string TomlEntry::Text() const {
  std::optional<std::string> value = node.value_exact<std::string>();
  if (!value) Refuse("must be text in quotes");
  return std::move(*value);
}

TomlFile::TomlFile(std::string path) : path_(std::move(path)) {
  try {
    table_ = toml::parse(ReadSmallFile(path_, kMostBytes));
  } catch (const toml::parse_error& error) {
    Reject("{}: line {}: this is not TOML: {}", Printable(path_), error.source().begin.line,
           Printable(error.description()));
  }
}

}  // namespace edgewise::inline common
