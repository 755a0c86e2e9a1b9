// The GPUs of this machine. EDGEWISE_TEST_ARCHITECTURES, such as "80,90", leaves only some.
#include <cuda.h>
#include <dlfcn.h>

#include "common/machine.h"
#include "tests/gpu/find_rig.h"

namespace edgewise::test {

const Rig& TheRig() {
  static const Rig rig = FindRig({.environment = VariablesWith("CUDA_") + VariablesWith("NCCL_") +
                                                 VariablesWith("LD_LIBRARY_PATH="),
                                  .sees_gpus = true},
                                 Environment("EDGEWISE_TEST_ARCHITECTURES").value_or(""));
  return rig;
}

// Only the driver can tell without making one.
std::vector<int> DevicesWithContexts() {
  void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  const auto get_device = reinterpret_cast<decltype(&cuDeviceGet)>(dlsym(driver, "cuDeviceGet"));
  const auto get_state = reinterpret_cast<decltype(&cuDevicePrimaryCtxGetState)>(
      dlsym(driver, "cuDevicePrimaryCtxGetState"));
  std::vector<int> active;
  CUdevice device{};
  for (int index = 0; get_device(&device, index) == CUDA_SUCCESS; ++index) {
    unsigned flags = 0;
    int is_active = 0;
    EXPECT_EQ(get_state(device, &flags, &is_active), CUDA_SUCCESS);
    if (is_active != 0) active.push_back(index);
  }
  return active;
}

}  // namespace edgewise::test
