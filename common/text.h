// Checking, ordering and quoting text that users wrote.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace edgewise::inline common {

constexpr bool IsBlank(char c) { return c == ' ' || c == '\t'; }
constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }

constexpr std::string_view Trim(std::string_view text) {
  while (!text.empty() && IsBlank(text.front())) text.remove_prefix(1);
  while (!text.empty() && IsBlank(text.back())) text.remove_suffix(1);
  return text;
}

// Lowers ASCII letters only.
std::string Lowercase(std::string_view text);

bool IsUtf8(std::string_view text);

// Replaces control characters and bytes that are not UTF-8 with \xNN.
std::string Printable(std::string_view text);

// For a message: printable, in single quotes, and cut short if long.
std::string Quoted(std::string_view text);

// With a byte for each %XX.
std::string PercentDecoded(std::string_view text);

// "1 edge", "12,345 edges". The plural, if not given, adds an s.
std::string Counted(std::uint64_t count, std::string_view noun, std::string_view plural = {});

// "512 B", "1.5 GiB".
std::string ByteSize(std::uint64_t bytes);

// Refuses a name for a graph, step or worker that is empty, long or not printable.
void CheckName(std::string_view what, std::string_view name);

// As exec takes its words.
std::vector<char*> NullTerminated(std::vector<std::string>& words);

// Orders runs of digits by value, so "w2" comes before "w10". Unequal texts are never equivalent.
bool NaturalLess(std::string_view a, std::string_view b);

}  // namespace edgewise::inline common
