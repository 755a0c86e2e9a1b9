// Lets kernels look inside a DeviceSpan. Only files that hold kernels include this.
#pragma once

#include <cassert>

#include "device/array.h"
#include "device/probes.h"

namespace edgewise::device {

template <typename T>
EDGEWISE_DEVICE T& DeviceSpan<T>::operator[](std::size_t i) const {
  assert(i < size_);
  ProbeAccess(data_ + i, sizeof(T));
  return data_[i];
}

}  // namespace edgewise::device
