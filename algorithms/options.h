// How an option is declared, once. Its flag, its key in a job's file, its keyword in Python, its
// help, its checks and its default all follow from that:
//
//   constexpr Option<OptionType::kNumber> kDamping(
//       {.name = "damping", .help = "The chance that the walk goes on", .fallback = 0.85, .most =
//       1});
#pragma once

#include <array>
#include <limits>
#include <optional>
#include <span>
#include <string_view>

#include "edgewise/algorithm.h"

namespace edgewise::algorithms {

struct OptionSpec {
  struct Field {
    std::string_view name;
    bool is_vertex = false;
    bool required = true;
  };

  std::string_view name;
  std::string_view help;
  bool required = false;
  std::optional<double> fallback;
  double least = 0;  // The range of its numbers.
  double most = std::numeric_limits<double>::max();
  std::span<const Field> columns;  // Of a table.
  std::array<std::string_view, 6> excludes;
  std::array<std::string_view, 3> needs;  // One of them.
  bool needs_rounded_weights = false;
  bool lists_edges = false;      // Its table is kEdgeColumns, and Settings has the edges' numbers.
  bool may_lie_outside = false;  // Of a list: a subgraph need not have its vertices.
  OptionType type = OptionType::kFlag;

  OptionInfo Info() const;
};

// With this, Settings knows the type of its value.
template <OptionType kType>
struct Option : OptionSpec {
  explicit constexpr Option(const OptionSpec& spec) : OptionSpec(spec) { type = kType; }
};

// The key picks one of several parallel edges.
inline constexpr std::array<OptionSpec::Field, 3> kEdgeColumns = {
    {{"source", true}, {"target", true}, {.name = "key", .required = false}}};

// Every algorithm has it, and none sees it: its step runs on a subgraph instead.
inline constexpr Option<OptionType::kTable> kWithout({.name = "without",
                                                      .help = "Close these edges first",
                                                      .columns = kEdgeColumns,
                                                      .lists_edges = true});

// For those that take weights as strengths.
inline constexpr Option<OptionType::kFlag> kUnweighted(
    {.name = "unweighted", .help = "Pass over the weights of a stored graph"});

inline constexpr Option<OptionType::kInteger> kSeed({.name = "seed",
                                                     .help = "Decides the random choices",
                                                     .fallback = 0});

// How each type of option is spoken of.
struct OptionWords {
  std::string_view name;         // In JSON.
  std::string_view wanted;       // In a refusal.
  std::string_view placeholder;  // In a flag's help.
};

OptionWords WordsFor(OptionType type);

// A flag that is off is not.
bool IsSet(const Options& options, std::string_view name);

// Checks all that can be checked without the graph.
void CheckOptions(std::string_view algorithm, std::span<const OptionSpec> specs,
                  const Options& options);

}  // namespace edgewise::algorithms
