#include "tests/doubles/warps/executor.h"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <random>
#include <span>

#include "tests/doubles/warps/fiber.h"

namespace edgewise::doubles {
namespace {

constexpr unsigned kWarpSize = 32;
// ThreadSanitizer tells no more than 256 threads apart.
constexpr unsigned kMostThreads = 224;
constexpr int kIdleTurnsOfADeadlock = 100'000;

enum class State : std::uint8_t { kReady, kPaused, kMeeting, kDone };

void RunThread();

struct Thread {
  Fiber fiber{RunThread};
  Position position;
  State state = State::kDone;
  Collective collective{};
  unsigned line = 0;
  unsigned source_lane = 0;
  std::uint64_t value = 0;
  std::uint64_t result = 0;
  // What its warp and its block synchronise on. Barriers take turns with two addresses each, or a
  // late thread would acquire what an early one has released at the next.
  char* warp_tags = nullptr;
  char* block_tags = nullptr;
  unsigned warp_barriers = 0;
  unsigned block_barriers = 0;
};

// Kernels have no argument to find it by. The fibers are kept for later grids.
struct Machine {
  std::mutex mutex;
  std::array<Thread, kMostThreads> threads;
  std::array<std::array<char, 4>, kMostThreads> tags{};
  char launched = 0;
  char ended = 0;
  const std::function<void()>* kernel = nullptr;
};
Machine* machine = nullptr;
Thread* running = nullptr;

void RunThread() {
  while (true) {
    Acquire(&machine->launched);
    (*machine->kernel)();
    Release(&machine->ended);
    running->state = State::kDone;
    running->fiber.Yield();
  }
}

// Lets the threads go on if all have come to `first`'s collective. Returns whether they have.
bool Settle(std::span<Thread> threads) {
  const Thread& first = threads.front();
  std::uint64_t votes = 0;
  std::uint64_t least = first.value;
  for (unsigned i = 0; i < threads.size(); ++i) {
    const Thread& thread = threads[i];
    if (thread.state != State::kMeeting) return false;
    if (thread.collective != first.collective || thread.line != first.line) return false;
    if (thread.value != 0) votes |= std::uint64_t{1} << (i % kWarpSize);
    least = std::min(least, thread.value);
  }
  const std::uint64_t of_all = first.collective == Collective::kLeast ? least : votes;
  for (Thread& thread : threads) {
    const bool is_shuffle = thread.collective == Collective::kShuffle;
    thread.result = is_shuffle ? threads[thread.source_lane].value : of_all;
    thread.state = State::kReady;
  }
  return true;
}

class Grid {
 public:
  Grid(std::span<Thread> threads, unsigned block_size, std::uint32_t seed)
      : threads_(threads), block_size_(block_size), random_(seed + 1), live_(threads.size()) {}

  void Run() {
    for (int idle = 0; live_ > 0;) {
      const std::size_t first = random_() % (threads_.size() / kWarpSize) * kWarpSize;
      const std::size_t turns = 1 + random_() % 8;
      std::size_t taken = 0;
      while (taken < turns && TakeTurn(first)) ++taken;
      idle = taken == 0 ? idle + 1 : 0;
      if (idle == kIdleTurnsOfADeadlock) ReportDeadlock();
    }
  }

 private:
  // Returns whether the warp has come any further.
  bool TakeTurn(std::size_t first) {
    const std::span<Thread> warp = threads_.subspan(first, kWarpSize);
    bool advanced = false;
    const std::size_t start = random_();
    const std::size_t stride = random_() | 1U;
    for (std::size_t i = 0; i < kWarpSize; ++i) {
      Thread& thread = warp[(start + i * stride) % kWarpSize];
      if (thread.state != State::kReady && thread.state != State::kPaused) continue;
      running = &thread;
      thread.fiber.Resume();
      advanced |= thread.state != State::kPaused;
      if (thread.state == State::kDone) --live_;
    }
    if (!advanced) return false;
    const bool of_block = warp.front().collective == Collective::kSyncBlock;
    Settle(of_block ? threads_.subspan(first - first % block_size_, block_size_) : warp);
    return true;
  }

  [[noreturn]] void ReportDeadlock() const {
    const auto stuck = std::ranges::find(threads_, State::kMeeting, &Thread::state);
    Violation("a deadlock: not all threads come to the collective",
              stuck != threads_.end() ? stuck->line : 0);
  }

  std::span<Thread> threads_;
  unsigned block_size_;
  std::minstd_rand random_;
  std::size_t live_;
};

}  // namespace

void RunGrid(Coordinates grid_size, unsigned block_size, std::uint32_t seed,
             const std::function<void()>& kernel) {
  static Machine* const kept = machine = new Machine();
  const std::scoped_lock lock(kept->mutex);
  const unsigned count = grid_size.x * grid_size.y * block_size;
  if (count == 0 || count > kMostThreads || block_size % kWarpSize != 0)
    Violation("a grid of that shape cannot run");

  for (unsigned i = 0; i < count; ++i) {
    Thread& thread = machine->threads[i];
    const unsigned block = i / block_size;
    thread.position = {
        {i % block_size}, {block % grid_size.x, block / grid_size.x}, {block_size, 1}, grid_size};
    thread.state = State::kReady;
    thread.warp_tags = machine->tags[i - i % kWarpSize].data();
    thread.block_tags = machine->tags[i - i % block_size].data() + 2;
    thread.warp_barriers = thread.block_barriers = 0;
  }
  machine->kernel = &kernel;
  Release(&machine->launched);
  Grid(std::span(machine->threads).first(count), block_size, seed).Run();
  Acquire(&machine->ended);
}

const Position& Here() { return running->position; }

std::uint64_t Meet(Collective collective, unsigned line, std::uint64_t value,
                   unsigned source_lane) {
  Thread& thread = *running;
  thread.state = State::kMeeting;
  thread.collective = collective;
  thread.line = line;
  thread.value = value;
  thread.source_lane = source_lane % kWarpSize;
  char* tag = nullptr;
  if (collective == Collective::kSyncWarp) tag = thread.warp_tags + ++thread.warp_barriers % 2;
  if (collective == Collective::kSyncBlock) tag = thread.block_tags + ++thread.block_barriers % 2;
  if (tag != nullptr) Release(tag);
  thread.fiber.Yield();
  if (tag != nullptr) Acquire(tag);
  return thread.result;
}

void Pause() {
  running->state = State::kPaused;
  running->fiber.Yield();
}

void Violation(const char* what, unsigned line) {
  std::fprintf(stderr, line != 0 ? "test double: %s at line %u\n" : "test double: %s\n", what,
               line);
  std::abort();
}

}  // namespace edgewise::doubles
