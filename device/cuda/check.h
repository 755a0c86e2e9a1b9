// From the status of a CUDA call to an Error.
#pragma once

#include <cuda_runtime_api.h>

#include <string_view>

namespace edgewise::device {

// Throws "CUDA could not `action`: ...".
void CheckCuda(cudaError_t status, std::string_view action);

}  // namespace edgewise::device
