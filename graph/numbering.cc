#include "graph/numbering.h"

#include <string>

namespace edgewise::graph {
namespace {

constexpr std::uint64_t kFreeDenseSlots = 1U << 16U;
constexpr std::uint64_t kDenseSlotsPerVertex = 16;

}  // namespace

bool Numbering::Has(std::string_view id) const {
  const std::optional<std::uint64_t> number = AsNumber(id);
  if (!number) return by_text_.Find(id).has_value();
  return (*number < dense_.size() && dense_[*number] != kNone) || sparse_.contains(*number);
}

VertexId Numbering::VertexOf(std::string_view id) {
  if (const std::optional<std::uint64_t> number = AsNumber(id)) return VertexOf(*number);
  if (const std::optional<VertexId> known = by_text_.Find(id)) return *known;
  const VertexId vertex = ids_.Append(id);
  by_text_.Add(vertex);
  return vertex;
}

VertexId Numbering::FindOrAdd(std::uint64_t number) {
  const auto known = sparse_.find(number);
  const bool is_new = known == sparse_.end();
  const VertexId vertex = is_new ? ids_.Append(std::to_string(number)) : known->second;
  if (number < kFreeDenseSlots + kDenseSlotsPerVertex * ids_.size()) {
    if (number >= dense_.size()) dense_.resize(number + 1, kNone);
    dense_[number] = vertex;
  } else if (is_new) {
    sparse_.emplace(number, vertex);
  }
  return vertex;
}

}  // namespace edgewise::graph
