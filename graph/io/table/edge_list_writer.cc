#include "graph/io/table/edge_list_writer.h"

#include <algorithm>

#include "common/text.h"
#include "graph/io/declared.h"
#include "graph/io/graph_reader.h"
#include "graph/io/table/layout.h"
#include "graph/io/table/names.h"
#include "graph/repeats.h"

namespace edgewise::graph {
namespace {

Sample SampleOf(const LabeledGraph& graph) {
  const EdgeList& topology = graph.topology;
  Sample sample{.delimiter = kBlanks, .is_whole = topology.edges.size() <= kSampleRows};
  for (EdgeId e = 0; e < std::min(topology.edges.size(), kSampleRows); ++e) {
    const auto [source, target] = topology.edges[e];
    Row& row = sample.rows.emplace_back(
        Row{std::string(graph.ids[source]), std::string(graph.ids[target])});
    if (IsWeighted(topology)) row.push_back(WeightText(topology, e));
    sample.lines.push_back(e + 1);
    sample.first_width = row.size();
  }
  return sample;
}

// Whether the rows would be read back as the edges that they are.
bool NeedNoHeader(const Sample& sample, EdgeId count) {
  try {
    const Layout layout = LayOut(sample, {});
    return layout.kind == TableKind::kEdges && layout.first_row == FirstRow::kEdge &&
           !MayCountTheRest(sample, count - 1);
  } catch (const Error&) {
    return false;
  }
}

// Two names alone could be an edge, if the graph had such vertices.
Row HeaderFor(const LabeledGraph& graph, bool has_types) {
  Row names = {"source", "target"};
  if (IsWeighted(graph.topology)) names.emplace_back("weight");
  if (has_types) names.emplace_back("type");
  for (bool is_taken = names.size() == 2; is_taken;) {
    is_taken = false;
    for (VertexId v = 0; v < graph.ids.size(); ++v)
      is_taken = is_taken || graph.ids[v] == names[0] || graph.ids[v] == names[1];
    if (is_taken) names = {names[0] + '_', names[1] + '_'};
  }
  return names;
}

struct Style {
  char delimiter = kBlanks;
  Formulas formulas{};
  bool has_types = false;
  bool has_header = true;
  bool hides_header = false;  // In a comment.
};

void WriteFirstEdges(const LabeledGraph& graph, EdgeId count, const Style& style, Output& out) {
  const EdgeList& topology = graph.topology;
  RowWriter rows(out, style.delimiter, style.formulas);
  if (topology.directed && !style.has_types) out.Write("# Directed graph\n");
  if (style.has_header) {
    if (style.hides_header) out.Write("# ");
    for (const std::string& name : HeaderFor(graph, style.has_types)) rows.AddText(name);
    rows.EndRow();
  }
  for (EdgeId e = 0; e < count; ++e) {
    rows.AddText(graph.ids[topology.edges[e].source]);
    rows.AddText(graph.ids[topology.edges[e].target]);
    if (IsWeighted(topology)) rows.AddNumber(WeightText(topology, e));
    if (style.has_types) rows.AddText(kTypeOfArc);
    rows.EndRow();
  }
}

// Ids may look like a header, a title or the signature of another format. The reader itself is the
// only judge of all that.
bool ReadsBack(const LabeledGraph& graph, const Style& style) {
  const auto count = static_cast<EdgeId>(std::min(graph.topology.edges.size(), kSampleRows));
  std::string text;
  Output out([&](std::string_view more) { text += more; });
  WriteFirstEdges(graph, count, style, out);
  out.Flush();

  const ReadOptions options{.multigraph = true, .ids = IdRule::kExact};
  try {
    GraphReader reader(options);
    Input input = Input::Of("", text);
    reader.Read(input);
    return std::move(reader).Finish().graph.info().edges == count;
  } catch (const Error&) {
    return false;
  }
}

// Other programs take each row of such a file for an edge, so it speaks in comments if it can.
Style StyleForBlanks(const LabeledGraph& graph, Formulas formulas) {
  const EdgeList& topology = graph.topology;
  Style style{kBlanks, formulas, topology.directed && IsSymmetric(topology.edges), false};
  const Sample sample = SampleOf(graph);
  if (sample.rows.empty()) return style;

  style.has_header = style.has_types || !NeedNoHeader(sample, topology.edge_count());
  style.hides_header = NamingOf(sample.rows.front(), {}) != Naming::kClear;
  return ReadsBack(graph, style) ? style : Style{'\t', formulas, topology.directed};
}

}  // namespace

void WriteEdgeList(const LabeledGraph& graph, char delimiter, Output& out, Formulas formulas) {
  WarnOfLoneVertices(graph.topology, out);
  const Style style = delimiter == kBlanks ? StyleForBlanks(graph, formulas)
                                           : Style{delimiter, formulas, graph.topology.directed};
  WriteFirstEdges(graph, graph.topology.edge_count(), style, out);
}

}  // namespace edgewise::graph
