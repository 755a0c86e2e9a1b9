#include "common/allocations.h"

#include <fmt/format.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <span>
#include <thread>
#include <utility>

#include "common/shared_array.h"
#include "common/text.h"

namespace edgewise::inline common {
namespace {

// `new` takes no argument for these two, so they are the project's only global state.

thread_local const std::shared_ptr<Steward>* current_steward = nullptr;

class Wards {
 public:
  // Blocks are freed until the process ends, so it is never destroyed.
  static Wards& All() {
    static Wards* const wards = [] {
      const auto unlock = [] { All().mutex_.unlock(); };
      pthread_atfork([] { All().mutex_.lock(); }, unlock, unlock);
      return new Wards;
    }();
    return *wards;
  }

  void Add(void* block, std::size_t size, const std::shared_ptr<Steward>& steward) {
    Remove(block, 0);
    if (!steward->Admit(block, size)) return;
    const std::scoped_lock lock(mutex_);
    by_block_[block] = {steward, size};
  }

  void Remove(void* block, std::size_t size) {
    std::unique_lock lock(mutex_);
    const auto entry = by_block_.extract(block);
    lock.unlock();
    if (!entry) return;
    const Ward& ward = entry.mapped();
    ward.steward->Dismiss(ward.size == size ? block : nullptr, ward.size);
  }

  bool Advise(void* block, bool is_in_order) {
    const std::scoped_lock lock(mutex_);
    const auto entry = by_block_.find(block);
    return entry != by_block_.end() &&
           entry->second.steward->Advise(block, entry->second.size, is_in_order);
  }

 private:
  struct Ward {
    std::shared_ptr<Steward> steward;
    std::size_t size = 0;
  };

  std::mutex mutex_;
  std::map<void*, Ward> by_block_;  // A hash table would itself allocate large blocks.
};

void* Entrust(void* block, std::size_t size, const auto& free) {
  if (size < Steward::kSmallestBlock || current_steward == nullptr || !*current_steward)
    return block;
  try {
    Wards::All().Add(block, size, *current_steward);
    return block;
  } catch (...) {
    free();
    throw;
  }
}

void Withdraw(void* block, std::size_t size) {
  if (size >= Steward::kSmallestBlock) Wards::All().Remove(block, size);
}

std::span<std::byte> WholePagesOf(void* block, std::size_t size) {
  const std::size_t page = getpagesize();
  if (block == nullptr || std::align(page, page, block, size) == nullptr) return {};
  return {static_cast<std::byte*>(block), size / page * page};
}

class MemoryBudget final : public Steward {
 public:
  explicit MemoryBudget(std::uint64_t limit)
      : limit_(limit), used_(std::min<std::uint64_t>(limit / 8, 64 << 20)) {}

  bool Admit(void* /*block*/, std::size_t size) override {
    const std::uint64_t wanted = used_ += size;
    if (wanted > limit_ / 4) is_tight_ = true;
    if (wanted <= limit_) return true;
    used_ -= size;
    throw OverLimit(fmt::format("it needs at least {}, and its --memory-limit is {}",
                                ByteSize(wanted), ByteSize(limit_)));
  }

  // The allocator would keep the pages for later, on top of all that is counted.
  void Dismiss(void* block, std::size_t size) noexcept override {
    const std::span<std::byte> pages = WholePagesOf(block, size);
    if (is_tight_ && !pages.empty()) madvise(pages.data(), pages.size(), MADV_DONTNEED);
    used_ -= size;
  }

 private:
  const std::uint64_t limit_;
  std::atomic<std::uint64_t> used_;
  std::atomic<bool> is_tight_ = false;
};

class Pager final : public Steward {
 public:
  explicit Pager(std::filesystem::path folder) : folder_(std::move(folder)) {}

  bool Admit(void* block, std::size_t size) override {
    if (size < std::size_t{8} << 20U) return false;
    const std::span<std::byte> pages = WholePagesOf(block, size);
    const FileDescriptor file = OpenScratchFile(folder_, pages.size());
    return file && Map(pages, MAP_SHARED, file.get());
  }

