// Each id has a loose form, which those that look alike share. Most ids are their own, so only the
// others are hashed, and the rest are then looked up among them.
#include "graph/lookalikes.h"

#include <absl/container/flat_hash_map.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <new>
#include <string>

#include "common/text.h"
#include "graph/numbering.h"

namespace edgewise::graph {
namespace {

constexpr std::uint64_t kMaxExponent = 30;

constexpr bool IsSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool IsAscii(char c) { return static_cast<unsigned char>(c) < 0x80; }

// If so, the id is its own loose form.
bool IsPlain(std::string_view id) {
  return std::ranges::all_of(id, [](char c) {
    return IsAscii(c) && c > ' ' && (c < 'A' || c > 'Z') && c != '.' && c != '+';
  });
}

// Also turns Unicode's many blanks into the usual one, and drops characters that have no width.
std::string Casefolded(std::string_view id) {
  if (std::ranges::all_of(id, IsAscii)) return Lowercase(id);
  constexpr auto kOptions = static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_COMPAT |
                                                           UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
  utf8proc_uint8_t* folded = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(id.data()),
                                             std::ssize(id), &folded, kOptions);
  const std::unique_ptr<void, decltype(&std::free)> owner(folded, std::free);
  if (size < 0) throw std::bad_alloc();  // Ids are UTF-8, so nothing else can go wrong.
  return {folded, folded + size};
}

// Those at the ends go, and each run of others becomes one space. But blanks that pad a number
// stay, as zeros do: "A  7" is to "A 7" as 007 is to 7.
std::string WithTidyBlanks(std::string id) {
  const auto is_untidy = [](char a, char b) { return IsSpace(a) && (a != ' ' || IsSpace(b)); };
  if (id.empty() || (!IsSpace(id.front()) && !IsSpace(id.back()) &&
                     std::ranges::adjacent_find(id, is_untidy) == id.end()))
    return id;
  std::string tidy;
  std::size_t blanks = 0;
  for (const char c : id) {
    if (!IsSpace(c) && blanks > 0 && !tidy.empty()) tidy.append(IsDigit(c) ? blanks : 1, ' ');
    blanks = IsSpace(c) ? blanks + 1 : 0;
    if (blanks == 0) tidy += c;
  }
  return tidy;
}

// pandas writes 2 as 2.0, R writes 100000 as 1e+05, and NumPy 20 as 2.000e+01. Zeros in front stay.
void RespellNumber(std::string& id) {
  if (!IsDecimal(id)) return;
  if (const std::size_t e = id.find("e+"); e != std::string::npos) {
    const std::size_t first_digit = std::min(id.find_first_not_of('0', e + 2), id.size() - 1);
    const std::uint64_t exponent = AsNumber(id.substr(first_digit)).value_or(kMaxExponent + 1);
    if (exponent > kMaxExponent) return;
    const std::size_t point = std::min(id.find('.'), e);
    id.erase(e).erase(point, 1).append(exponent, '0').insert(point + exponent, ".");
  }
  if (id.find('.') == std::string::npos || id.find('e') != std::string::npos) return;
  id.erase(id.find_last_not_of('0') + 1);
  if (id.ends_with('.')) id.pop_back();
}

std::string LooseForm(std::string_view id) {
  std::string form = WithTidyBlanks(Casefolded(id));
  RespellNumber(form);
  return form;
}

}  // namespace

std::vector<Lookalike> FindLookalikes(const IdTable& ids) {
  const std::hash<std::string_view> hash;
  absl::flat_hash_map<std::size_t, VertexId> models;  // By the hash of the loose form.
  std::vector<Lookalike> found;
  std::size_t others = 0;
  for (VertexId v = 0; v < ids.size(); ++v) others += IsPlain(ids[v]) ? 0 : 1;
  if (others == 0) return found;
  models.reserve(others);
  const auto compare = [&](VertexId v, VertexId model) {
    if (LooseForm(ids[v]) == LooseForm(ids[model])) found.push_back({v, model});
  };
  for (VertexId v = 0; v < ids.size(); ++v) {
    if (IsPlain(ids[v])) continue;
    const auto [model, is_new] = models.try_emplace(hash(LooseForm(ids[v])), v);
    if (!is_new) compare(v, model->second);
  }
  for (VertexId v = 0; v < ids.size(); ++v) {
    const auto model = IsPlain(ids[v]) ? models.find(hash(ids[v])) : models.end();
    if (model != models.end()) compare(v, model->second);
  }
  return found;
}

}  // namespace edgewise::graph
