#include "comms/nccl/library.h"

namespace edgewise::comms {

NcclLibrary LoadNccl() {
  return {.lack = MissingDependency{
              "this is a build without NCCL",
              "build again with the CUDA Toolkit, nccl.h and -DEDGEWISE_CUDA=ON"}};
}

}  // namespace edgewise::comms
