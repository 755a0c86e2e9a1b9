#include "common/allocations.h"

#include <gmock/gmock.h>

#include <numeric>
#include <thread>
#include <vector>

#include "tests/support/files.h"

namespace edgewise::test {
namespace {

using Block = std::vector<char>;
constexpr std::size_t kMebibyte = 1 << 20;

TEST(MemoryBudget, RefusesWhatWouldPassItAndHasRoomAgainWhoeverFrees) {
  const Stewardship counted(NewMemoryBudget(8 * kMebibyte));
  Block first(4 * kMebibyte);
  Block second;
  EXPECT_THAT([&] { second.resize(4 * kMebibyte); },
              testing::ThrowsMessage<OverLimit>(
                  "it needs at least 9.0 MiB, and its --memory-limit is 8.0 MiB"));
  {
    const Stewardship none(nullptr);
    EXPECT_NO_THROW(Block(16 * kMebibyte).swap(second));
  }
  std::jthread([&] { Block().swap(first); }).join();
  EXPECT_NO_THROW(first.resize(7 * kMebibyte));
}

TEST(Pager, PutsALargeVectorInAFileAndTakesThatAwayWithIt) {
  const Scratch folder;
  const auto is_mapped = [&] {
    return ReadFile("/proc/self/maps").find(folder.Path("")) != std::string::npos;
  };
  {
    const Stewardship paged(NewPager(folder.Path("")));
    const Block small(kMebibyte);
    EXPECT_FALSE(is_mapped());
    std::vector<std::uint64_t> large(2 * kMebibyte + 1, 3);
    EXPECT_TRUE(is_mapped());
    EXPECT_EQ(std::accumulate(large.begin(), large.end(), std::uint64_t{0}), 3 * large.size());
    EXPECT_THAT(folder.Names(), testing::IsEmpty());
  }
  EXPECT_FALSE(is_mapped());
}

TEST(Pager, ShedsABlockThatIsPassedThroughAndLosesNothing) {
  const Scratch folder;
  const Stewardship paged(NewPager(folder.Path("")));
  const auto is_resident = [&] {
    const std::string maps = ReadFile("/proc/self/smaps");
    return std::stoi(maps.substr(maps.find("Rss:", maps.find(folder.Path(""))) + 4)) > 0;
  };
  Block large(16 * kMebibyte, 'x');
  EXPECT_TRUE(is_resident());
  PassThrough(large.data());
  while (is_resident()) std::this_thread::yield();
  EXPECT_EQ(large, Block(16 * kMebibyte, 'x'));
}

TEST(Pager, WithoutItsFolderLeavesAVectorInMemory) {
  const Scratch folder;
  const Stewardship paged(NewPager(folder.Path("missing")));
  EXPECT_EQ(Block(16 * kMebibyte, 'x').back(), 'x');
}

}  // namespace
}  // namespace edgewise::test
