// Matching on a variant.
#pragma once

#include <utility>
#include <variant>

namespace edgewise::inline common {

template <typename... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <typename... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

// Calls the case that takes what `value` holds.
template <typename Variant, typename... Cases>
decltype(auto) Match(Variant&& value, Cases... cases) {
  return std::visit(Overloaded{std::move(cases)...}, std::forward<Variant>(value));
}

}  // namespace edgewise::inline common
