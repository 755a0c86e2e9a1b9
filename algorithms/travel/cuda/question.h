// A graph and a demand, in the memory of a CUDA device. Every kernel on batches is asked this way:
// where all pairs count alike, it has one radius, which is none.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "algorithms/lanes/cuda/device_graph.h"
#include "algorithms/lanes/cuda/launches.h"
#include "algorithms/travel/network.h"

namespace edgewise::algorithms::travel {

struct alignas(16) DeviceVertex {
  double arriving = 0;
  VertexId original = 0;     // Its number in the whole graph. Nobody travels to where they are.
  VertexId searched_as = 0;  // The source that stands for it, if pairs are counted one way only.
};

// No two have the same ends.
struct alignas(16) DeviceTrip {
  VertexId origin = 0;
  VertexId end = 0;  // Or Network::kNowhere.
  double amount = 0;
};

// On the host. Either there are trips, or the amount of a pair is that leaving times that arriving.
struct Amounts {
  std::vector<double> leaving;  // By origin.
  std::vector<DeviceVertex> vertices;
  std::vector<std::uint32_t> first_trip;  // By origin, and one more.
  std::vector<DeviceTrip> trips;
  std::vector<Bound> radii = {Bound()};
  double decay = 0;  // For each length.
};

// The same, for kernels.
struct DeviceDemand {
  constexpr bool has_trips() const { return first_trip.size() != 0; }

  void Equip(device::TeamMemory& memory, std::uint32_t width) {
    trip_rows = memory.Take<double>(has_trips() ? vertices.size() * width : 0, std::byte{0});
  }

  DeviceSpan<const double> leaving;
  DeviceSpan<const DeviceVertex> vertices;
  DeviceSpan<const std::uint32_t> first_trip;
  DeviceSpan<const DeviceTrip> trips;
  DeviceSpan<const Bound> radii;
  double decay = 0;
  bool depends_on_distance = false;
  device::PerTeam<double> trip_rows;  // Of one batch, by vertex. All 0 between batches.
};

// Owns the memory that its views are of.
class GpuQuestion {
 public:
  // `graph` is as BuildDeviceGraph makes it.
  GpuQuestion(Gpu& gpu, const Buffer& graph, Sources sources, const Amounts& amounts);
  GpuQuestion(Gpu& gpu, const Network& network, const SearchNeeds& needs);

  const DeviceGraph& graph() const { return graph_; }
  const DeviceDemand& demand() const { return demand_; }

  std::unique_ptr<TaskRunner> NewRunner(Kernels kernels) const {
    return NewGpuRunner(gpu_, graph_, sources_, std::move(kernels));
  }

 private:
  template <typename T>
  DeviceSpan<const T> Keep(const std::vector<T>& values) {
    return DeviceSpan<const T>(buffers_.emplace_back(gpu_.Upload(values)));
  }

  Gpu& gpu_;
  std::vector<Buffer> buffers_;
  DeviceGraph graph_;
  Sources sources_;
  DeviceDemand demand_;
};

}  // namespace edgewise::algorithms::travel
