// A job whose steps are bound to graphs and algorithms.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "coordinator/steps/subgraph.h"

namespace edgewise {

// A step that runs an algorithm. The vertices in its settings are numbered as in the stored graph.
struct BoundStep {
  static BoundStep Of(const std::string& name, const Algorithm& algorithm,
                      std::shared_ptr<const GraphRecord> graph,
                      std::shared_ptr<const Subgraph> subgraph, const Settings& settings);

  // Its table, as yet without values. `tables` are by step, and have those that `spec` comes after.
  StepResult BlankTable(std::span<const StepResult> tables) const;

  StepSpec spec;
  const Algorithm* algorithm = nullptr;
  std::shared_ptr<const GraphRecord> graph;
  std::shared_ptr<const Subgraph> subgraph;  // Or null.
};

struct BoundJob {
  std::vector<BoundStep> steps;  // Each after those that it needs.
  std::vector<JobOutput> outputs;

  std::vector<StepSpec> Specs() const;
  // "edge-betweenness of roads".
  std::string Describe() const;
};

// Whether they are bound to give the same tables.
bool AskTheSame(const BoundJob& a, const BoundJob& b);

using GraphLookup = std::function<std::shared_ptr<const GraphRecord>(const std::string& name)>;

// Leaves out what no output needs, and has equal steps run once. Refuses all that can be known to
// fail before anything runs.
BoundJob BindJob(const Job& job, const GraphLookup& find_graph);

}  // namespace edgewise
