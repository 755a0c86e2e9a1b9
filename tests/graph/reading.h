// Reading a graph from a string, and looking at it as one.
#pragma once

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "common/match.h"
#include "tests/fuzz/round_trip.h"
#include "tests/support/errors.h"
#include "tests/support/files.h"

namespace edgewise::test {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

inline ReadResult Read(std::string_view text, const ReadOptions& options = {},
                       const std::string& name = "edges.txt") {
  return ReadBytes({{name, text}}, options);
}

// "a>b b>c", or with weights in their units "a>b:3 b>c:4".
inline std::string Edges(const ReadResult& read) {
  const graph::LabeledGraph& graph = graph::GraphAccess::Unwrap(read.graph);
  std::vector<std::string> edges;
  for (const graph::Edge edge : graph.topology.edges) {
    const std::string weight = Match(
        graph.topology.weights, [](std::monostate) { return std::string(); },
        [&](const auto& weights) { return fmt::format(":{}", weights.values[edges.size()]); });
    edges.push_back(fmt::format("{}>{}{}", graph.ids[edge.source], graph.ids[edge.target], weight));
  }
  return fmt::format("{}", fmt::join(edges, " "));
}

inline std::string Edges(std::string_view text, const ReadOptions& options = {}) {
  return Edges(Read(text, options));
}

inline testing::AssertionResult Refused(std::string_view text, std::string_view message,
                                        const ReadOptions& options = {}) {
  return Rejects(message, [&] { Read(text, options); });
}

inline std::vector<std::string> Ids(const ReadResult& read) {
  const graph::IdTable& table = graph::GraphAccess::Unwrap(read.graph).ids;
  std::vector<std::string> ids;
  ids.reserve(table.size());
  for (VertexId v = 0; v < table.size(); ++v) ids.emplace_back(table[v]);
  return ids;
}

}  // namespace edgewise::test
