// Joins a step's numbers to the ids of its graph.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "coordinator/job_steps.h"
#include "edgewise/table.h"

namespace edgewise {

struct StepResult {
  const Algorithm* algorithm = nullptr;
  std::shared_ptr<const GraphRecord> graph;
  std::shared_ptr<const std::vector<double>> values;  // By edge or by vertex.
};

std::size_t RowCount(const Algorithm& algorithm, const LabeledGraph& graph);

// Hands over parts that each fit in a message, at least one, for as long as `sink` returns true.
void StreamRows(const StepResult& result, std::optional<std::uint64_t> top,
                const std::function<bool(Table)>& sink);

}  // namespace edgewise
