#include "graph/io/formats/weight_attribute.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "common/errors.h"
#include "common/text.h"
#include "graph/io/table/names.h"

namespace edgewise::graph {

std::string WeightName(const ReadOptions& options) {
  return options.weight_column.empty() ? "weight" : options.weight_column;
}

void RejectWeightName(std::string_view name, std::span<const std::string> names) {
  constexpr std::size_t kMostShown = 30;
  Row shown;
  for (const std::string& other : names.first(std::min(names.size(), kMostShown)))
    shown.push_back(Quoted(other));
  if (shown.empty())
    Reject("there is no {} for an edge, nor anything else; read the graph without weights",
           Quoted(name));
  Reject("there is no {} for an edge; --weight-column names another, of {}", Quoted(name),
         fmt::join(shown, ", "));
}

std::size_t WeightPosition(const ReadOptions& options, const std::string& file) {
  constexpr std::size_t kAfterTheIds = 2;
  const std::string column = WeightName(options);
  if (Lowercase(column) == "weight") return kAfterTheIds;
  const std::uint64_t position = AsNumber(column).value_or(0);
  if (position <= kAfterTheIds) {
    Reject("{}: its columns have no names, so --weight-column takes a position from 3, not {}",
           file, Quoted(column));
  }
  return position - 1;
}

std::optional<std::string_view> WeightAttribute::Among(std::span<const Attribute> attributes) {
  const std::string wanted = WeightName(reading_.options);
  if (!key_) {
    if (attributes.empty() && !reading_.weighted()) return std::nullopt;
    Row keys;
    for (const Attribute& attribute : attributes) keys.push_back(attribute.key);
    std::ranges::sort(keys);
    keys.erase(std::ranges::unique(keys).begin(), keys.end());
    std::optional<std::size_t> found = FindName(keys, wanted);
    if (!found && reading_.options.weight_column.empty()) found = FindName(keys, "value");
    if (!found && reading_.weighted()) RejectWeightName(wanted, keys);
    if (!found) return std::nullopt;
    key_ = keys[*found];
  }
  std::optional<std::string_view> weight;
  for (const auto& [key, value] : attributes) {
    if (key == wanted && key_ != wanted && reading_.wants_weights())
      Reject("this edge has a {}, but earlier ones are weighed by their {}", Quoted(key),
             Quoted(*key_));
    if (key == key_ && std::exchange(weight, value) && reading_.wants_weights())
      Reject("the key {} is given twice", Quoted(key));
  }
  return weight;
}

}  // namespace edgewise::graph
