// What the user gave for the parameters of a command.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "common/clock.h"

namespace edgewise::cli {

// Seconds, or a number with s, m, h or d. `name` is for the message.
Duration ParseTime(const std::string& name, const std::string& text, double least);

// Each getter takes a parameter's name, and refuses a value that is not of its kind.
class Arguments {
 public:
  using Values = std::map<std::string, std::vector<std::string>>;
  using Limits = std::numeric_limits<std::int64_t>;

  explicit Arguments(Values values) : values_(std::move(values)) {}

  bool Has(const std::string& name) const { return values_.contains(name); }
  std::vector<std::string> Words(const std::string& name) const;
  // What stands between its commas.
  std::vector<std::string> List(const std::string& name) const;
  std::string Text(const std::string& name, const std::string& otherwise = "") const;
  std::optional<std::int64_t> Integer(const std::string& name, std::int64_t least = Limits::min(),
                                      std::int64_t most = Limits::max()) const;
  std::optional<double> Number(const std::string& name) const;
  std::optional<Duration> Time(const std::string& name) const;
  // Bytes, or a number with K, M, G or T for a power of 1024, with or without "B" or "iB".
  std::optional<std::uint64_t> Size(const std::string& name) const;
  // True for `yes`, false for `no`; both at once are refused.
  std::optional<bool> Either(const std::string& yes, const std::string& no) const;

  // With the words of `from` in front of those of `to` instead.
  Arguments Moved(const std::string& from, const std::string& to) const;

  // Refuses each of `names` that was given, with "NAME `reason`".
  void Forbid(const std::vector<std::string>& names, const std::string& reason) const;

 private:
  Values values_;
};

}  // namespace edgewise::cli
