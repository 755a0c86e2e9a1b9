// What follows from sizes and settings alone, so that a stage can be planned before it runs.
#pragma once

#include <cstdint>
#include <string>

namespace edgewise::algorithms {

// On a worker, in bytes.
struct MemoryNeed {
  std::uint64_t shared = 0;      // However many threads work on it.
  std::uint64_t per_thread = 0;  // For each that does.
  std::uint64_t spread = 0;      // Over all workers together.

  // With what is spread counted as shared.
  MemoryNeed On(std::uint32_t workers) const { return {shared + spread / workers, per_thread}; }
  std::uint64_t least() const { return shared + per_thread; }
  MemoryNeed operator-(MemoryNeed other) const {
    return {shared - other.shared, per_thread - other.per_thread, spread - other.spread};
  }
  MemoryNeed operator+(MemoryNeed other) const {
    return {shared + other.shared, per_thread + other.per_thread, spread + other.spread};
  }
};

struct PlanEstimate {
  std::uint32_t task_count = 1;  // Of a batched plan. Any number of tasks must serve.
  // Changes whenever what a checkpoint means could. One under another is of no use.
  std::string version;
  MemoryNeed memory;
};

}  // namespace edgewise::algorithms
