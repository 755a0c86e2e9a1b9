// A finished table in brief: how its scores are spread, and its highest rows.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "coordinator/steps/result_table.h"

namespace edgewise::coordinator {

struct Histogram {
  using Take = std::function<void(double score)>;

  // Goes through the scores twice. Those that span orders of magnitude get bins of equal ratio,
  // with zeros counted apart.
  static Histogram Of(const std::function<void(const Take&)>& for_each_score);

  bool is_logarithmic = false;
  std::vector<double> borders;  // One more than bins, or none. The last bin holds both of its own.
  std::vector<std::uint64_t> counts;
  std::uint64_t zeros = 0;    // That are in no bin.
  std::uint64_t missing = 0;  // Rows with no score, or an infinite one.
};

struct Summary {
  static Summary Of(ResultTable table);

  std::uint64_t rows = 0;
  Histogram histogram;  // Empty if the values are ids.
  Table top;            // Then these are just the first rows.
};

}  // namespace edgewise::coordinator
