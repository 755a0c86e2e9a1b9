#include "common/text.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <utility>

#include "common/errors.h"

namespace edgewise::inline common {
namespace {

constexpr std::size_t kMaxQuotedBytes = 80;
constexpr std::size_t kMaxNameBytes = 255;

// The length of the character that `text` starts with, or 0 if it is not well-formed UTF-8.
std::size_t CharacterLength(std::string_view text) {
  const auto byte = [text](std::size_t i) { return static_cast<unsigned char>(text[i]); };
  const unsigned lead = byte(0);
  if (lead < 0x80) return 1;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  const std::size_t length = 2 + (lead >= 0xE0 ? 1 : 0) + (lead >= 0xF0 ? 1 : 0);
  if (text.size() < length) return 0;
  unsigned code = lead & (0xFFU >> (length + 1));
  for (std::size_t i = 1; i < length; ++i) {
    if ((byte(i) & 0xC0U) != 0x80) return 0;
    code = code << 6U | (byte(i) & 0x3FU);
  }
  const bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return overlong || surrogate || code > 0x10FFFF ? 0 : length;
}

// Whether a terminal or a viewer of logs would obey the character: as a command, as the end of a
// line, or by turning the text after it around.
bool IsControl(std::string_view character) {
  const auto is_in = [character](std::string_view first, std::string_view last) {
    return first <= character && character <= last;
  };
  return character < " " || is_in("\x7F", "\xC2\x9F") || is_in("\xE2\x80\xA8", "\xE2\x80\xAE") ||
         is_in("\xE2\x81\xA6", "\xE2\x81\xA9");
}

// Removes the run of digits that `text` starts with, and returns it in a form ordered by value.
std::pair<std::size_t, std::string_view> TakeNumber(std::string_view& text) {
  std::string_view digits(text.begin(), std::ranges::find_if_not(text, IsDigit));
  text.remove_prefix(digits.size());
  while (digits.starts_with('0')) digits.remove_prefix(1);
  return {digits.size(), digits};
}

}  // namespace

std::string Lowercase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c += 'a' - 'A';
  }
  return lower;
}

bool IsUtf8(std::string_view text) {
  while (!text.empty()) {
    const std::size_t length = CharacterLength(text);
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

std::string Printable(std::string_view text) {
  std::string printable;
  while (!text.empty()) {
    const std::size_t length = CharacterLength(text);
    if (length == 0 || IsControl(text.substr(0, length))) {
      printable += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
      text.remove_prefix(1);
    } else {
      printable += text.substr(0, length);
      text.remove_prefix(length);
    }
  }
  return printable;
}

std::string Quoted(std::string_view text) {
  return fmt::format("'{}{}'", Printable(text.substr(0, kMaxQuotedBytes)),
                     text.size() > kMaxQuotedBytes ? "..." : "");
}

std::string PercentDecoded(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    std::uint8_t byte = 0;
    const bool is_escape =
        text.size() >= 3 && text[0] == '%' &&
        std::from_chars(text.data() + 1, text.data() + 3, byte, 16).ptr == text.data() + 3;
    plain += is_escape ? static_cast<char>(byte) : text[0];
    text.remove_prefix(is_escape ? 3 : 1);
  }
  return plain;
}

std::string Counted(std::uint64_t count, std::string_view noun, std::string_view plural) {
  std::string digits = std::to_string(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  if (count == 1) return fmt::format("1 {}", noun);
  return plural.empty() ? fmt::format("{} {}s", digits, noun)
                        : fmt::format("{} {}", digits, plural);
}

std::string ByteSize(std::uint64_t bytes) {
  constexpr std::string_view kPrefixes = "KMGTPE";
  if (bytes < 1024) return fmt::format("{} B", bytes);
  const int power = (static_cast<int>(std::bit_width(bytes)) - 1) / 10;
  return fmt::format("{:.1f} {}iB", std::ldexp(static_cast<double>(bytes), -10 * power),
                     kPrefixes[power - 1]);
}

void CheckName(std::string_view what, std::string_view name) {
  const auto is_ascii_control = [](unsigned char c) { return c < ' ' || c == 0x7F; };
  if (name.empty() || name.size() > kMaxNameBytes || !IsUtf8(name) ||
      std::ranges::any_of(name, is_ascii_control)) {
    Reject("{} cannot be a {} name; use 1 to {} bytes of printable UTF-8", Quoted(name), what,
           kMaxNameBytes);
  }
}

std::vector<char*> NullTerminated(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

bool NaturalLess(std::string_view a, std::string_view b) {
  const bool less_as_written = a < b;  // Decides between "w01" and "w1".
  while (!a.empty() && !b.empty()) {
    if (IsDigit(a.front()) && IsDigit(b.front())) {
      const auto x = TakeNumber(a);
      const auto y = TakeNumber(b);
      if (x != y) return x < y;
    } else if (a.front() != b.front()) {
      return a < b;
    } else {
      a.remove_prefix(1);
      b.remove_prefix(1);
    }
  }
  return a.empty() && b.empty() ? less_as_written : a.empty();
}

}  // namespace edgewise::inline common
