#include "graph/io/sources/encoding.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>

#include "common/errors.h"
#include "common/text.h"

namespace edgewise::graph {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kMaxCharacterBytes = 16;  // In any encoding, with the escapes before it.

constexpr std::array<std::pair<std::string_view, const char*>, 5> kMarks = {
    {{kByteOrderMark, "UTF-8"},
     {"\xFF\xFE\0\0"sv, "UTF-32LE"},
     {"\0\0\xFE\xFF"sv, "UTF-32BE"},
     {"\xFF\xFE", "UTF-16LE"},
     {"\xFE\xFF", "UTF-16BE"}}};

}  // namespace

Decoder::Decoder(const std::string& encoding) : handle_(iconv_open("UTF-8", encoding.c_str())) {
  if (reinterpret_cast<std::intptr_t>(handle_) == -1)
    Reject("the encoding {} is not known; `iconv --list` shows those that are", Quoted(encoding));
}

std::size_t Decoder::DecodeSome(std::string_view& in, std::span<char> out) {
  char* from = const_cast<char*>(in.data());  // iconv only reads it.
  char* to = out.data();
  std::size_t unread = in.size();
  std::size_t room = out.size();
  iconv(handle_, &from, &unread, &to, &room);
  in.remove_prefix(in.size() - unread);
  return out.size() - room;
}

std::optional<std::string> Decoder::Decode(std::string_view in) {
  std::string text(4 * in.size(), '\0');
  text.resize(DecodeSome(in, text));
  return in.empty() ? std::optional(std::move(text)) : std::nullopt;
}

std::optional<std::string> MarkedEncodingOf(Input& bytes) {
  for (const auto& [mark, encoding] : kMarks) {
    if (bytes.Peek(mark.size()) == mark) return encoding;
  }
  return std::nullopt;
}

ByteSource Decoded(Input& bytes, const std::string& encoding) {
  return [&bytes, encoding, decoder = std::make_shared<Decoder>(encoding),
          line = std::uint64_t{1}](std::span<char> out) mutable {
    std::size_t count = 0;
    while (count == 0 && !bytes.Peek(kMaxCharacterBytes).empty()) {
      std::string_view rest = bytes.ahead();
      count = decoder->DecodeSome(rest, out);
      if (rest.size() == bytes.ahead().size()) {
        Reject("{}: line {}: this is not {} text, or it is cut short; --encoding names another",
               bytes.name(), line, Printable(encoding));
      }
      bytes.Skip(bytes.ahead().size() - rest.size());
    }
    line += std::ranges::count(out.first(count), '\n');
    return count;
  };
}

void AppendCharacter(std::string& out, char32_t code) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  out.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(code, bytes.data()));
}

char32_t TakeCharacter(std::string_view& text) {
  utf8proc_int32_t code = 0;
  text.remove_prefix(utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                      std::ssize(text), &code));
  return code;
}

}  // namespace edgewise::graph
