// What an algorithm declares about itself. The CLI's flags, the checks of options, the task graph
// and the result's columns all come from this; nothing outside its folder names an algorithm.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "algorithms/estimate.h"
#include "algorithms/plans.h"
#include "algorithms/vocabulary.h"

namespace edgewise::algorithms {

enum class ColumnKind : std::uint8_t {
  kNumber,
  kInteger,
  kText,
  // These two are integers to the algorithm. Users see an id, and the ids `source` and `target`.
  kVertex,
  kEdge,
};

struct ColumnSpec {
  std::string name;
  ColumnKind kind = ColumnKind::kNumber;

  bool has_scores() const { return kind == ColumnKind::kNumber || kind == ColumnKind::kInteger; }
};

enum class RowKind : std::uint8_t {
  kEdges,     // One for each, in order. Users see its ends in front.
  kVertices,  // Likewise, with its id.
  kAny,
};

struct TableSpec {
  RowKind rows = RowKind::kVertices;
  std::vector<ColumnSpec> columns;
  std::string name;  // The first table of an algorithm needs none.
  // Only of the last: it is one row of numbers about the run, which go into the job's status.
  bool is_summary = false;

  // What its rows stand for: as `rows` says, or else as its first column does.
  RowKind subject() const;
  // As users see them.
  std::vector<std::string> ColumnNames() const;
};

// What an algorithm makes of the weights of a graph that has them.
enum class WeightUse : std::uint8_t {
  kLengths,    // Of repeated rows, only the lightest matters.
  kStrengths,  // Repeated rows may be meant to add up, so the user must say.
  kNone,
};

struct Algorithm {
  std::string name;
  std::string summary;
  std::vector<TableSpec> tables;
  // Optional, for tables whose columns depend on the settings. `tables` is then what is listed.
  // It may ask whether a list or a table is set, but not what that holds.
  std::function<std::vector<TableSpec>(const Settings&)> tables_for;
  WeightUse weights = WeightUse::kLengths;
  std::vector<OptionSpec> options;
  // Throws if the settings make no sense.
  std::function<PlanEstimate(const GraphInfo&, const Settings&)> estimate;
  std::variant<RootPlan, BatchedPlan, PartitionedPlan, StagedPlan> plan;
  // For its own stages. Users cannot run these. Each is named ALGORITHM/PART.
  std::vector<Algorithm> parts;
  // Optional. Whether these settings are for the plan of its first part, in place of its own.
  std::function<bool(const Settings&)> leaves_to_part;

  // Optional; see self_test.h. Throws unless the device gets small graphs right.
  std::function<void(Device&)> self_test;

  bool is_staged() const { return std::holds_alternative<StagedPlan>(plan); }
  const Algorithm& For(const Settings& settings) const {
    return leaves_to_part && leaves_to_part(settings) ? parts.front() : *this;
  }
  AlgorithmInfo Info() const;
};

}  // namespace edgewise::algorithms
