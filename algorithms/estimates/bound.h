// The bound that estimates.h derives, for all rows of a table.
#pragma once

#include <cstdint>
#include <tuple>
#include <vector>

#include "algorithms/algorithm.h"

namespace edgewise::algorithms::estimates {

// By row: the sums of X and of X^2 over so many draws.
struct Sample {
  std::int64_t draws = 0;
  std::vector<double> sums;
  std::vector<double> squares;

  static auto Fields(auto& self) { return std::tie(self.draws, self.sums, self.squares); }
};

class Bounds {
 public:
  // Keeps a reference to the sample, which has some draws.
  Bounds(const EdgeList& graph, RowKind rows, double confidence, const Sample& sample);

  double Mean(std::size_t row) const { return sample_.sums[row] / draws_; }
  // The true mean lies within this of that.
  double Width(std::size_t row) const;

  // The draws in all that these promises take, if those to come are like those so far. They are
  // kept once it is no more than there are. It may be infinite.
  double DrawsForError(double error) const;
  double DrawsForTop(std::uint64_t count, double relative_error) const;

 private:
  double DrawsForWidth(std::size_t row, double width) const;

  const Sample& sample_;
  const double draws_;
  const std::vector<double> odds_;  // By row: L.
};

// No fewer can keep a promise that is as narrow as this, for a row that they never meet.
double LeastDraws(double width, double confidence);

}  // namespace edgewise::algorithms::estimates
