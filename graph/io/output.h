// Writing a graph: the buffer that takes the text, and what the writers of all formats share.
#pragma once

#include <fmt/format.h>

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "graph/labeled_graph.h"

namespace edgewise::graph {

class Output {
 public:
  using Sink = std::function<void(std::string_view text)>;

  explicit Output(Sink sink) : sink_(std::move(sink)) {}

  template <typename... Args>
  void Print(fmt::format_string<Args...> format, Args&&... args) {
    Write(fmt::format(format, std::forward<Args>(args)...));
  }
  void Write(std::string_view text) {
    buffer_ += text;
    if (buffer_.size() >= kBufferBytes) Flush();
  }
  void Flush();

  // Of what the file will not keep, or may be taken for.
  void Warn(std::string text) { warnings_.push_back(std::move(text)); }
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  static constexpr std::size_t kBufferBytes = 1U << 16U;

  Sink sink_;
  std::string buffer_;
  std::vector<std::string> warnings_;
};

inline bool IsWeighted(const EdgeList& graph) { return KindOf(graph.weights) != WeightKind::kNone; }

// `before` and a decimal that reads back as the same weight; nothing if the graph has no weights.
std::string WeightText(const EdgeList& graph, EdgeId edge, std::string_view before = "");

// For formats that list only edges.
void WarnOfLoneVertices(const EdgeList& graph, Output& out);

// For formats whose vertices are the numbers from 1: the number of each. Ids that are such numbers
// stay. Any others are replaced, with a warning, and listed in lines that start with `comment`.
std::vector<VertexId> NumberFromOne(const IdTable& ids, std::string_view comment, Output& out);

}  // namespace edgewise::graph
