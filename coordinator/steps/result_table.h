// A step's tables, and the rows of the stored graph that they belong to.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "algorithms/algorithm.h"
#include "common/frozen_columns.h"
#include "coordinator/graph_store.h"
#include "edgewise/job.h"
#include "graph/selection.h"

namespace edgewise::coordinator {

// One table of a step, or its highest rows.
struct RowsOfStep {
  std::uint32_t step = 0;
  std::uint32_t table = 0;
  std::vector<TopRows> tops;  // One after another.

  bool operator==(const RowsOfStep&) const = default;
};

// The rows of a table that are shown, in their order.
struct RowOrder {
  std::size_t size() const { return chosen ? chosen->size() : all; }
  std::uint32_t operator[](std::size_t i) const {
    return chosen ? (*chosen)[i] : static_cast<std::uint32_t>(i);
  }

  std::size_t all = 0;
  std::optional<std::vector<std::uint32_t>> chosen;
};

struct ResultTable {
  algorithms::TableSpec spec;
  FrozenColumns columns;
  std::shared_ptr<const GraphRecord> graph;
  std::shared_ptr<const graph::Selection> selection;  // If it is of a subgraph.
  std::vector<TopRows> tops;

  RowOrder Rows() const;
  // The edge or the vertex of the stored graph that a row stands for.
  std::uint32_t SubjectOf(std::uint32_t row) const;

  // These rows as users see them, with the ids of the stored graph.
  RecordBatch Gather(const graph::FrozenGraph& stored, std::span<const std::uint32_t> rows) const;
};

struct StepResult {
  std::vector<algorithms::TableSpec> specs;
  FrozenTables tables;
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

}  // namespace edgewise::coordinator
