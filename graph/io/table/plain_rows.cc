#include "graph/io/table/plain_rows.h"

#include <algorithm>
#include <limits>

#include "common/errors.h"
#include "common/in_parallel.h"
#include "common/text.h"

namespace edgewise::graph {
namespace {

// A run takes twice as much text each time, so no more is parsed in vain than has been of use.
constexpr std::size_t kFirstBytes = 1U << 8U;
constexpr std::size_t kPartBytes = 1U << 19U;
constexpr std::size_t kMostParts = 16;
constexpr std::size_t kRowsInFlight = 128;
constexpr std::ptrdiff_t kMostCellBytes = 64;

// These two rely on the end of the line to stop them. Each returns null if the cell is not plain.
const char* ScanId(const char* first, std::uint64_t& id) {
  const char* at = first;
  std::uint64_t number = 0;
  for (; IsDigit(*at); ++at) number = number * 10 + (*at - '0');
  id = number;
  return SpellsItsNumber({first, at}) ? at : nullptr;
}

const char* ScanOther(const char* first) {
  const char* at = first;
  while (IsDigit(*at) || *at == '.' || *at == '-') ++at;
  return at != first && at - first <= kMostCellBytes ? at : nullptr;
}

}  // namespace

std::uint64_t PlainRows::ReadRun() {
  const std::uint64_t lines_before = file_.number();
  for (std::size_t bytes = kFirstBytes;;) {
    const std::string_view lines = file_.PeekLines(bytes);
    if (lines.empty()) return file_.number() - lines_before;
    Deal(lines);
    InParallel(parts_.size(), [&](std::size_t i) { Parse(parts_[i]); });
    for (const Part& part : parts_) {
      const std::uint64_t first_line = file_.number() + 1;
      file_.SkipLines(part.rows.size(), part.bytes);
      file_.AtLine(file_.number(), [&] { graph_.AddEdges(part.rows, first_line); });
      if (part.bytes < part.text.size()) return file_.number() - lines_before;
    }
    const std::size_t parts = bytes < kPartBytes ? 1 : std::min(graph_.threads(), kMostParts);
    bytes = std::min(2 * bytes, parts * kPartBytes);
  }
}

void PlainRows::Deal(std::string_view lines) {
  parts_.resize((lines.size() - 1) / kPartBytes + 1);
  for (std::size_t left = parts_.size(); Part & part : parts_) {
    const std::size_t share = lines.size() / left--;
    part.text = lines.substr(0, share == 0 ? 0 : lines.find('\n', share - 1) + 1);
    lines.remove_prefix(part.text.size());
  }
}

void PlainRows::Parse(Part& part) const {
  part.rows.ids.clear();
  part.rows.weights.clear();
  part.rows.known_ends.clear();
  const char* const end = part.text.data() + part.text.size();
  const char* at = part.text.data();
  while (const char* const next = at == end ? nullptr : ParseRow(at, part.rows)) {
    at = next;
    if (part.rows.size() % kRowsInFlight == 0) graph_.FindKnownEnds(part.rows);
  }
  part.bytes = at - part.text.data();
  graph_.FindKnownEnds(part.rows);
}

// Returns where the next one begins; or null, and adds nothing, if this one is not plain.
const char* PlainRows::ParseRow(const char* at, NumberedRows& rows) const {
  const auto is_delimiter = [this](char c) {
    return c == delimiter_ || (delimiter_ == kBlanks && c == '\t');
  };
  NumberedRows::Ids ids;
  std::string_view weight;
  for (std::size_t column = 0; column < layout_.width; ++column) {
    if (column > 0 && !is_delimiter(*at++)) return nullptr;
    const char* const first = at;
    at = column == layout_.source   ? ScanId(at, ids.source)
         : column == layout_.target ? ScanId(at, ids.target)
                                    : ScanOther(at);
    if (at == nullptr) return nullptr;
    if (column == layout_.weight) weight = {first, at};
  }
  if (*at == '\r') ++at;
  if (*at != '\n') return nullptr;
  if (graph_.options().weighted) {
    if (!weights_.IsPlain(weight)) return nullptr;
    try {
      rows.weights.push_back(ParseWeight(weight));
    } catch (const Error&) {
      return nullptr;  // To be refused with its line.
    }
  }
  graph_.Prefetch(ids.source);
  graph_.Prefetch(ids.target);
  rows.ids.push_back(ids);
  return at + 1;
}

}  // namespace edgewise::graph
