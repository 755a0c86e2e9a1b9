// Taking charge of the large blocks that a thread allocates, whatever container asks for them.
//
// The linker sends our calls of `new` and `delete` through allocations.cc, and from there on to the
// program's own. So nothing is replaced, and a process that embeds the engine keeps its allocator.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <new>
#include <string>

namespace edgewise::inline common {

// Any thread may call.
class Steward {
 public:
  static constexpr std::size_t kSmallestBlock = 16 << 10;

  virtual ~Steward() = default;

  // Of a block that has not been touched. Returns whether it wants to hear of its end, or throws
  // std::bad_alloc to refuse it.
  virtual bool Admit(void* block, std::size_t size) = 0;
  // Just before the block is freed. It is null if another library has freed it already.
  virtual void Dismiss(void* block, std::size_t size) noexcept = 0;
  // See PassThrough.
  virtual bool Advise(void* /*block*/, std::size_t /*size*/, bool /*is_in_order*/) { return false; }
};

// Says whether a block, by its start, is only gone through in order from now on. A pager then takes
// its pages out of the process soon after their use, which would make any other use very slow.
// Returns whether a pager has the block.
bool PassThrough(void* block, bool is_in_order = true);

// While it lives, this thread's new blocks are the steward's; or without one, nobody's.
class Stewardship {
 public:
  explicit Stewardship(std::shared_ptr<Steward> steward);
  Stewardship(const Stewardship&) = delete;
  Stewardship& operator=(const Stewardship&) = delete;
  ~Stewardship();

 private:
  const std::shared_ptr<Steward> steward_;
  const std::shared_ptr<Steward>* const before_;
};

class OverLimit : public std::bad_alloc {
 public:
  explicit OverLimit(std::string message)
      : message_(std::make_shared<const std::string>(std::move(message))) {}
  const char* what() const noexcept override { return message_->c_str(); }

 private:
  std::shared_ptr<const std::string> message_;
};

// Counts blocks, and throws OverLimit for one that would take them past a --memory-limit. An eighth
// of that, and at most 64 MiB, is left for the program itself and its small blocks.
std::shared_ptr<Steward> NewMemoryBudget(std::uint64_t limit);

// Backs blocks of 8 MiB and more with scratch files in this folder, where there is room. Code that
// wants a whole graph in vectors then works out of core, and the system can take the pages back.
std::shared_ptr<Steward> NewPager(std::filesystem::path folder);

}  // namespace edgewise::inline common
