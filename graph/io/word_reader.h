// The words of a line, for formats that put blanks between numbers.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "common/text.h"
#include "graph/edge_list.h"

namespace edgewise::graph {

// Each `what` names the word in a message: "the target".
class WordReader {
 public:
  explicit WordReader(std::string_view line) : rest_(Trim(line)) {}

  bool empty() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }

  // Empty at the end of the line.
  std::string_view Next();
  // Passes over `count` words, and returns the next if there is one.
  std::optional<std::string_view> After(std::size_t count);
  std::string_view Take(std::string_view what);
  std::uint64_t TakeCount(std::string_view what, std::uint64_t most);
  // Files count their vertices from 1, and this from 0.
  VertexId TakeVertex(std::string_view what, std::uint64_t vertex_count);
  Edge TakeEdge(std::uint64_t vertex_count);
  void ExpectEnd() const;

 private:
  std::string_view rest_;
};

// Whether the word is all digits.
bool IsCount(std::string_view word);

// Refuses a word that is no number.
bool IsZero(std::string_view what, std::string_view word);

}  // namespace edgewise::graph
