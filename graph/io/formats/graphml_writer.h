// Writes GraphML as a stream, within what Gephi, NetworkX and igraph all read.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "graph/io/output.h"

namespace edgewise::graph {

class GraphMlWriter {
 public:
  struct Key {
    std::string name;
    std::string_view type;  // "string", "double" or "long".
  };
  // One for each key, or none at all. An unset one is left out.
  using Values = std::span<const std::optional<std::string>>;

  GraphMlWriter(Output& out, bool directed, std::vector<Key> node_keys, std::vector<Key> edge_keys);

  // Each refuses text with a character that XML cannot hold. A node comes before its edges.
  void AddNode(std::string_view id, Values values = {});
  void AddEdge(std::string_view source, std::string_view target, Values values = {});
  void Finish();

 private:
  void PrintData(std::span<const Key> keys, Values values);

  Output& out_;
  std::vector<Key> node_keys_;
  std::vector<Key> edge_keys_;
};

// For an attribute or for text. Refuses a character that XML cannot hold.
std::string XmlEscaped(std::string_view text);

// Refuses what the writer would.
void CheckXmlCanHold(const IdTable& ids);

void WriteGraphMl(const LabeledGraph& graph, Output& out);

}  // namespace edgewise::graph
