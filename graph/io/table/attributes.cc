#include "graph/io/table/attributes.h"

#include <algorithm>

#include "common/text.h"

namespace edgewise::graph {
namespace {

constexpr bool IsQuote(char c) { return c == '\'' || c == '"'; }

// The position of the first `stop` outside all strings and brackets, or else the size.
std::size_t FindAtTop(std::string_view text, char stop) {
  int depth = 0;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (quote != 0) {
      if (c == '\\') ++i;
      if (c == quote) quote = 0;
    } else if (c == stop && depth == 0) {
      return i;
    } else if (IsQuote(c)) {
      quote = c;
    } else {
      depth += int{c == '{' || c == '[' || c == '('} - int{c == '}' || c == ']' || c == ')'};
    }
  }
  return text.size();
}

std::string_view TakeUpTo(std::string_view& text, char stop) {
  const std::string_view taken = text.substr(0, FindAtTop(text, stop));
  text.remove_prefix(std::min(taken.size() + 1, text.size()));
  return Trim(taken);
}

std::string_view Unwrapped(std::string_view value) {
  const std::size_t open = value.find('(');
  if (value.ends_with(')') && open != std::string_view::npos &&
      (value.starts_with("np.") || value.starts_with("Decimal("))) {
    value = value.substr(open + 1, value.size() - open - 2);
  }
  const bool is_string = value.size() > 1 && IsQuote(value.front()) && IsQuote(value.back());
  return is_string ? value.substr(1, value.size() - 2) : value;
}

}  // namespace

std::size_t AttributesLength(std::string_view text) {
  if (!text.starts_with("{}") && !text.starts_with("{'") && !text.starts_with("{\"")) return 0;
  const std::size_t length = FindAtTop(text.substr(1), '}') + 2;
  return length <= text.size() ? length : 0;
}

std::optional<std::string_view> FindAttribute(std::string_view cell, std::string_view key) {
  std::optional<std::string_view> found;
  for (std::string_view rest = cell.substr(1, cell.size() - 2); !rest.empty();) {
    std::string_view entry = TakeUpTo(rest, ',');
    const std::string_view name = Unwrapped(TakeUpTo(entry, ':'));
    if (name == key) return Unwrapped(Trim(entry));
    if (Lowercase(name) == Lowercase(key)) found = Unwrapped(Trim(entry));
  }
  return found;
}

}  // namespace edgewise::graph
