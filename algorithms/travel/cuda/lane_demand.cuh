// The demand of one batch, as a thread sees it: from the source of its own lane.
#pragma once

#include <cstdint>

#include "algorithms/lanes/cuda/batch_kernel.cuh"
#include "algorithms/travel/cuda/question.h"
#include "algorithms/travel/decay.h"

namespace edgewise::algorithms::travel {

// Every thread of the team has one.
class LaneDemand {
 public:
  // The team must Sync before it asks for an amount.
  __device__ LaneDemand(const DeviceDemand& demand, const BatchWork& work, Batch batch)
      : demand_(demand), work_(work), batch_(batch) {
    if (device::Lane() < batch.size) {
      leaving_ = demand.leaving[batch.first + device::Lane()];
      origin_ = demand.vertices[batch.first + device::Lane()].original;
    }
    ForEachTrip([&](DeviceTrip trip) {
      if (trip.end != Network::kNowhere) CellOf(trip) = trip.amount;
    });
  }

  // In the whole graph.
  __device__ VertexId origin() const { return origin_; }

  // To a vertex that the lane has come to.
  __device__ double To(VertexId v, double distance) const {
    double amount = 0;
    if (demand_.has_trips()) {
      amount = demand_.trip_rows[work_.search.Cell(v, device::Lane())];
    } else if (const DeviceVertex end = demand_.vertices[v]; end.original != origin_) {
      amount = leaving_ * end.arriving;
    }
    return demand_.decay > 0 ? amount * Decayed(demand_.decay * distance) : amount;
  }

  // Adds the trips that have no way to the last of the sums.
  template <typename Search>
  __device__ void AddUnrouted(const Search& search) const {
    fixed_point::Value unrouted = 0;
    ForEachTrip([&](DeviceTrip trip) {
      if (trip.end == Network::kNowhere || !search.HasCome(trip.end, trip.origin - batch_.first))
        unrouted += fixed_point::Of(trip.amount);
    });
    AddToSum(work_, work_.limbs.size() / fixed_point::kLimbs - 1, unrouted);
  }

  // After a Sync, when no amount is needed any more.
  __device__ void Clear() const {
    ForEachTrip([&](DeviceTrip trip) {
      if (trip.end != Network::kNowhere) CellOf(trip) = 0;
    });
  }

 private:
  template <typename Action>
  __device__ void ForEachTrip(Action action) const {
    if (!demand_.has_trips()) return;
    device::Team::Deal<1>(
        {demand_.first_trip[batch_.first], demand_.first_trip[batch_.first + batch_.size]},
        [&](std::uint32_t i) { action(demand_.trips[i]); });
  }

  __device__ double& CellOf(DeviceTrip trip) const {
    return demand_.trip_rows[work_.search.Cell(trip.end, trip.origin - batch_.first)];
  }

  const DeviceDemand& demand_;
  const BatchWork& work_;
  const Batch batch_;
  double leaving_ = 0;
  VertexId origin_ = 0;
};

}  // namespace edgewise::algorithms::travel
