// Gives each id a vertex, in the order of first mention.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>
#include <vector>

#include "common/text.h"
#include "graph/id_table.h"

namespace edgewise::graph {

// Whether these digits are the one plain spelling of a number. "7" is, and "007" is not.
constexpr bool SpellsItsNumber(std::string_view digits) {
  return !digits.empty() && digits.size() <= std::numeric_limits<std::uint64_t>::digits10 &&
         (digits.front() != '0' || digits.size() == 1);
}

// The number that an id is the one plain spelling of.
constexpr std::optional<std::uint64_t> AsNumber(std::string_view id) {
  if (!SpellsItsNumber(id)) return std::nullopt;
  std::uint64_t number = 0;
  for (const char c : id) {
    if (!IsDigit(c)) return std::nullopt;
    number = number * 10 + (c - '0');
  }
  return number;
}

// Most large graphs have numbers for ids, and those are found without a look at any text.
class Numbering {
 public:
  static constexpr VertexId kNone = std::numeric_limits<VertexId>::max();

  // New ids go into `ids`, which starts empty and outlives this.
  explicit Numbering(IdTable& ids) : ids_(ids), by_text_(ids) {}

  bool Has(std::string_view id) const;
  VertexId VertexOf(std::string_view id);
  VertexId VertexOf(std::uint64_t number) {
    const VertexId known = Find(number);
    return known != kNone ? known : Add(number);
  }

  // Threads may call it together. It gives kNone for a new number.
  VertexId Find(std::uint64_t number) const {
    if (number < dense_.size()) return dense_[number];
    const auto known = sparse_.find(number);
    return known == sparse_.end() ? kNone : known->second;
  }

  // Says that VertexOf(number) will be asked for soon. Unless this is inlined at once, GCC takes it
  // for a function without effect, and drops the call.
  [[gnu::always_inline, gnu::flatten]] void Prefetch(std::uint64_t number) const {
    number < dense_.size() ? __builtin_prefetch(&dense_[number]) : sparse_.prefetch(number);
  }
  [[gnu::always_inline]] void Prefetch(std::string_view text) const { by_text_.Prefetch(text); }

 private:
  VertexId Add(std::uint64_t number);
  void Widen(std::uint64_t number);

  IdTable& ids_;
  IdIndex by_text_;              // The ids that are no numbers.
  std::vector<VertexId> dense_;  // By number. It grows only in step with the count of vertices.
  absl::flat_hash_map<std::uint64_t, VertexId> sparse_;  // The numbers beyond that.
};

}  // namespace edgewise::graph
