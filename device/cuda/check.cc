#include "device/cuda/check.h"

#include "common/errors.h"

namespace edgewise::device {

void CheckCuda(cudaError_t status, std::string_view action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Or Thrust would find it later, and take it for its own.
  Fail(status == cudaErrorMemoryAllocation ? ErrorCode::kResourceExhausted : ErrorCode::kInternal,
       "CUDA could not {}: {}", action, cudaGetErrorString(status));
}

}  // namespace edgewise::device
