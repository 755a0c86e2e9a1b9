#include "tests/doubles/warps/meter.h"

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <utility>
#include <vector>

#include "device/probes.h"
#include "tests/doubles/warps/executor.h"

namespace edgewise::doubles {
namespace {

constexpr std::uintptr_t kSectorBytes = 32;
constexpr std::size_t kMostThreadsOfAGrid = 256;

// Since its last barrier.
struct Warp {
  std::array<std::uint32_t, 32> items{};                          // By thread.
  std::vector<std::pair<std::uint32_t, std::uintptr_t>> touched;  // An item, and a sector.
  std::uint32_t arrivals = 0;
};

struct Meter {
  void Settle(Warp& warp) {
    std::ranges::sort(warp.touched);
    work.bytes += kSectorBytes * (warp.touched.size() - std::ranges::unique(warp.touched).size());
    warp.touched.clear();
    warp.items = {};
  }

  Work work;
  std::array<Warp, kMostThreadsOfAGrid / 32> warps;
};

Meter* meter = nullptr;  // Kernels have no argument to find it by.

Warp& OwnWarp() {
  const auto [thread, block, block_size, grid_size] = Here();
  return meter->warps.at(((block.y * grid_size.x + block.x) * block_size.x + thread.x) / 32);
}
std::uint32_t& OwnItem() { return OwnWarp().items[Here().thread_index.x % 32]; }

void ComeToBarrier() {
  if (Here().block_index.x == 0 && Here().thread_index.x == 0) ++meter->work.barriers;
  if (++OwnWarp().arrivals % 32 == 0) meter->Settle(OwnWarp());
}

// Thrust's host system runs one after another.
thread_local std::uint64_t accesses_of_thread = 0;
thread_local std::uint64_t most_accesses = 0;

}  // namespace

std::uint64_t MostAccessesOfAThread(const std::function<void()>& run) {
  most_accesses = 0;
  run();
  return most_accesses;
}

Work Measure(const std::function<void()>& run) {
  Meter own;
  const std::unique_ptr<Meter, void (*)(Meter*)> in_use(meter = &own,
                                                        [](Meter*) { meter = nullptr; });
  run();
  for (Warp& warp : own.warps) own.Settle(warp);
  return own.work;
}

}  // namespace edgewise::doubles

namespace edgewise::device {

using doubles::meter;

void Probe(Event event) {
  if (event == Event::kItem) doubles::accesses_of_thread = 0;
  if (event == Event::kEnd)
    doubles::most_accesses = std::max(doubles::most_accesses, doubles::accesses_of_thread);
  if (meter == nullptr) return;
  switch (event) {
    case Event::kItem: ++doubles::OwnItem(); break;
    case Event::kBatch: ++meter->work.batches; break;
    case Event::kVertex: ++meter->work.vertices; break;
    case Event::kEnd: break;
    case Event::kBarrier: doubles::ComeToBarrier();
  }
}

void ProbeVisit(std::uint32_t working_lanes) {
  if (meter == nullptr) return;
  ++meter->work.visits;
  meter->work.lanes += std::popcount(working_lanes);
}

void ProbeAccess(const void* address, std::size_t size) {
  ++doubles::accesses_of_thread;
  if (meter == nullptr) return;
  const auto first = reinterpret_cast<std::uintptr_t>(address);
  for (std::uintptr_t sector = first / doubles::kSectorBytes;
       sector <= (first + size - 1) / doubles::kSectorBytes; ++sector)
    doubles::OwnWarp().touched.emplace_back(doubles::OwnItem(), sector);
}

}  // namespace edgewise::device
