// The options of betweenness, and what follows from them and the number of vertices alone.
#pragma once

#include <cstdint>
#include <vector>

#include "algorithms/algorithm.h"
#include "algorithms/betweenness/terms.h"
#include "algorithms/lanes/batches.h"

namespace edgewise::algorithms::betweenness {

enum class Scaling : std::uint8_t {
  kPlain,       // Up to all sources, if they were sampled.
  kNormalized,  // To a share of all pairs.
  kPartialSum,  // Not at all, so that the runs over parts of the sources add up.
};

// Keeps a reference to the settings.
class Request {
 public:
  static std::vector<OptionSpec> Options(RowKind rows);

  Request(RowKind rows, VertexId vertex_count, const Settings& settings)
      : rows_(rows), vertex_count_(vertex_count), settings_(settings) {}

  Credit credit() const;
  Scaling scaling() const;
  double tie_tolerance() const;
  VertexId source_count() const;
  bool has_all_sources() const { return source_count() == vertex_count_; }
  // Preparation may narrow it, unless the user has fixed it.
  std::uint32_t batch_width() const;
  bool fixes_batch_width() const { return settings_.Find(kBatchWidth) != nullptr; }
  bool is_first_plan() const { return settings_[kFirstPlan]; }
  std::uint32_t task_count() const;

  std::vector<VertexId> ChooseSources() const;

 private:
  RowKind rows_;
  VertexId vertex_count_;
  const Settings& settings_;
};

}  // namespace edgewise::algorithms::betweenness
