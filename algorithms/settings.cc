#include "algorithms/settings.h"

#include <algorithm>
#include <optional>

#include "common/errors.h"
#include "common/match.h"
#include "common/text.h"
#include "graph/frozen_graph.h"

namespace edgewise::algorithms {
namespace {

// `source` is a VertexList or a SideTable.
[[noreturn]] void RefuseId(std::string_view what, const auto& source, std::size_t row,
                           std::string_view id) {
  const std::string place =
      row < source.lines.size()
          ? fmt::format("{}: line {}", Printable(source.file), source.lines[row])
          : std::string(what);
  Reject("{}: the graph has no vertex {}; ids must be written as in the graph", place, Quoted(id));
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

Settings::Value Resolve(const OptionSpec& spec, const OptionValue& value,
                        const FrozenStrings& ids) {
  using Value = Settings::Value;
  const std::string flag = fmt::format("--{}", spec.name);
  const auto as_declared = [&](auto number) {
    const auto wide = static_cast<double>(number);
    if (spec.type == OptionType::kNumbers) return Value(std::vector{wide});
    return spec.type == OptionType::kNumber ? Value(wide) : Value(number);
  };
  return Match(
      value, as_declared, [](const std::vector<double>& numbers) { return Value(numbers); },
      [&](const VertexList& list) { return Value(FindVertices(flag, list, ids)); },
      [&](const SideTable& table) { return Value(FindRows(flag, table, ids)); });
}

}  // namespace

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
  std::ranges::sort(vertices);
  vertices.erase(std::ranges::unique(vertices).begin(), vertices.end());
  return vertices;
}

Settings ResolveOptions(std::span<const OptionSpec> specs, const Options& options,
                        const FrozenStrings& ids, WeightKind weights) {
  Settings settings;
  for (const OptionSpec& spec : specs) {
    if (!IsSet(options, spec.name)) continue;
    if (spec.needs_rounded_weights && weights != WeightKind::kRounded) {
      Reject("--{} does nothing here: it is for rounded weights, and {}; drop it", spec.name,
             weights == WeightKind::kNone ? "the graph has none"
                                          : "these are exact decimals, which tie only when equal");
    }
    const std::string name(spec.name);
    settings.entries.push_back({name, Resolve(spec, options.at(name), ids)});
  }
  return settings;
}

}  // namespace edgewise::algorithms
