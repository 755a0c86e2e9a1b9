// Jobs: what to run, and how far it has come.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "edgewise/algorithm.h"
#include "edgewise/error.h"

namespace edgewise {

// Makes a graph, from one that the cluster stores.
struct StoredGraph {
  std::string name;
};

// Makes a table, from the graph of its one input.
struct RunAlgorithm {
  std::string algorithm;
  Options options;
};

// Makes a table, from that of its one input: the highest rows, highest first.
struct TopRows {
  std::uint64_t count = 0;
  std::string by;  // The column; if empty, the first of numbers.

  bool operator==(const TopRows&) const = default;
};

// Makes a table: another one of the algorithm that is its one input.
struct PickTable {
  std::string name;
};

// The next three make a subgraph of their first input. It keeps the order of vertices and edges.

// The weak component with the most vertices; of several, the one whose first vertex comes first.
struct LargestComponent {};

// Chooses the rows of a table that have a score, and within these bounds.
struct Choice {
  std::optional<double> at_least;
  std::optional<double> at_most;
  bool invert = false;  // Keep all that is not chosen, instead.
  std::string by;       // The column of the scores, as for TopRows.

  bool operator==(const Choice&) const = default;
};

// All vertices, and the edges chosen from the second input, a table of edges.
struct FilterEdges {
  Choice choice;
};

// Some vertices, with the edges among them. They are either listed, or chosen from the second
// input, a table of vertices.
struct InducedSubgraph {
  VertexList vertices;
  Choice choice;
};

struct Step {
  std::string name;  // Unique in the job.
  std::variant<StoredGraph, RunAlgorithm, TopRows, LargestComponent, FilterEdges, InducedSubgraph,
               PickTable>
      action;
  std::vector<std::string> inputs;  // Names of other steps.
};

// A graph of steps. Only those that an output needs are run.
struct Job {
  std::vector<Step> steps;
  std::vector<std::string> outputs;  // The steps whose tables are kept.
  // A job with the id of one that the cluster still has is not run again: that one stands for it,
  // and is taken up again if it had failed or was cancelled. Without one, SubmitJob makes one up,
  // which serves its own retries.
  std::string request_id;
  std::vector<std::string> graphs;  // Subgraphs to work out, though no output needs them.
};

// The job of one algorithm on one stored graph.
inline Job AlgorithmJob(const std::string& algorithm, std::string graph, Options options = {}) {
  return {.steps = {{"graph", StoredGraph{std::move(graph)}, {}},
                    {algorithm, RunAlgorithm{algorithm, std::move(options)}, {"graph"}}},
          .outputs = {algorithm}};
}

enum class JobState { kQueued, kRunning, kDone, kFailed, kCancelled };

constexpr bool HasEnded(JobState state) {
  return state != JobState::kQueued && state != JobState::kRunning;
}

struct WorkerShare {
  int rank = 0;
  std::string name;
  std::uint64_t tasks = 0;
};

// The tasks of one kind of stage of a step that ran in one kind of place.
struct StageShare {
  std::string step;
  std::string stage;  // An algorithm, or a part of one such as "betweenness/survey".
  // "cpu" for CPU workers, "cuda" for GPUs, or "host" for the cores of workers that have a GPU.
  std::string ran_on;
  std::uint64_t tasks = 0;
};

struct PhaseTime {
  std::string phase;
  double seconds = 0;
};

// A number about a whole step, such as its "unrouted_trips".
struct Figure {
  std::string step;
  std::string name;
  double value = 0;
};

// Task counts are of compute tasks, not of transfers.
struct JobStatus {
  std::string id;
  std::string description;
  JobState state = JobState::kQueued;
  double progress = 0;  // From 0 to 1.
  std::string root;     // The name of the broadcast root, once the job runs.
  std::uint64_t tasks = 0;
  std::uint64_t retried_tasks = 0;  // How often one was run again, since its sums were lost.
  std::vector<WorkerShare>
      workers;                    // Those of its last epoch, then earlier ones whose work counts.
  std::vector<PhaseTime> phases;  // In the order that they began.
  std::string waiting_for;        // Why it is queued. A job is queued again between epochs.
  std::optional<Error> error;     // Why a failed job failed.
  std::string warning;            // What went wrong without failing it, such as a full disk.
  std::vector<std::string> outputs;
  std::vector<GraphInfo> graphs;  // The subgraphs that are known so far, named as their steps.
  // If it went on from the checkpoint of an earlier run: the progress that it began with.
  std::optional<double> resumed_from;
  std::vector<Figure> figures;  // Of the steps that have finished.
  std::vector<StageShare>
      stages;  // Where its tasks ran, in the order that the first of each ended.
};

enum class ExplainFormat { kText, kDot };

}  // namespace edgewise
