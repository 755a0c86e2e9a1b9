// A job whose steps are bound to graphs and algorithms.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "coordinator/steps/subgraph.h"

namespace edgewise::coordinator {

// A step that runs an algorithm. The vertices in its settings are numbered as in the stored graph.
struct BoundStep {
  std::string name;
  const algorithms::Algorithm* algorithm = nullptr;
  std::shared_ptr<const GraphRecord> graph;
  std::shared_ptr<const Subgraph> subgraph;  // Or null.
  std::shared_ptr<const algorithms::Settings> settings;

  bool is_staged() const { return algorithm->For(*settings).is_staged(); }
  std::vector<algorithms::TableSpec> TableSpecs() const;
  // `results` have those that its subgraph needs.
  std::shared_ptr<const graph::Selection> Select(const StepResults& results) const;
  // Throws unless the tables fit.
  std::shared_ptr<const StepResult> ResultWith(FrozenTables tables,
                                               const StepResults& results) const;
};

struct JobOutput {
  std::string name;
  RowsOfStep rows;

  bool operator==(const JobOutput&) const = default;
};

struct BoundJob {
  std::vector<BoundStep> steps;  // Each after those that it needs.
  std::vector<JobOutput> outputs;
  std::vector<std::shared_ptr<const Subgraph>> subgraphs;  // Each after its parent.

  // The stored graph of each step, and then of each subgraph.
  std::vector<std::shared_ptr<const GraphRecord>> Graphs() const;
  // Works out the subgraphs that can be known by now.
  void SelectSubgraphs(const StepResults& results) const;
  // "edge-betweenness of roads".
  std::string Describe() const;

  // A digest of all that the steps' tables and checkpoints follow from. No name is among that.
  std::string WorkKey() const;
};

// Whether they are bound to give the same tables.
bool AskTheSame(const BoundJob& a, const BoundJob& b);

using GraphLookup = std::function<std::shared_ptr<const GraphRecord>(const std::string& name)>;

// Leaves out what no output needs, and has equal steps run once. Refuses all that can be known to
// fail before anything runs.
BoundJob BindJob(const Job& job, const GraphLookup& find_graph);

}  // namespace edgewise::coordinator
