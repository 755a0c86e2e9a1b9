// A step's tables, and the rows of the stored graph that they belong to.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "algorithms/algorithm.h"
#include "coordinator/graph_store.h"
#include "edgewise/job.h"

namespace edgewise::coordinator {

// One table of a step, or its highest rows.
struct RowsOfStep {
  std::uint32_t step = 0;
  std::uint32_t table = 0;
  std::vector<TopRows> tops;  // One after another.

  bool operator==(const RowsOfStep&) const = default;
};

struct ResultTable {
  algorithms::TableSpec spec;
  std::shared_ptr<const Columns> columns;
  std::shared_ptr<const GraphRecord> graph;
  std::shared_ptr<const graph::Selection> selection;  // If it is of a subgraph.
  std::vector<TopRows> tops;

  // Those that are left, in the order that they are shown in.
  std::vector<std::uint32_t> Rows() const;
  // The edge or the vertex of the stored graph that a row stands for.
  std::uint32_t SubjectOf(std::uint32_t row) const;
};

struct StepResult {
  std::vector<algorithms::TableSpec> specs;
  std::shared_ptr<const Tables> tables;
  std::shared_ptr<const GraphRecord> graph;
  std::shared_ptr<const graph::Selection> selection;

  // Throws unless the tables are as the algorithm declared them, and fit the graph.
  void CheckFit() const;
  ResultTable View(const RowsOfStep& rows) const;
};

// By step. Null for one that has not finished.
using StepResults = std::vector<std::shared_ptr<const StepResult>>;

// The column of numbers with this name, or without a name the first. Refuses a table that has no
// such column, since `what` would be chosen by it.
std::size_t FindScores(const algorithms::TableSpec& spec, const std::string& name,
                       std::string_view what);

// Hands over parts of about `part_bytes`, at least one, for as long as `sink` returns true.
void StreamRows(const ResultTable& table, std::size_t part_bytes,
                const std::function<bool(RecordBatch)>& sink);

}  // namespace edgewise::coordinator
