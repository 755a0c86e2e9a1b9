#include "algorithms/fixed_sums.h"

namespace edgewise {
namespace {

constexpr std::size_t kLimbBits = 32;

}  // namespace

FixedSums FixedSums::FromLimbs(std::span<const std::uint64_t> limbs) {
  FixedSums result(limbs.size() / kLimbs);
  for (std::size_t i = 0; i < limbs.size(); ++i) {
    result.sums_[i / kLimbs] += Fixed{limbs[i]} << (i % kLimbs * kLimbBits);
  }
  return result;
}

void FixedSums::AddTo(std::span<std::uint64_t> limbs) const {
  for (std::size_t i = 0; i < size() * kLimbs; ++i) {
    limbs[i] += static_cast<std::uint32_t>(sums_[i / kLimbs] >> (i % kLimbs * kLimbBits));
  }
}

}  // namespace edgewise
