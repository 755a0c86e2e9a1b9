// What the algorithms share that multiply by the matrix of the arcs until a vector settles. Each
// vector has an entry for each own vertex. Only for NAME.thrust.cc.
#pragma once

#include <cmath>
#include <functional>
#include <string_view>

#include "algorithms/partitioned/program.h"
#include "algorithms/partitioned/strengths.h"

namespace edgewise::algorithms::inline EDGEWISE_SYSTEM::spectral {

using Vector = Array<double>;

std::vector<OptionSpec> IterationOptions();
PlanEstimate IterationEstimate(const GraphInfo& graph, const Settings& settings);

// a x + b y.
Vector Combine(Device& device, double a, DeviceSpan<double> x, double b, DeviceSpan<double> y);
Vector Scaled(Device& device, double a, DeviceSpan<double> x);
// With 0 for the entries that rounding has left below it.
Vector Clipped(Device& device, DeviceSpan<double> x);

inline double Length(const Peers& peers, const Vector& x) { return std::sqrt(Dot(peers, x, x)); }

// Divided by its size, unless that is 0.
inline Vector Divided(Device& device, const Vector& x, double size) {
  return size > 0 ? Scaled(device, 1 / size, x) : x;
}

// A program that takes steps until its residual is within the tolerance, and else refuses.
class Iteration : public Program {
 public:
  Progress Round() final;
  Snapshot Save() final;
  void Restore(const Snapshot& snapshot) final;

 protected:
  Iteration(const Shard& shard, const Settings& settings);

  // Returns the residual, relative to the vector. One that is infinite ends the iteration.
  virtual double Step() = 0;
  // Once it has converged, and while its peers still listen.
  virtual void Finish() = 0;

  // The matrix is scaled so that its heaviest entry is 1. These two sum, for each vertex, over the
  // arcs that lead in, and over those that lead out.
  Vector Inward(const Vector& x) const;
  Vector Outward(const Vector& x) const;
  Vector Ones() const;
  Vector Unit(const Vector& x) const { return Divided(device_, x, Length(peers_, x)); }
  double heaviest() const { return strengths_.heaviest; }

  // Of conjugate gradients, towards the leading eigenvector of a symmetric matrix with no negative
  // entry. The first takes `x_`, which has length 1 or is 0.
  double StepByGradients(const std::function<Vector(const Vector&)>& matrix);

  bool is_settled(double residual) const { return residual <= tolerance_; }
  // The advice is for a run that was still going.
  void RequireConvergence(std::string_view algorithm, std::string_view advice) const;

  struct Course {
    std::int64_t steps = 0;
    double residual = 1;
    double eigenvalue = 0;      // As it seems so far, of the scaled matrix.
    std::uint64_t drained = 0;  // The steps after each of which more entries were 0 than before.
  };

  const Shard& shard_;
  const Peers& peers_;
  Device& device_;
  // These are the snapshot. Each algorithm uses the first few vectors.
  Course course_;
  Vector x_;
  Vector product_;  // Of the matrix and `x_`.
  Vector gradient_;
  Vector direction_;

 private:
  const RowPieces inward_;
  const RowPieces outward_;
  const Strengths strengths_;
  const double tolerance_;
  const std::int64_t most_steps_;
};

}  // namespace edgewise::algorithms::inline EDGEWISE_SYSTEM::spectral
