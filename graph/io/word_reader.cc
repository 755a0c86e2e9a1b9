#include "graph/io/word_reader.h"

#include <algorithm>
#include <charconv>
#include <limits>

#include "common/errors.h"

namespace edgewise::graph {
namespace {

// One that is too large comes out as the largest.
std::uint64_t ParseCount(std::string_view what, std::string_view word) {
  if (!IsCount(word)) Reject("{} is {}, but must be a whole number", what, Quoted(word));
  std::uint64_t count = std::numeric_limits<std::uint64_t>::max();
  std::from_chars(word.begin(), word.end(), count);
  return count;
}

}  // namespace

std::string_view WordReader::Next() {
  const std::string_view word(rest_.begin(), std::ranges::find_if(rest_, IsBlank));
  rest_ = Trim(rest_.substr(word.size()));
  return word;
}

std::optional<std::string_view> WordReader::After(std::size_t count) {
  for (; count > 0 && !empty(); --count) Next();
  return empty() ? std::nullopt : std::optional(Next());
}

std::string_view WordReader::Take(std::string_view what) {
  if (empty()) Reject("{} is missing; the file may be cut short", what);
  return Next();
}

std::uint64_t WordReader::TakeCount(std::string_view what, std::uint64_t most) {
  const std::string_view word = Take(what);
  const std::uint64_t count = ParseCount(what, word);
  if (count > most) Reject("{} is {}, but can be at most {}", what, Quoted(word), most);
  return count;
}

VertexId WordReader::TakeVertex(std::string_view what, std::uint64_t vertex_count) {
  const std::string_view word = Take(what);
  const std::uint64_t number = ParseCount(what, word);
  if (number == 0 || number > vertex_count) {
    Reject("{} is {}, but the vertices are numbered from 1 to {}", what, Quoted(word),
           vertex_count);
  }
  return static_cast<VertexId>(number - 1);
}

Edge WordReader::TakeEdge(std::uint64_t vertex_count) {
  return {TakeVertex("the source", vertex_count), TakeVertex("the target", vertex_count)};
}

void WordReader::ExpectEnd() const {
  if (!empty()) Reject("the line should end before {}", Quoted(rest_));
}

bool IsCount(std::string_view word) { return !word.empty() && std::ranges::all_of(word, IsDigit); }

bool IsZero(std::string_view what, std::string_view word) {
  if (!IsDecimal(word)) Reject("{} is {}, but must be a number", what, Quoted(word));
  return word.find_first_of("123456789") >= word.find_first_of("eE");
}

}  // namespace edgewise::graph
