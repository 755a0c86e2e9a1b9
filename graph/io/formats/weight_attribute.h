// Which of the things that a file says of an edge is its weight.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "graph/io/keeper.h"
#include "graph/io/reading.h"

namespace edgewise::graph {

// The one that --weight-column names, or else "weight".
std::string WeightName(const ReadOptions& options);

// Refuses a name that is not among those that edges have.
[[noreturn]] void RejectWeightName(std::string_view name, std::span<const std::string> names);

// For formats whose rows have no names and start with the two ids. From 0.
std::size_t WeightPosition(const ReadOptions& options, const std::string& file);

// For formats that declare no keys. The first edge with a weight settles how it is spelled, so that
// an edge without `length` is not weighed by its `Length`. Without a `weight`, `value` will do.
class WeightAttribute {
 public:
  explicit WeightAttribute(const Reading& reading) : reading_(reading) {}

  std::optional<std::string_view> Among(std::span<const Attribute> attributes);

  // Empty until that is settled.
  std::string key() const { return key_.value_or(""); }

 private:
  const Reading& reading_;
  std::optional<std::string> key_;
};

}  // namespace edgewise::graph
