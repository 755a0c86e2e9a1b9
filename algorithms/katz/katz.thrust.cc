#include "algorithms/katz/katz.h"

#include "algorithms/self_test.h"
#include "algorithms/spectral/iteration.h"

namespace edgewise::algorithms::katz {
namespace {

constexpr Option<OptionType::kNumber> kAlpha({.name = "alpha",
                                              .help = "What each edge of a walk multiplies it by",
                                              .fallback = 0.1});
constexpr Option<OptionType::kNumber> kBeta({.name = "beta",
                                             .help = "What a vertex has of itself",
                                             .fallback = 1,
                                             .least = 1e-100,
                                             .most = 1e100});
constexpr Option<OptionType::kFlag> kUnnormalized(
    {.name = "unnormalized", .help = "Do not scale the scores to a vector of length 1"});

// `product_` has the longest walks so far, and `x_` all. Beta is a factor of both, and comes last.
class Walks final : public spectral::Iteration {
 public:
  Walks(const Shard& shard, const ProgramInput& input)
      : Iteration(shard, input.settings),
        alpha_(input.settings[kAlpha]),
        beta_(input.settings[kBeta]),
        is_normalized_(!input.settings[kUnnormalized]) {
    x_ = product_ = Ones();
  }

  Columns Values() const override {
    const double bound = 1 / (course_.eigenvalue * heaviest());
    if (!is_settled(course_.residual) && alpha_ >= bound) {
      Reject(
          "katz did not converge: with --alpha {}, longer walks count for more and more.\n  It "
          "must be below 1 over the largest eigenvalue, which here makes about {:.3g}.",
          alpha_, bound);
    }
    RequireConvergence("katz", "A lower --alpha settles sooner. ");
    return OneColumn({x_.Download(device_)});
  }

 private:
  double Step() override {
    constexpr double kHopeless = 1e130;  // Its square is still finite.
    const double factor = alpha_ * heaviest();
    const double before = spectral::Length(peers_, product_);
    if (before == 0) return 0;
    const spectral::Vector longer = Inward(product_);
    const double length = spectral::Length(peers_, longer);
    NoteGrowth(length / before);
    if (length == 0) return 0;
    if (length * factor > kHopeless) return HUGE_VAL;
    product_ = spectral::Scaled(device_, factor, longer);
    x_ = spectral::Combine(device_, 1, x_, 1, product_);
    return length * factor / spectral::Length(peers_, x_);
  }

  // It tends to the eigenvalue, or swings about it.
  void NoteGrowth(double growth) {
    course_.eigenvalue = course_.steps == 0 ? growth : std::sqrt(course_.eigenvalue * growth);
  }

  void Finish() override { x_ = is_normalized_ ? Unit(x_) : spectral::Scaled(device_, beta_, x_); }

  const double alpha_;
  const double beta_;
  const bool is_normalized_;
};

// The usual alpha is too high for the hub of those graphs.
void SelfTest(Device& device) {
  Settings settings;
  settings.Set(kAlpha, 0.005);
  CompareWithCpu("katz", settings, device);
}

}  // namespace

Algorithm Katz(ThisSystem) {
  std::vector<OptionSpec> options = spectral::IterationOptions();
  options.insert(options.begin(), {kAlpha, kBeta, kUnnormalized});
  return {.name = "katz",
          .summary = "For each vertex, the walks that end there, of which long ones count for less",
          .tables = {{RowKind::kVertices, {{"katz"}}}},
          .weights = WeightUse::kStrengths,
          .options = options,
          .estimate = spectral::IterationEstimate,
          .plan = PartitionedPlan{Start<Walks>},
          .self_test = SelfTest};
}

}  // namespace edgewise::algorithms::katz
