#include "graph/io/table/layout.h"

#include <algorithm>

#include "common/text.h"
#include "graph/io/format.h"
#include "graph/io/table/names.h"
#include "graph/io/table/rules.h"

namespace edgewise::graph {

Row Layout::NamesToKeep() const {
  Row all = names;
  for (std::string& name : all) name = std::string(Unguarded(name));
  if (!all.empty()) return all;
  for (std::size_t i = 0; i < width; ++i) {
    all.push_back(i == source   ? "source"
                  : i == target ? "target"
                  : i == weight ? "weight"
                                : fmt::format("column_{}", i + 1));
  }
  return all;
}

bool Layout::NamesMore(bool is_weighted) const {
  const bool has_weights = is_weighted || std::ranges::count(names, "weight", Folded) > 0;
  return std::ssize(names) > 2 + (has_weights ? 1 : 0) + (direction ? 1 : 0);
}

std::string Layout::NameOf(std::size_t column) const {
  const std::string name(CellOf(names, column));
  const bool is_plain = IsName(name) && !name.starts_with('-') &&
                        Quoted(name) == "'" + name + "'" && name.find('\'') == std::string::npos;
  return is_plain && std::ranges::count(names, name) == 1 ? Quoted(name)
                                                          : std::to_string(column + 1);
}

bool AreSaidToBeEdges(const ReadOptions& options) {
  const bool is_edge_list = !options.format.empty() && &FormatNamed(options.format) == &kEdgeList;
  return is_edge_list || !options.source_column.empty() || !options.target_column.empty();
}

std::vector<std::size_t> ColumnsToSample(const Row& names, const ReadOptions& options) {
  const std::vector<NamedEnds> ends = FindNamedEnds(names);
  const bool are_ends_known = (!options.source_column.empty() && !options.target_column.empty()) ||
                              (ends.size() == 1 && ends.front().is_usual);
  const bool are_weights_known = (!options.weighted && !options.weighted_if_stated) ||
                                 !options.weight_column.empty() ||
                                 std::ranges::count(names, "weight", Folded) > 0;
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (!are_ends_known || !are_weights_known || NamesTypes(names[column]))
      columns.push_back(column);
  }
  return columns;
}

Layout LayOut(const Sample& sample, const ReadOptions& options, const Layout* before) {
  const bool are_edges = AreSaidToBeEdges(options);
  if (const TableKind kind = are_edges ? TableKind::kEdges : KindOf(sample, options);
      kind != TableKind::kEdges)
    return {kind};

  Layout layout = SettleHeader(sample, options, before);
  if (sample.delimiter != '\t') layout.delimiter = sample.delimiter;
  // A file that was cut into parts has its header in the first alone.
  if (before != nullptr && layout.names.empty() && layout.width == before->width &&
      layout.delimiter == before->delimiter) {
    const FirstRow first_row = layout.first_row;
    layout = *before;
    layout.first_row = first_row;
    return layout;
  }
  if (!are_edges) CheckRowsAreEdges(sample, options, layout);
  ChooseColumns(sample, options, layout);
  return layout;
}

}  // namespace edgewise::graph
