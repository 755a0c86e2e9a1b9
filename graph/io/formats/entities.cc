#include "graph/io/formats/entities.h"

#include <fmt/format.h>

#include <charconv>
#include <cstdint>
#include <map>
#include <optional>

#include "graph/io/sources/encoding.h"
#include "graph/io/word_reader.h"
#include "graph/numbering.h"

namespace edgewise::graph {
namespace {

constexpr std::size_t kMaxEntityBytes = 12;
// Those of HTML 4. Each name has the code after the one before it, or the one that stands before
// it.
constexpr std::string_view kNames =
    "34 quot 38 amp apos 60 lt 62 gt 160 nbsp iexcl cent pound curren yen brvbar sect uml copy "
    "ordf laquo not shy reg macr deg plusmn sup2 sup3 acute micro para middot cedil sup1 ordm "
    "raquo frac14 frac12 frac34 iquest Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil "
    "Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde "
    "Ouml times Oslash Ugrave Uacute Ucirc Uuml Yacute THORN szlig agrave aacute acirc atilde "
    "auml aring aelig ccedil egrave eacute ecirc euml igrave iacute icirc iuml eth ntilde "
    "ograve oacute ocirc otilde ouml divide oslash ugrave uacute ucirc uuml yacute thorn yuml "
    "338 OElig oelig 352 Scaron scaron 376 Yuml 402 fnof 710 circ 732 tilde 913 Alpha Beta "
    "Gamma Delta Epsilon Zeta Eta Theta Iota Kappa Lambda Mu Nu Xi Omicron Pi Rho 931 Sigma Tau "
    "Upsilon Phi Chi Psi Omega 945 alpha beta gamma delta epsilon zeta eta theta iota kappa "
    "lambda mu nu xi omicron pi rho sigmaf sigma tau upsilon phi chi psi omega 977 thetasym "
    "upsih 982 piv 8194 ensp emsp 8201 thinsp 8204 zwnj zwj lrm rlm 8211 ndash mdash 8216 lsquo "
    "rsquo sbquo 8220 ldquo rdquo bdquo 8224 dagger Dagger bull 8230 hellip 8240 permil 8242 "
    "prime Prime 8249 lsaquo rsaquo 8254 oline 8260 frasl 8364 euro 8465 image 8472 weierp 8476 "
    "real 8482 trade 8501 alefsym 8592 larr uarr rarr darr harr 8629 crarr 8656 lArr uArr rArr "
    "dArr hArr 8704 forall 8706 part exist 8709 empty 8711 nabla isin notin 8715 ni 8719 prod "
    "8721 sum minus 8727 lowast 8730 radic 8733 prop infin 8736 ang 8743 and or cap cup int "
    "8756 there4 8764 sim 8773 cong 8776 asymp 8800 ne equiv 8804 le ge 8834 sub sup nsub 8838 "
    "sube supe 8853 oplus 8855 otimes 8869 perp 8901 sdot 8968 lceil rceil lfloor rfloor 9001 "
    "lang rang 9674 loz 9824 spades 9827 clubs 9829 hearts diams ";

std::map<std::string_view, char32_t> ListNames() {
  std::map<std::string_view, char32_t> codes;
  char32_t next = 0;
  for (WordReader words(kNames); !words.empty();) {
    const std::string_view word = words.Next();
    IsCount(word) ? void(next = static_cast<char32_t>(AsNumber(word).value_or(0)))
                  : void(codes[word] = next++);
  }
  return codes;
}

// `name` is what stands between & and ;.
std::optional<char32_t> CharacterNamed(std::string_view name) {
  static const std::map<std::string_view, char32_t> codes = ListNames();
  if (const auto known = codes.find(name); known != codes.end()) return known->second;
  if (!name.starts_with('#')) return std::nullopt;
  const bool is_hex = name.starts_with("#x") || name.starts_with("#X");
  name.remove_prefix(is_hex ? 2 : 1);
  std::uint32_t code = 0;
  const char* const end = std::from_chars(name.begin(), name.end(), code, is_hex ? 16 : 10).ptr;
  const bool is_scalar = code > 0 && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
  return end == name.end() && is_scalar ? std::optional<char32_t>(code) : std::nullopt;
}

}  // namespace

std::string DecodeEntities(std::string_view text) {
  std::string decoded;
  while (!text.empty()) {
    const std::size_t end =
        text.front() == '&' ? text.substr(0, kMaxEntityBytes).find(';') : std::string_view::npos;
    const std::optional<char32_t> character =
        end == std::string_view::npos ? std::nullopt : CharacterNamed(text.substr(1, end - 1));
    character ? AppendCharacter(decoded, *character) : decoded.push_back(text.front());
    text.remove_prefix(character ? end + 1 : 1);
  }
  return decoded;
}

std::string EncodeEntities(std::string_view text, bool to_ascii) {
  std::string encoded;
  while (!text.empty()) {
    const char32_t code = TakeCharacter(text);
    const bool may_open_entity =
        code == '&' && text.substr(0, kMaxEntityBytes).find(';') != std::string_view::npos;
    if (may_open_entity || (to_ascii && code == '&')) {
      encoded += "&amp;";
    } else if (to_ascii && code == '"') {
      encoded += "&quot;";
    } else if (code == '"' || code < ' ' || (to_ascii && code > '~')) {
      encoded += fmt::format("&#{};", static_cast<std::uint32_t>(code));
    } else {
      AppendCharacter(encoded, code);
    }
  }
  return encoded;
}

}  // namespace edgewise::graph
