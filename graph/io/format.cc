#include "graph/io/format.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "common/errors.h"
#include "common/text.h"
#include "graph/io/line_reader.h"
#include "graph/io/word_reader.h"

namespace edgewise::graph {
namespace {

constexpr std::size_t kOpeningBytes = 1U << 16U;

// Signatures are tried in this order: from those that open a file to those that may come later.
constexpr std::array kFormats = {&kMatrixMarket, &kKonect,       &kTntp,   &kNodeLink,      &kGexf,
                                 &kGraphMl,      &kGml,          &kDimacs, &kPajek,         &kSnap,
                                 &kMetis,        &kGraphalytics, &kMatrix, &kAdjacencyList, &kSif,
                                 &kLgl,          &kParquet,      &kArrow,  &kEdgeList};

// There is at least one, though it may be empty.
std::vector<std::string_view> LinesOf(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const auto end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; });
    const std::string_view line(text.begin(), end);
    if (!Trim(line).empty()) lines.push_back(Trim(line));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  if (lines.empty()) lines.emplace_back();
  return lines;
}

// Lines of "# NAME", above lines that start with such names.
bool IsLikeLgl(Opening opening) {
  std::set<std::string_view> sources;
  std::vector<std::string_view> targets;
  for (const std::string_view line : opening) {
    WordReader words(line);
    const std::string_view first = words.Next();
    const std::string_view second = words.Next();
    if (!words.empty() ||
        (first != "#" && (sources.empty() || !(second.empty() || IsDecimal(second)))))
      return false;
    first == "#" ? void(sources.insert(second)) : targets.push_back(first);
  }
  return sources.size() > 1 &&
         std::ranges::any_of(targets, [&](auto id) { return sources.contains(id); });
}

// Nodes, a line of "#", and edges that start at those nodes.
bool IsLikeTgf(Opening opening) {
  const auto mark = std::ranges::find_if(opening, [](auto line) { return line.starts_with('#'); });
  if (mark == opening.begin() || opening.end() - mark < 2 || *mark != "#") return false;
  std::set<std::string_view> nodes;
  const auto is_new = [&](std::string_view line) {
    return nodes.insert(WordReader(line).Next()).second;
  };
  return std::all_of(opening.begin(), mark, is_new) && nodes.contains(WordReader(mark[1]).Next());
}

std::string_view ForeignFormatOf(Opening opening, std::string_view ending) {
  const std::string_view line = opening.front();
  if (ending == ".tgf" || IsLikeTgf(opening)) return "TGF";
  if (ending == ".vna" || line.starts_with("*node data") || line.starts_with("*tie data"))
    return "NetDraw's VNA";
  const std::string_view word = WordReader(line).Next();
  const bool is_dot_word = word == "digraph" || word == "graph" || word == "strict";
  if ((is_dot_word && line.ends_with('{')) || (word == "digraph" && line.ends_with('}')))
    return "Graphviz's DOT";
  if (line.starts_with("nodedef>")) return "GDF";
  if (ending == ".dl" || line == "dl" || line.starts_with("dl n=") || line.starts_with("dl n ="))
    return "UCINET's DL";
  if (line.starts_with("<!doctype html") || line.starts_with("<html")) return "a web page";
  if (line.starts_with("version https://git-lfs")) return "a pointer that Git LFS has not fetched";
  return "";
}

}  // namespace

std::span<const Format* const> AllFormats() { return kFormats; }

const Format& FormatNamed(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Format* format : kFormats) {
    if (format->name == Lowercase(name)) return *format;
    names.push_back(format->name);
  }
  if (const Format* format = FormatByEnding(fmt::format("graph.{}", name))) return *format;
  std::ranges::sort(names);
  Reject("the format {} is not known; there are {}", Quoted(name), fmt::join(names, ", "));
}

const Format* FormatByEnding(std::string_view file_name) {
  const std::string ending = FileName(file_name).ending;
  const auto found = std::ranges::find_if(kFormats, [&](const Format* format) {
    return std::ranges::count(format->endings, ending) > 0;
  });
  return ending.empty() || found == kFormats.end() ? nullptr : *found;
}

Detected DetectFormat(LineReader& file) {
  const std::string start = Lowercase(file.text().Peek(kOpeningBytes));
  const std::vector<std::string_view> opening = LinesOf(start);
  for (const Format* format : kFormats) {
    if (format->has_signature != nullptr && format->has_signature(opening)) return {format};
  }
  const std::string_view foreign = ForeignFormatOf(opening, FileName(file.name()).ending);
  if (!foreign.empty()) {
    Reject(
        "{}: this looks like {}, which edgewise does not read; save the graph as CSV or GraphML, "
        "or pass --format edgelist if it is one",
        file.name(), foreign);
  }
  const Format* const named = FormatByEnding(file.name());
  if ((named == nullptr || named == &kEdgeList) && IsLikeLgl(opening)) {
    Reject(
        "{}: line 1: this may be LGL, where # names a vertex, or an edge list with comments.\n  If "
        "it is LGL, pass --format lgl. If each row is an edge, pass --format edgelist.",
        file.name());
  }
  return named == nullptr || named == &kEdgeList ? Detected{&kEdgeList} : Detected{named, true};
}

}  // namespace edgewise::graph
