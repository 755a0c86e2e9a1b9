#include "algorithms/algorithm.h"

#include <algorithm>
#include <ranges>

namespace edgewise::algorithms {

Settings BatchedPlan::ShapeOf(Settings settings) const {
  std::erase_if(settings.entries, [&](const Settings::Entry& entry) {
    return std::ranges::count(shaped_by, entry.name, &OptionSpec::name) == 0;
  });
  return settings;
}

void TableSpec::CheckTop(std::uint64_t count) const {
  if (count > sound_top) Reject("{}", refusal_of_top);
}

RowKind TableSpec::subject() const {
  if (rows != RowKind::kAny) return rows;
  if (columns.front().kind == ColumnKind::kEdge) return RowKind::kEdges;
  const bool is_of_pairs = columns.size() > 1 && columns[1].name == "target";
  return columns.front().kind == ColumnKind::kVertex && !is_of_pairs ? RowKind::kVertices
                                                                     : RowKind::kAny;
}

std::vector<std::string> TableSpec::ColumnNames() const {
  std::vector<std::string> names;
  if (rows == RowKind::kEdges) names = {"source", "target"};
  if (rows == RowKind::kVertices) names = {"vertex"};
  for (const ColumnSpec& column : columns) {
    if (column.kind == ColumnKind::kEdge) {
      names.insert(names.end(), {"source", "target"});
    } else {
      names.push_back(column.name);
    }
  }
  return names;
}

TableSpec SummaryOf(std::vector<ColumnSpec> figures) {
  return {.rows = RowKind::kAny, .columns = std::move(figures), .is_summary = true};
}

const Algorithm& Algorithm::For(const Settings& settings) const {
  const auto part = std::ranges::find_if(
      parts, [&](const Algorithm& one) { return one.serves && one.serves(settings); });
  return part != parts.end() ? *part : *this;
}

AlgorithmInfo Algorithm::Info() const {
  AlgorithmInfo info{.name = name,
                     .summary = summary,
                     .columns = tables.front().ColumnNames(),
                     .uses_weights = weights != WeightUse::kNone};
  for (const OptionSpec& option : options) info.options.push_back(option.Info());
  for (const TableSpec& table : tables | std::views::drop(1)) {
    if (!table.is_summary) info.other_tables.push_back({table.name, table.ColumnNames()});
  }
  return info;
}

}  // namespace edgewise::algorithms
