#include "device/cuda/survey.h"

namespace edgewise::device {

CudaSurvey SurveyCuda() {
  return {.lack = MissingDependency{"this is a build without CUDA",
                                    "build again with the CUDA Toolkit and -DEDGEWISE_CUDA=ON"}};
}

}  // namespace edgewise::device
