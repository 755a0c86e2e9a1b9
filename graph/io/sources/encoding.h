// Turns text in other encodings into UTF-8, with iconv.
#pragma once

#include <iconv.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "graph/io/sources/input.h"

namespace edgewise::graph {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

class Decoder {
 public:
  // Refuses an encoding that iconv does not know.
  explicit Decoder(const std::string& encoding);
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;
  ~Decoder() { iconv_close(handle_); }

  // Takes whole characters off `in` while `out` has room, and returns how many bytes it wrote.
  std::size_t DecodeSome(std::string_view& in, std::span<char> out);
  // Nothing, unless all of `in` is text in the encoding.
  std::optional<std::string> Decode(std::string_view in);

 private:
  iconv_t handle_;
};

// What the byte order mark says, if there is one.
std::optional<std::string> MarkedEncodingOf(Input& bytes);

// `bytes` outlives the source. Bytes that are no text in the encoding are an error.
ByteSource Decoded(Input& bytes, const std::string& encoding);

// For characters that formats write by number. The code is that of a Unicode scalar value.
void AppendCharacter(std::string& out, char32_t code);
// Takes the first character off well-formed UTF-8.
char32_t TakeCharacter(std::string_view& text);

}  // namespace edgewise::graph
