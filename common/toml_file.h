// Reading a TOML file, with messages that name the line and the key.
#pragma once

#include <toml++/toml.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace edgewise::inline common {

// A value in a file, which must outlive it. Each getter refuses one that is not of its kind.
struct TomlEntry {
  const std::string& path;
  std::string key;  // With the names of the tables around it.
  const toml::node& node;

  [[noreturn]] void Refuse(std::string_view fault) const;

  // Of a table.
  std::vector<std::pair<std::string, TomlEntry>> Members() const;
  std::optional<TomlEntry> Find(std::string_view name) const;
  // Of an array. Any other value stands for an array of itself.
  std::vector<TomlEntry> Items() const;

  bool Flag() const;
  std::int64_t Integer(std::int64_t least, std::int64_t most) const;
  double Number() const;
  std::string Text() const;
};

class TomlFile {
 public:
  explicit TomlFile(std::string path);

  TomlEntry root() const { return {path_, "", table_}; }

 private:
  std::string path_;
  toml::table table_;
};

}  // namespace edgewise::inline common
