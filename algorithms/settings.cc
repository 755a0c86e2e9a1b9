#include "algorithms/settings.h"

#include <algorithm>
#include <map>
#include <optional>

#include "common/errors.h"
#include "common/match.h"
#include "common/text.h"
#include "graph/edge_finder.h"
#include "graph/frozen_graph.h"
#include "graph/io/table/names.h"

namespace edgewise::algorithms {
namespace {

// `source` is a VertexList or a SideTable.
std::string PlaceOfRow(std::string_view what, const auto& source, std::size_t row) {
  if (row >= source.lines.size()) return std::string(what);
  return fmt::format("{}: line {}", Printable(source.file), source.lines[row]);
}

[[noreturn]] void RefuseId(std::string_view what, const auto& source, std::size_t row,
                           std::string_view id) {
  Reject("{}: the graph has no vertex {}; ids must be written as in the graph",
         PlaceOfRow(what, source, row), Quoted(id));
}

std::vector<std::uint32_t> AsSet(std::vector<std::uint32_t> numbers) {
  std::ranges::sort(numbers);
  numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
  return numbers;
}

Settings::Rows FindRows(std::string_view what, const SideTable& table, const FrozenStrings& ids) {
  Settings::Rows rows;
  for (const Column& column : table.columns) {
    if (const auto* const numbers = std::get_if<Column::Numbers>(&column.values)) {
      rows.numbers.push_back(*numbers);
      continue;
    }
    std::vector<VertexId>& vertices = rows.vertices.emplace_back();
    for (const std::optional<VertexId> vertex : graph::FindIds(ids, column.text())) {
      if (!vertex) RefuseId(what, table, vertices.size(), column.text()[vertices.size()]);
      vertices.push_back(*vertex);
    }
  }
  return rows;
}

// A first row such as "u v" is a header, unless the graph has one of those vertices.
bool StartsWithHeader(const SideTable& table, const FrozenStrings& ids) {
  const graph::Row first = {table.columns[0].text().front(), table.columns[1].text().front()};
  return table.lines.size() > 1 && graph::NamingOf(first, {}) != graph::Naming::kNone &&
         std::ranges::count(graph::FindIds(ids, first), std::optional<VertexId>()) == 2;
}

// Of a table of pairs, which may have no number to tell its header by.
SideTable WithoutHeader(SideTable table, const FrozenStrings& ids) {
  if (!StartsWithHeader(table, ids)) return table;
  table.lines.erase(table.lines.begin());
  for (Column& column : table.columns)
    Match(column.values, [](auto& cells) { cells.erase(cells.begin()); });
  return table;
}

Settings::EdgeSet FindListedEdges(std::string_view what, const SideTable& table,
                                  const graph::FrozenGraph& graph) {
  const Settings::Rows rows = FindRows(what, table, graph.ids);
  std::vector<Edge> listed(rows.vertices[0].size());
  for (std::size_t row = 0; row < listed.size(); ++row)
    listed[row] = {rows.vertices[0][row], rows.vertices[1][row]};
  const graph::EdgeFinder finder(graph, listed);
  const auto key_in = [&](std::size_t row) {
    return rows.numbers.empty() ? std::nullopt : std::optional(rows.numbers[0][row]);
  };
  const auto edge_in = [&](std::size_t row) {
    return fmt::format("edge from {} to {}{}", Quoted(graph.ids[listed[row].source]),
                       Quoted(graph.ids[listed[row].target]),
                       key_in(row) ? fmt::format(" with the key {}", *key_in(row)) : "");
  };

  Settings::EdgeSet edges;
  std::map<std::pair<EdgeId, double>, std::size_t> row_of_key;
  for (std::size_t row = 0; row < listed.size(); ++row) {
    const std::vector<EdgeId> found = finder.Find(listed[row], key_in(row));
    if (found.empty())
      Reject("{}: the graph has no {}", PlaceOfRow(what, table, row), edge_in(row));
    for (const EdgeId edge : found) {
      edges.push_back(edge);
      if (const std::optional<double> key = key_in(row)) row_of_key.insert({{edge, *key}, row});
    }
  }
  for (const auto& [keyed, row] : row_of_key) {
    for (const double key : finder.KeysOf(keyed.first)) {
      if (row_of_key.contains({keyed.first, key})) continue;
      Reject(
          "{}: the {} was merged with a parallel one that is not listed.\n  To keep them apart, "
          "read the graph with --multigraph. To take both, leave out the keys.",
          PlaceOfRow(what, table, row), edge_in(row));
    }
  }
  return AsSet(std::move(edges));
}

Settings::Value Resolve(const OptionSpec& spec, const OptionValue& value,
                        const graph::FrozenGraph* graph) {
  using Value = Settings::Value;
  const std::string flag = fmt::format("--{}", spec.name);
  const auto as_declared = [&](auto number) {
    const auto wide = static_cast<double>(number);
    if (spec.type == OptionType::kNumbers) return Value(std::vector{wide});
    return spec.type == OptionType::kNumber ? Value(wide) : Value(number);
  };
  return Match(
      value, as_declared, [](const std::vector<double>& numbers) { return Value(numbers); },
      [&](const VertexList& list) {
        return Value(graph != nullptr ? FindVertices(flag, list, graph->ids)
                                      : Settings::VertexSet());
      },
      [&](const SideTable& table) {
        if (graph == nullptr)
          return spec.lists_edges ? Value(Settings::EdgeSet()) : Value(Settings::Rows());
        if (spec.lists_edges)
          return Value(FindListedEdges(flag, WithoutHeader(table, graph->ids), *graph));
        if (spec.columns.back().is_vertex)
          return Value(FindRows(flag, WithoutHeader(table, graph->ids), graph->ids));
        return Value(FindRows(flag, table, graph->ids));
      });
}

}  // namespace

std::vector<std::uint32_t> Settings::TakeNumbers(const OptionSpec& option) {
  const auto entry = std::ranges::find(entries, option.name, &Entry::name);
  if (entry == entries.end()) return {};
  VertexSet numbers = std::get<VertexSet>(std::move(entry->value));
  entries.erase(entry);
  return numbers;
}

Settings::VertexSet FindVertices(std::string_view what, const VertexList& list,
                                 const FrozenStrings& ids) {
  const std::vector<std::optional<VertexId>> found = graph::FindIds(ids, list.ids);
  Settings::VertexSet vertices;
  for (std::size_t i = 0; i < list.ids.size(); ++i) {
    const std::optional<VertexId> vertex = found[i];
    if (!vertex && i == 0 && list.first_may_be_header && list.ids.size() > 1) continue;
    if (!vertex) RefuseId(what, list, i, list.ids[i]);
    vertices.push_back(*vertex);
  }
  return AsSet(std::move(vertices));
}

Settings ResolveOptions(std::span<const OptionSpec> specs, const Options& options,
                        const graph::FrozenGraph& graph) {
  const WeightKind weights = graph.Info().weights;
  Settings settings;
  for (const OptionSpec& spec : specs) {
    if (!IsSet(options, spec.name)) continue;
    if (spec.needs_rounded_weights && weights != WeightKind::kRounded) {
      Reject("--{} does nothing here: it is for rounded weights, and {}; drop it", spec.name,
             weights == WeightKind::kNone ? "the graph has none"
                                          : "these are exact decimals, which tie only when equal");
    }
    if (spec.name == kUnweighted.name && weights == WeightKind::kNone)
      Reject("--unweighted does nothing here: the graph was read without weights; drop it");
    const std::string name(spec.name);
    settings.entries.push_back({name, Resolve(spec, options.at(name), &graph)});
  }
  return settings;
}

Settings WithoutAGraph(std::span<const OptionSpec> specs, const Options& options) {
  Settings settings;
  for (const OptionSpec& spec : specs) {
    const std::string name(spec.name);
    if (IsSet(options, name))
      settings.entries.push_back({name, Resolve(spec, options.at(name), nullptr)});
  }
  return settings;
}

}  // namespace edgewise::algorithms
