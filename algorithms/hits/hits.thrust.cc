#include "algorithms/hits/hits.h"

#include "algorithms/spectral/iteration.h"

namespace edgewise::algorithms::hits {
namespace {

using spectral::Vector;

// The vector is that of the authorities.
class HubsAndAuthorities final : public spectral::Iteration {
 public:
  HubsAndAuthorities(const Shard& shard, const ProgramInput& input)
      : Iteration(shard, input.settings) {
    x_ = Unit(Inward(Ones()));
  }

  Columns Values() const override {
    RequireConvergence("hits", "");
    return {{hub_.Download(device_)}, {x_.Download(device_)}};
  }

 private:
  double Step() override {
    return StepByGradients([this](const Vector& x) { return Inward(Outward(x)); });
  }

  void Finish() override {
    x_ = AsShares(spectral::Clipped(device_, x_));
    hub_ = AsShares(Outward(x_));
  }

  Vector AsShares(const Vector& x) const {
    return spectral::Divided(device_, x, Dot(peers_, x, Ones()));
  }

  Vector hub_;
};

}  // namespace

Algorithm Hits(ThisSystem) {
  return {.name = "hits",
          .summary = "For each vertex, how well it leads to authorities, and is led to by hubs",
          .tables = {{RowKind::kVertices, {{"hub"}, {"authority"}}}},
          .weights = WeightUse::kStrengths,
          .options = spectral::IterationOptions(),
          .estimate = spectral::IterationEstimate,
          .plan = PartitionedPlan{Start<HubsAndAuthorities>}};
}

}  // namespace edgewise::algorithms::hits
