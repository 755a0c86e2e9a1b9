// Where kernels tell the tests' warp executor what they do, so that it can count their work. In any
// other build these are nothing.
#pragma once

#include <cstddef>
#include <cstdint>

#include "common/portable.h"

namespace edgewise::device {

enum class Event : std::uint8_t {
  kItem,     // A thread begins on the next thing that it was dealt.
  kBarrier,  // A thread has come to that of its team.
  kBatch,    // A team has taken one.
  kVertex,   // A batch has reached one.
  kEnd,      // A thread of Thrust is done with its item.
};

#ifdef EDGEWISE_PROBED
void Probe(Event event);
void ProbeVisit(std::uint32_t working_lanes);
void ProbeAccess(const void* address, std::size_t size);
#else
EDGEWISE_DEVICE inline void Probe(Event /*event*/) {}
EDGEWISE_DEVICE inline void ProbeVisit(std::uint32_t /*working_lanes*/) {}
EDGEWISE_DEVICE inline void ProbeAccess(const void* /*address*/, std::size_t /*size*/) {}
#endif

}  // namespace edgewise::device
