// What an algorithm declares about itself. The CLI's flags, the checks of options, the task graph
// and the result's columns all come from this; nothing outside its folder names an algorithm.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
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
  // No more of its highest rows than this can be relied on. Asking for more is refused, like so.
  std::uint64_t sound_top = ~std::uint64_t{0};
  std::string refusal_of_top;

  void CheckTop(std::uint64_t count) const;
  // What its rows stand for: as `rows` says, or else as its first column does.
  RowKind subject() const;
  // As users see them.
  std::vector<std::string> ColumnNames() const;
};

// The last table of an algorithm that has these figures to report.
TableSpec SummaryOf(std::vector<ColumnSpec> figures);

// What an algorithm makes of the weights of a graph that has them.
enum class WeightUse : std::uint8_t {
  kLengths,    // Of repeated rows, only the lightest matters.
  kStrengths,  // Repeated rows may be meant to add up, so the user must say.
  kNone,
};

// What is known of a run beside its options.
struct Occasion {
  GraphInfo graph;
  std::optional<std::uint64_t> top;  // The most rows that a step takes off the top of its table.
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
  // Optional. Notes in the settings what it must know of the occasion, or refuses that. They are
  // stored with the job, so it is called only for a new one.
  std::function<void(const Occasion&, Settings&)> fit;
  // Throws if the settings make no sense.
  std::function<PlanEstimate(const GraphInfo&, const Settings&)> estimate;
  std::variant<RootPlan, BatchedPlan, PartitionedPlan, StagedPlan> plan;
  // For its own stages. Users cannot run these. Each is named ALGORITHM/PART.
  std::vector<Algorithm> parts;
  // Optional, of a part. Whether its plan serves these settings, in place of its owner's.
  std::function<bool(const Settings&)> serves;

  // Optional; see self_test.h. Throws unless the device gets small graphs right.
  std::function<void(Device&)> self_test;

  bool is_staged() const { return std::holds_alternative<StagedPlan>(plan); }
  // The first part that serves them, or else itself.
  const Algorithm& For(const Settings& settings) const;
  AlgorithmInfo Info() const;
};

}  // namespace edgewise::algorithms
