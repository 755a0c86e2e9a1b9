// "&quot;" and "&#34;", with which GML and Pajek files spell what their quotes cannot hold.
#pragma once

#include <string>
#include <string_view>

namespace edgewise::graph {

// Decodes characters by number and by their names in HTML. Any other ampersand stays as it is.
std::string DecodeEntities(std::string_view text);

// Encodes quotes, control characters, an ampersand that could be misread, and if `to_ascii` all
// that is not ASCII. `text` is UTF-8.
std::string EncodeEntities(std::string_view text, bool to_ascii);

}  // namespace edgewise::graph
