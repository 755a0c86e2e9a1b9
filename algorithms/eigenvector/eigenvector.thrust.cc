#include "algorithms/eigenvector/eigenvector.h"

#include "algorithms/spectral/iteration.h"

namespace edgewise::algorithms::eigenvector {
namespace {

using spectral::Vector;

std::uint64_t CountDrained(const Peers& peers, DeviceSpan<double> before,
                           DeviceSpan<double> after) {
  return peers.Sum(Where(peers.device(), before.size(), [=] EDGEWISE_DEVICE(Index v) {
                     return before[v] > 0 && after[v] == 0;
                   }).size());
}

class Leading final : public spectral::Iteration {
 public:
  // The first product leaves exactly 0 where no arc leads. Without edges, all vertices are equal.
  Leading(const Shard& shard, const ProgramInput& input) : Iteration(shard, input.settings) {
    const Vector degree = Inward(Ones());
    has_edges_ = Dot(peers_, degree, degree) > 0;
    x_ = Unit(has_edges_ ? degree : Ones());
  }

  Columns Values() const override {
    if (std::isinf(course_.residual)) {
      Reject(
          "eigenvector did not converge: the graph has no cycle, so every score drains to 0.\n  "
          "katz and pagerank suit such a graph.");
    }
    RequireConvergence("eigenvector",
                       shard_.directed ? "Unless the graph is strongly connected, katz may suit it "
                                         "better. "
                                       : "");
    return OneColumn({x_.Download(device_)});
  }

  std::vector<double> Figures() const override { return {course_.eigenvalue * heaviest()}; }

 private:
  double Step() override {
    if (!has_edges_) return 0;
    if (shard_.directed) return StepByPowers();
    return StepByGradients([this](const Vector& x) { return Inward(x); });
  }

  // Powers swing for ever if the lengths of all cycles have a common factor. Keeping some of the
  // vector cures that, and has the same limit, but is slower. So it waits until they prove slow.
  double StepByPowers() {
    constexpr std::int64_t kPlainSteps = 100;
    constexpr std::int64_t kLookEvery = 4;
    constexpr double kKept = 0.5;
    const Vector product = Inward(x_);
    course_.eigenvalue = spectral::Length(peers_, product);
    if (course_.eigenvalue == 0) return HUGE_VAL;
    const Vector before =
        std::exchange(x_, spectral::Divided(device_, product, course_.eigenvalue));
    // What no cycle leads to must drain first: on a long way down it can pass for an eigenvector.
    if (std::cmp_equal(course_.drained, course_.steps) && CountDrained(peers_, before, x_) > 0) {
      ++course_.drained;
      return 1;
    }
    if (course_.steps < kPlainSteps && course_.steps % kLookEvery != 0) return course_.residual;
    const double residual = spectral::Length(peers_, spectral::Combine(device_, 1, x_, -1, before));
    if (course_.steps >= kPlainSteps) x_ = Unit(spectral::Combine(device_, 1, x_, kKept, before));
    return residual;
  }

  void Finish() override { x_ = spectral::Clipped(device_, x_); }

  bool has_edges_ = false;
};

}  // namespace

Algorithm Eigenvector(ThisSystem) {
  return {.name = "eigenvector",
          .summary = "For each vertex, a score in proportion to the sum of those that lead to it",
          .tables = {{RowKind::kVertices, {{"eigenvector"}}}, SummaryOf({{"eigenvalue"}})},
          .weights = WeightUse::kStrengths,
          .options = spectral::IterationOptions(),
          .estimate = spectral::IterationEstimate,
          .plan = PartitionedPlan{Start<Leading>}};
}

}  // namespace edgewise::algorithms::eigenvector
