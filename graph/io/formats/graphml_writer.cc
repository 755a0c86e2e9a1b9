#include "graph/io/formats/graphml_writer.h"

#include <array>
#include <utility>

#include "common/errors.h"
#include "common/text.h"
#include "graph/io/sources/encoding.h"

namespace edgewise::graph {

// Unescaped, a line break in an attribute would be read as a space.
std::string XmlEscaped(std::string_view text) {
  std::string escaped;
  for (std::string_view rest = text; !rest.empty();) {
    switch (const char32_t code = TakeCharacter(rest)) {
      case '&': escaped += "&amp;"; break;
      case '<': escaped += "&lt;"; break;
      case '>': escaped += "&gt;"; break;
      case '"': escaped += "&quot;"; break;
      case '\t': escaped += "&#9;"; break;
      case '\n': escaped += "&#10;"; break;
      case '\r': escaped += "&#13;"; break;
      default:
        if (code < ' ' || code == 0xFFFE || code == 0xFFFF)
          Reject("the text {} has a character that XML cannot hold; write CSV instead",
                 Quoted(text));
        AppendCharacter(escaped, code);
    }
  }
  return escaped;
}

GraphMlWriter::GraphMlWriter(Output& out, bool directed, std::vector<Key> node_keys,
                             std::vector<Key> edge_keys)
    : out_(out), node_keys_(std::move(node_keys)), edge_keys_(std::move(edge_keys)) {
  out_.Print(R"(<?xml version="1.0" encoding="UTF-8"?>)"
             "\n"
             R"(<graphml xmlns="http://graphml.graphdrawing.org/xmlns">)"
             "\n");
  const auto declare = [this](std::string_view owner, const Key& key) {
    out_.Print("  <key id=\"{0}\" for=\"{1}\" attr.name=\"{0}\" attr.type=\"{2}\"/>\n",
               XmlEscaped(key.name), owner, key.type);
  };
  declare("node", {"label"});
  for (const Key& key : node_keys_) declare("node", key);
  for (const Key& key : edge_keys_) declare("edge", key);
  out_.Print("  <graph edgedefault=\"{}\">\n", directed ? "directed" : "undirected");
}

// The label is what Gephi shows. It also serves igraph, which garbles an ampersand in an id.
void GraphMlWriter::AddNode(std::string_view id, Values values) {
  out_.Print(R"(    <node id="{0}"><data key="label">{0}</data>)", XmlEscaped(id));
  PrintData(node_keys_, values);
  out_.Print("</node>\n");
}

void GraphMlWriter::AddEdge(std::string_view source, std::string_view target, Values values) {
  out_.Print(R"(    <edge source="{}" target="{}">)", XmlEscaped(source), XmlEscaped(target));
  PrintData(edge_keys_, values);
  out_.Print("</edge>\n");
}

void GraphMlWriter::Finish() { out_.Print("  </graph>\n</graphml>\n"); }

void GraphMlWriter::PrintData(std::span<const Key> keys, Values values) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i])
      out_.Print(R"(<data key="{}">{}</data>)", XmlEscaped(keys[i].name), XmlEscaped(*values[i]));
  }
}

void CheckXmlCanHold(const IdTable& ids) {
  for (VertexId v = 0; v < ids.size(); ++v) XmlEscaped(ids[v]);
}

void WriteGraphMl(const LabeledGraph& graph, Output& out) {
  const EdgeList& topology = graph.topology;
  std::vector<GraphMlWriter::Key> edge_keys;
  if (IsWeighted(topology)) edge_keys.push_back({.name = "weight", .type = "double"});
  GraphMlWriter writer(out, topology.directed, {}, edge_keys);
  for (VertexId v = 0; v < topology.vertex_count; ++v) writer.AddNode(graph.ids[v]);
  for (EdgeId e = 0; const Edge edge : topology.edges) {
    const std::array<std::optional<std::string>, 1> weight = {WeightText(topology, e++)};
    writer.AddEdge(graph.ids[edge.source], graph.ids[edge.target],
                   std::span(weight).first(edge_keys.size()));
  }
  writer.Finish();
}

}  // namespace edgewise::graph
