// What the tests of the CUDA path run on. Each program links one rig: hardware, or the doubles.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "device/choice.h"
#include "tests/support/process.h"

namespace edgewise::test {

// The devices to test on, by index; or why there are none. Finding out does not start CUDA in this
// process, so it can still fork.
struct Rig {
  std::vector<int> devices;
  std::string why_none;
  std::string why_no_nccl;
  std::uint32_t random_trials = 0;  // Of each kind: as many as it can run in good time.
  Launch launch;                    // For the program that runs on it.

  std::string DeviceOf(std::size_t rank) const {
    return "cuda:" + std::to_string(devices.at(rank % devices.size()));
  }
  // With it, NCCL lets the ranks that have to share a device do so.
  std::string HostIdOf(std::size_t rank) const { return std::to_string(rank / devices.size()); }
  std::string WhyNoRanks() const { return why_none.empty() ? why_no_nccl : why_none; }
};

const Rig& TheRig();

// The indexes of the devices that this process has a context on.
std::vector<int> DevicesWithContexts();

inline std::shared_ptr<device::Device> OpenDeviceOf(std::size_t rank) {
  return device::OpenDevice(device::ChooseDevices(TheRig().DeviceOf(rank)).devices.front());
}

// Takes the last device, since a stray context would be on the first.
class OnDevice : public testing::Test {
 protected:
  void SetUp() override {
    if (TheRig().devices.empty()) GTEST_SKIP() << TheRig().why_none;
    device = OpenDeviceOf(TheRig().devices.size() - 1);
  }

  std::shared_ptr<device::Device> device;
};

class OnRanks : public testing::Test {
 protected:
  void SetUp() override {
    if (!TheRig().WhyNoRanks().empty()) GTEST_SKIP() << TheRig().WhyNoRanks();
  }
};

}  // namespace edgewise::test
