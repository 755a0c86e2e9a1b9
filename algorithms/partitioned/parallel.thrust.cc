#include "algorithms/partitioned/parallel.h"

#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace edgewise::algorithms::inline EDGEWISE_SYSTEM {
namespace {

// Leaves 123 bits after the point.
constexpr double kSumScale = 0x1p60;

struct ToFixed {
  EDGEWISE_HOST_DEVICE fixed_point::Value operator()(double value) const {
    return fixed_point::Of(value * kSumScale);
  }
};

struct IsSet {
  EDGEWISE_HOST_DEVICE bool operator()(std::uint8_t flag) const { return flag != 0; }
};

// The bits of doubles that are not negative are ordered as those are.
struct SizeOfProduct {
  EDGEWISE_DEVICE std::uint64_t operator()(Index i) const {
    return BitCast<std::uint64_t>(fabs(a[i] * b[i]));
  }

  DeviceSpan<double> a;
  DeviceSpan<double> b;
};

struct WholeProduct {
  EDGEWISE_DEVICE __int128_t operator()(Index i) const {
    return static_cast<std::int64_t>(a[i] * b[i] * scale);
  }

  DeviceSpan<double> a;
  DeviceSpan<double> b;
  double scale;
};

template <typename T, typename Term, typename Join>
T Fold(Device& device, std::size_t count, Term term, Join join) {
  const thrust::counting_iterator<Index> first(0);
  return thrust::transform_reduce(Policy(device), first, first + static_cast<Index>(count), term,
                                  T{0}, join);
}

template <typename Key>
Offsets Search(Device& device, const Array<Key>& sorted, std::vector<Key> needles) {
  const Array<Key> uploaded(device, std::move(needles));
  const Array<std::size_t> counts(device, uploaded.size());
  thrust::lower_bound(Policy(device), sorted.begin(), sorted.end(), uploaded.begin(),
                      uploaded.end(), counts.begin());
  return counts.Download(device);
}

Array<Index> Drain(Device& device, Worklist::Inlet set, Index count) {
  return Tabulate<Index>(device, count, [=] EDGEWISE_DEVICE(Index i) {
    if (i == 0) set.count[0] = 0;
    set.is_in[set.members[i]] = 0;
    return set.members[i];
  });
}

}  // namespace

Array<Index> Sequence(Device& device, std::size_t count, Index first) {
  return Tabulate<Index>(device, count, [=] EDGEWISE_DEVICE(Index i) { return first + i; });
}

Array<Index> WhereSet(Device& device, const Array<std::uint8_t>& flags) {
  if (flags.size() == 0) return {};
  const Array<Index> places(device, flags.size());
  const thrust::counting_iterator<Index> first(0);
  const Index* const end =
      thrust::copy_if(Policy(device), first, first + static_cast<Index>(flags.size()),
                      flags.begin(), places.begin(), IsSet());
  return places.Slice(0, end - places.begin());
}

void Sort(Device& device, const Array<Index>& keys) {
  thrust::sort(Policy(device), keys.begin(), keys.end());
}

void Sort(Device& device, const Array<std::uint64_t>& keys, const Array<std::uint64_t>& payload) {
  if (payload.size() == 0) {
    thrust::sort(Policy(device), keys.begin(), keys.end());
  } else {
    thrust::stable_sort_by_key(Policy(device), keys.begin(), keys.end(), payload.begin());
  }
}

Offsets CountBelow(Device& device, const Array<Index>& sorted, std::vector<Index> needles) {
  return Search(device, sorted, std::move(needles));
}

Offsets CountBelow(Device& device, const Array<std::uint64_t>& sorted,
                   std::vector<std::uint64_t> needles) {
  return Search(device, sorted, std::move(needles));
}

Array<Index> Starts(Device& device, const Array<Index>& sizes) {
  Array<Index> starts = Filled<Index>(device, sizes.size() + 1, 0);
  thrust::inclusive_scan(Policy(device), sizes.begin(), sizes.end(), starts.begin() + 1);
  return starts;
}

std::uint64_t Sum(Device& device, const Array<std::uint64_t>& values) {
  return thrust::reduce(Policy(device), values.begin(), values.end(), std::uint64_t{0}, Plus());
}

double ExactSum(const Peers& peers, const Array<double>& values) {
  const fixed_point::Value own =
      thrust::transform_reduce(Policy(peers.device()), values.begin(), values.end(), ToFixed(),
                               fixed_point::Value{0}, Plus());
  return static_cast<double>(peers.Sum(own)) / fixed_point::kOne / kSumScale;
}

double Dot(const Peers& peers, DeviceSpan<double> a, DeviceSpan<double> b) {
  constexpr int kLeastExponent = -900;  // So that the scale is finite.
  const auto largest = BitCast<double>(std::ranges::max(peers.AllGather(
      Fold<std::uint64_t>(peers.device(), a.size(), SizeOfProduct{a, b}, Greater()))));
  const double scale = std::ldexp(1, 61 - std::max(std::ilogb(largest), kLeastExponent));
  const auto own = Fold<__int128_t>(peers.device(), a.size(), WholeProduct{a, b, scale}, Plus());
  return static_cast<double>(peers.Sum(own)) / scale;
}

std::uint64_t Greatest(const Peers& peers, const Array<std::uint64_t>& values) {
  return std::ranges::max(peers.AllGather(thrust::reduce(
      Policy(peers.device()), values.begin(), values.end(), std::uint64_t{0}, Greater())));
}

std::uint64_t Least(Device& device, const Array<std::uint64_t>& values) {
  return thrust::reduce(Policy(device), values.begin(), values.end(),
                        std::numeric_limits<std::uint64_t>::max(), Lesser());
}

Worklist::Worklist(Device& device, std::size_t range)
    : device_(device),
      is_in_(Filled<Index>(device, range, 0)),
      members_(device, range),
      count_(Filled<Index>(device, 1, 0)) {}

Array<Index> Worklist::Take() {
  Array<Index> taken = Drain(device_, inlet(), size());
  Sort(device_, taken);
  return taken;
}

}  // namespace edgewise::algorithms::inline EDGEWISE_SYSTEM
