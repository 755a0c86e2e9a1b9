// The names that every algorithm speaks in.
#pragma once

#include "device/array.h"
#include "graph/csr.h"

namespace edgewise::device {
class Gpu;
}

namespace edgewise::algorithms {

using device::Array;
using device::Buffer;
using device::Device;
using device::DeviceSpan;
using device::Gpu;
using graph::ArcId;
using graph::Csr;
using graph::Edge;
using graph::EdgeList;

// A file named NAME.thrust.cc is compiled twice: for the host, on oneTBB, and for CUDA. These tags
// tell the two apart.
struct OnHost {};
struct OnCuda {};

}  // namespace edgewise::algorithms
