#include "graph/io/table/names.h"

#include <algorithm>
#include <array>
#include <functional>

#include "common/errors.h"
#include "common/text.h"
#include "graph/numbering.h"

namespace edgewise::graph {
namespace {

using namespace std::string_view_literals;

struct Roles {
  std::string_view source;
  std::string_view target;
  bool is_usual = false;
};

constexpr std::array kRoles = std::to_array<Roles>({{"source", "target", true},
                                                    {"source", "destination", true},
                                                    {"from", "to", true},
                                                    {"src", "dst", true},
                                                    {"src", "dest", true},
                                                    {"origin", "destination", true},
                                                    {"u", "v", true},
                                                    {"node1", "node2", true},
                                                    {"source", "dest"},
                                                    {"source", "sink"},
                                                    {"src", "tgt"},
                                                    {"src", "trg"},
                                                    {"origin", "dest"},
                                                    {"start", "end"},
                                                    {"start", "stop"},
                                                    {"init", "term"},
                                                    {"subject", "object"},
                                                    {"ego", "alter"},
                                                    {"bus0", "bus1"},
                                                    {"nodea", "nodeb"},
                                                    {"sender", "receiver"},
                                                    {"sender", "recipient"}});

// What may stand before or after a role: from_node, SourceName, node_from.
constexpr std::array kUsualStems = {""sv, "id"sv, "node"sv, "nodeid"sv};
constexpr std::array kOtherStems = {"name"sv,    "label"sv,     "vertex"sv, "index"sv,
                                    "nid"sv,     "bus"sv,       "stop"sv,   "stopid"sv,
                                    "station"sv, "stationid"sv, "airport"sv};

constexpr std::array kVertexNames = {"id"sv,     "node"sv,     "nodeid"sv,   "nodes"sv,
                                     "vertex"sv, "vertexid"sv, "vertices"sv, "osmid"sv,
                                     "index"sv,  "name"sv,     "label"sv};

bool IsAmong(std::span<const std::string_view> words, std::string_view word) {
  return std::ranges::find(words, word) != words.end();
}

// Adds the pairs whose source is in this column.
void MatchRoles(const Row& names, std::size_t column, const Roles& roles,
                std::vector<NamedEnds>& found) {
  const std::string& name = names[column];
  const bool is_before = name.starts_with(roles.source);
  if (!is_before && !name.ends_with(roles.source)) return;
  const std::string stem =
      name.substr(is_before ? roles.source.size() : 0, name.size() - roles.source.size());
  if (!IsAmong(kUsualStems, stem) && !IsAmong(kOtherStems, stem)) return;
  const std::string partner =
      is_before ? std::string(roles.target) + stem : stem + std::string(roles.target);
  for (std::size_t other = 0; other < names.size(); ++other) {
    if (names[other] == partner)
      found.push_back({column, other, roles.is_usual && IsAmong(kUsualStems, stem)});
  }
}

}  // namespace

std::string Folded(std::string_view name) {
  std::string folded = Lowercase(name);
  if (!IsDecimal(name))
    std::erase_if(folded, [](char c) { return " _-.:,~()"sv.find(c) != std::string_view::npos; });
  return folded;
}

std::optional<std::size_t> FindName(std::span<const std::string> names, std::string_view name) {
  const bool is_as_written = std::ranges::count(names, name) > 0;
  const std::string folded = Folded(name);
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (is_as_written ? names[i] != name : Folded(names[i]) != folded) continue;
    if (found) {
      Reject("{} may mean {} or {}; give it as it is written, or by its position", Quoted(name),
             Quoted(names[*found]), Quoted(names[i]));
    }
    found = i;
  }
  return found;
}

bool NamesTypes(std::string_view name) {
  const std::string folded = Folded(name);
  return folded.starts_with("type") && std::ranges::all_of(folded.substr(4), IsDigit);
}

bool IsName(std::string_view column) { return !std::ranges::all_of(column, IsDigit); }

std::vector<NamedEnds> FindNamedEnds(const Row& names) {
  constexpr std::size_t kEnough = 100;  // Of a header with thousands, each would cost a pass.
  Row folded;
  for (const std::string& name : names) folded.push_back(Folded(name.substr(0, name.find('(', 2))));
  std::vector<NamedEnds> found;
  for (std::size_t column = 0; column < names.size() && found.size() < kEnough; ++column) {
    for (const Roles& roles : kRoles) MatchRoles(folded, column, roles, found);
  }
  if (std::ranges::any_of(found, &NamedEnds::is_usual))
    std::erase_if(found, std::not_fn(&NamedEnds::is_usual));
  return found;
}

bool AreTwins(std::string_view first, std::string_view second) {
  const std::string a = Folded(first);
  const std::string b = Folded(second);
  const std::size_t at = std::ranges::mismatch(a, b).in1 - a.begin();
  if (first.size() != second.size() || a.size() != b.size() || at == a.size() ||
      a.substr(at + 1) != b.substr(at + 1))
    return false;
  if (IsDecimal(a) || std::ranges::count_if(a, IsDigit) > int{IsDigit(a[at])}) return false;
  const std::string marks = {a[at], b[at]};
  return marks == "12" || marks == "01" || (at + 1 == a.size() && (marks == "ab" || marks == "ij"));
}

bool AreSerial(std::string_view first, std::string_view second, std::string_view third) {
  if (!AreTwins(first, second)) return false;
  std::string next(second);
  ++next.back();
  return next == third;
}

bool NamesVertices(std::string_view name) { return IsAmong(kVertexNames, Folded(name)); }

std::optional<std::size_t> FindVertexColumn(const Row& names) {
  for (const std::string_view name : kVertexNames) {
    const auto found = std::ranges::find(names, name, Folded);
    if (found != names.end()) return found - names.begin();
  }
  return std::nullopt;
}

bool AreNumbered(std::span<const std::string> names) {
  std::uint64_t next = 0;
  return std::ranges::all_of(names,
                             [&](const std::string& name) { return AsNumber(name) == next++; });
}

Naming NamingOf(const Row& row, const ReadOptions& options) {
  Row asked = {options.source_column, options.target_column, options.weight_column};
  std::erase_if(asked, std::not_fn(IsName));
  const auto is_there = [&](const std::string& name) {
    return std::ranges::count(row, Folded(name), Folded) > 0;
  };
  if (!asked.empty() && std::ranges::all_of(asked, is_there)) return Naming::kAskedFor;
  const std::vector<NamedEnds> pairs = FindNamedEnds(row);
  if (pairs.empty())
    return row.size() >= 2 && AreTwins(row[0], row[1]) ? Naming::kLikeIds : Naming::kNone;
  const std::string source = Folded(row[pairs.front().source]);
  return pairs.front().is_usual && source != "u" && source != "node1" ? Naming::kClear
                                                                      : Naming::kLikeIds;
}

std::optional<Row> NamesIn(std::string_view line, std::size_t width, const ReadOptions& options) {
  for (const char delimiter : kDelimiters) {
    Row names = RowOf(line, delimiter);
    if (names.size() != width) continue;
    const bool names_weights =
        width > 2 && std::ranges::count(std::span(names).subspan(2), "weight", Folded) > 0;
    if (!names_weights && NamingOf(names, options) == Naming::kNone) continue;
    // "from here to there" is a sentence.
    const auto from = std::ranges::find(names, "from", Lowercase);
    const auto to = std::ranges::find(names, "to", Lowercase);
    if (delimiter != kBlanks || to == names.end() || std::abs(to - from) == 1) return names;
  }
  return std::nullopt;
}

}  // namespace edgewise::graph
