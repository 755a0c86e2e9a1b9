#include "algorithms/spectral/iteration.h"

#include <algorithm>
#include <array>

#include "algorithms/partitioned/halo.h"
#include "common/text.h"

namespace edgewise::algorithms::inline EDGEWISE_SYSTEM::spectral {
namespace {

constexpr Option<OptionType::kNumber> kTolerance(
    {.name = "tolerance",
     .help = "Stop once one more step would change the vector by less than this share",
     .fallback = 1e-10,
     .least = 1e-14,
     .most = 1});
constexpr Option<OptionType::kInteger> kMaxIterations(
    {.name = "max-iterations",
     .help = "Fail unless it has converged after this many",
     .fallback = 10'000,
     .least = 1});

Vector Pull(const RowPieces& pieces, Arcs arcs, DeviceSpan<double> weight,
            DeviceSpan<double> of_halo) {
  return FoldRows<double>(pieces, [=] EDGEWISE_DEVICE(RowPiece piece) {
    return SumAlong(arcs, piece, weight, of_halo);
  });
}

// The unit vector at which the form [[a, b], [b, c]] is greatest. Its first entry is not negative.
std::pair<double, double> LeadingOf(double a, double b, double c) {
  const double half = (a - c) / 2;
  const double root = std::sqrt(half * half + b * b);
  const double first = half >= 0 ? half + root : std::abs(b);
  const double second = half >= 0 ? b : std::copysign(root - half, b);
  const double length = std::sqrt(first * first + second * second);
  return length > 0 ? std::pair(first / length, second / length) : std::pair(1.0, 0.0);
}

}  // namespace

std::vector<OptionSpec> IterationOptions() { return {kTolerance, kMaxIterations, kUnweighted}; }

PlanEstimate IterationEstimate(const GraphInfo& graph, const Settings& settings) {
  return PartitionedEstimate(graph, /*version=*/1, 112,
                             CountsWeights(graph.weights, settings) ? 8 : 0);
}

Vector Combine(Device& device, double a, DeviceSpan<double> x, double b, DeviceSpan<double> y) {
  return Tabulate<double>(device, x.size(),
                          [=] EDGEWISE_DEVICE(Index v) { return a * x[v] + b * y[v]; });
}

Vector Scaled(Device& device, double a, DeviceSpan<double> x) {
  return Tabulate<double>(device, x.size(), [=] EDGEWISE_DEVICE(Index v) { return a * x[v]; });
}

Vector Clipped(Device& device, DeviceSpan<double> x) {
  return Tabulate<double>(device, x.size(),
                          [=] EDGEWISE_DEVICE(Index v) { return x[v] > 0 ? x[v] : 0; });
}

Iteration::Iteration(const Shard& shard, const Settings& settings)
    : shard_(shard),
      peers_(shard.peers()),
      device_(shard.device()),
      x_(Filled(device_, shard.owners.own_count(), 0.0)),
      product_(x_),
      gradient_(x_),
      direction_(x_),
      inward_(shard, Way::kIn),
      outward_(shard, Way::kOut),
      strengths_(StrengthsOf(shard, settings)),
      tolerance_(settings[kTolerance]),
      most_steps_(settings[kMaxIterations]) {}

Progress Iteration::Round() {
  course_.residual = Step();
  ++course_.steps;
  if (is_settled(course_.residual)) Finish();
  return {
      is_settled(course_.residual) || std::isinf(course_.residual) || course_.steps == most_steps_,
      std::log(course_.residual) / std::log(tolerance_)};
}

Snapshot Iteration::Save() {
  std::vector<std::array<double, 4>> entries(x_.size());
  for (std::size_t i = 0; const Vector& vector : {x_, product_, gradient_, direction_}) {
    for (std::size_t v = 0; const double entry : vector.Download(device_)) entries[v++][i] = entry;
    ++i;
  }
  return Snapshot::Of(course_, entries);
}

void Iteration::Restore(const Snapshot& snapshot) {
  course_ = Unpack<Course>(snapshot.shared);
  const auto entries = snapshot.ByVertex<std::array<double, 4>>();
  for (std::size_t i = 0; Vector* const vector : {&x_, &product_, &gradient_, &direction_}) {
    std::vector<double> own(entries.size());
    for (std::size_t v = 0; v < own.size(); ++v) own[v] = entries[v][i];
    *vector = {device_, std::move(own)};
    ++i;
  }
}

Vector Iteration::Inward(const Vector& x) const {
  return Pull(inward_, shard_.arcs(), strengths_.by_arc, Read(device_, shard_.halo, x));
}

Vector Iteration::Outward(const Vector& x) const {
  return Pull(outward_, shard_.arcs(), strengths_.by_arc, Read(device_, shard_.halo, x));
}

Vector Iteration::Ones() const { return Filled(device_, shard_.owners.own_count(), 1.0); }

// Turns `x_` in the plane of the next direction, to where the Rayleigh quotient is greatest. That
// takes about the square root of the steps that power iteration does, and comes to the same vector.
// The directions are those of Polak and Ribiere.
double Iteration::StepByGradients(const std::function<Vector(const Vector&)>& matrix) {
  if (course_.steps == 0) product_ = matrix(x_);
  const double before = course_.residual * course_.eigenvalue;  // The length of the last gradient.
  const double quotient = course_.eigenvalue = Dot(peers_, x_, product_);
  if (quotient <= 0) return 0;
  const Vector gradient = Combine(device_, 1, product_, -quotient, x_);
  const double squared = Dot(peers_, gradient, gradient);
  const double residual = std::sqrt(squared) / quotient;
  if (is_settled(residual)) return residual;

  const double kept =
      before > 0 ? std::max((squared - Dot(peers_, gradient, gradient_)) / before / before, 0.0)
                 : 0;
  gradient_ = gradient;
  direction_ = Combine(device_, 1, gradient, kept, direction_);
  direction_ = Combine(device_, 1, direction_, -Dot(peers_, direction_, x_), x_);
  const double length = Length(peers_, direction_);
  if (length == 0) return 0;  // The gradient was the rounding of `x_` itself.
  const Vector turned = matrix(direction_);
  const auto [along, across] = LeadingOf(quotient, Dot(peers_, direction_, gradient) / length,
                                         Dot(peers_, direction_, turned) / length / length);
  x_ = Combine(device_, along, x_, across / length, direction_);
  product_ = Combine(device_, along, product_, across / length, turned);
  return residual;
}

void Iteration::RequireConvergence(std::string_view algorithm, std::string_view advice) const {
  if (is_settled(course_.residual)) return;
  Reject(
      "{} did not converge in {}: a step still changes it by {:.1e}.\n  {}Raise --max-iterations "
      "or --tolerance.",
      algorithm, Counted(course_.steps, "iteration"), course_.residual, advice);
}

}  // namespace edgewise::algorithms::inline EDGEWISE_SYSTEM::spectral
