#include "graph/numbering.h"

#include <string>

#include <algorithm>

#include "common/huge_pages.h"

namespace edgewise::graph {
namespace {

constexpr std::uint64_t kFreeDenseSlots = 1U << 16U;
constexpr std::uint64_t kDenseSlotsPerVertex = 16;

}  // namespace

bool Numbering::Has(std::string_view id) const {
  const std::optional<std::uint64_t> number = AsNumber(id);
  if (!number) return by_text_.Find(id).has_value();
  return Find(*number) != kNone;
}

VertexId Numbering::VertexOf(std::string_view id) {
  if (const std::optional<std::uint64_t> number = AsNumber(id)) return VertexOf(*number);
  if (const std::optional<VertexId> known = by_text_.Find(id)) return *known;
  const VertexId vertex = ids_.Append(id);
  by_text_.Add(vertex);
  return vertex;
}

VertexId Numbering::Add(std::uint64_t number) {
  const VertexId vertex = ids_.Append(std::to_string(number));
  if (number >= dense_.size() && number < kFreeDenseSlots + kDenseSlotsPerVertex * ids_.size())
    Widen(number);
  (number < dense_.size() ? dense_[number] : sparse_[number]) = vertex;
  return vertex;
}

// By a half at least, so that the sparse numbers are gone through only a few times.
void Numbering::Widen(std::uint64_t number) {
  const std::size_t size = std::max<std::size_t>(number + 1, dense_.size() + dense_.size() / 2);
  ReserveInHugePages(dense_, size);
  dense_.resize(size, kNone);
  for (const auto& [sparse, vertex] : sparse_) {
    if (sparse < size) dense_[sparse] = vertex;
  }
  absl::erase_if(sparse_, [size](const auto& entry) { return entry.first < size; });
}

}  // namespace edgewise::graph