  void Dismiss(void* block, std::size_t size) noexcept override {
    const std::scoped_lock lock(mutex_);
    passing_.erase(block);  // Shedding memory that is no longer a file's would wipe it.
    if (block != nullptr) Map(WholePagesOf(block, size), MAP_PRIVATE | MAP_ANONYMOUS, -1);
  }

  bool Advise(void* block, std::size_t size, bool is_in_order) override {
    const std::scoped_lock lock(mutex_);
    is_in_order ? void(passing_[block] = size) : void(passing_.erase(block));
    if (!shedder_.joinable()) shedder_ = std::jthread(std::bind_front(&Pager::KeepShedding, this));
    changed_.notify_one();
    return true;
  }

 private:
  void KeepShedding(const std::stop_token& stop) {
    constexpr auto kInterval = std::chrono::milliseconds(3);
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [&] { return !passing_.empty(); }) && !stop.stop_requested()) {
      for (const auto& [block, size] : passing_) ShedPages(WholePagesOf(block, size));
      changed_.wait_for(lock, stop, kInterval, [] { return false; });
    }
  }

  static bool Map(std::span<std::byte> pages, int flags, int file) {
    return mmap(pages.data(), pages.size(), PROT_READ | PROT_WRITE, MAP_FIXED | flags, file, 0) !=
           MAP_FAILED;
  }

  const std::filesystem::path folder_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::map<void*, std::size_t> passing_;  // The blocks that are gone through in order.
  std::jthread shedder_;
};

}  // namespace

bool PassThrough(void* block, bool is_in_order) {
  return current_steward != nullptr && Wards::All().Advise(block, is_in_order);
}

Stewardship::Stewardship(std::shared_ptr<Steward> steward)
    : steward_(std::move(steward)), before_(std::exchange(current_steward, &steward_)) {}

Stewardship::~Stewardship() { current_steward = before_; }

std::shared_ptr<Steward> NewMemoryBudget(std::uint64_t limit) {
  return std::make_shared<MemoryBudget>(limit);
}

std::shared_ptr<Steward> NewPager(std::filesystem::path folder) {
  return std::make_shared<Pager>(std::move(folder));
}

// The four operators that std::allocator calls, under the names of the linker's --wrap.

void* RealNew(std::size_t size) asm("__real__Znwm");
void* RealNew(std::size_t size, std::align_val_t step) asm("__real__ZnwmSt11align_val_t");
void RealDelete(void* block, std::size_t size) asm("__real__ZdlPvm");
void RealDelete(void* block, std::size_t size,
                std::align_val_t step) asm("__real__ZdlPvmSt11align_val_t");

// NOLINTBEGIN(misc-use-internal-linkage): the linker looks for them
void* WrappedNew(std::size_t size) asm("__wrap__Znwm");
void* WrappedNew(std::size_t size, std::align_val_t step) asm("__wrap__ZnwmSt11align_val_t");
void WrappedDelete(void* block, std::size_t size) asm("__wrap__ZdlPvm");
void WrappedDelete(void* block, std::size_t size,
                   std::align_val_t step) asm("__wrap__ZdlPvmSt11align_val_t");
// NOLINTEND(misc-use-internal-linkage)

void* WrappedNew(std::size_t size) {
  void* const block = RealNew(size);
  return Entrust(block, size, [&] { RealDelete(block, size); });
}

void* WrappedNew(std::size_t size, std::align_val_t step) {
  void* const block = RealNew(size, step);
  return Entrust(block, size, [&] { RealDelete(block, size, step); });
}

void WrappedDelete(void* block, std::size_t size) {
  Withdraw(block, size);
  RealDelete(block, size);
}

void WrappedDelete(void* block, std::size_t size, std::align_val_t step) {
  Withdraw(block, size);
  RealDelete(block, size, step);
}

}  // namespace edgewise::inline common
