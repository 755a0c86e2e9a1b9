#include "common/atomic_file.h"

#include <gmock/gmock.h>

#include "tests/support/errors.h"
#include "tests/support/files.h"

namespace edgewise::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

TEST(AtomicFile, LeavesTheOldFileUntilCommitted) {
  const Scratch scratch;
  const std::string path = scratch.Write("scores.csv", "old");
  AtomicFile(path).Write("abandoned");
  EXPECT_EQ(ReadFile(path), "old");

  AtomicFile file(path);
  file.Write("new");
  EXPECT_EQ(ReadFile(path), "old");
  file.Commit();
  EXPECT_EQ(ReadFile(path), "new");
  EXPECT_THAT(scratch.Names(), ElementsAre("scores.csv"));
}

TEST(AtomicFile, WritesThroughALinkAndKeepsAPrivateFilePrivate) {
  const Scratch scratch;
  const std::string target = scratch.Write("target", "old");
  fs::permissions(target, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(target, scratch.Path("link"));
  AtomicFile file(scratch.Path("link"));
  file.Write("new");
  file.Commit();
  EXPECT_TRUE(fs::is_symlink(scratch.Path("link")));
  EXPECT_EQ(ReadFile(target), "new");
  EXPECT_EQ(fs::status(target).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST(AtomicFile, SaysAtOnceThatItCannotBeMade) {
  const Scratch scratch;
  EXPECT_TRUE(FailsWith(ErrorCode::kNotFound, "missing/x",
                        [&] { const AtomicFile file(scratch.Path("missing/x")); }));
  EXPECT_TRUE(Rejects("directory", [&] { const AtomicFile file(scratch.Path(".")); }));
}

TEST(AtomicFile, ReportsAFullDisk) {
  EXPECT_TRUE(FailsWith(ErrorCode::kResourceExhausted, "No space",
                        [] { AtomicFile("/dev/full").Write("x"); }));
}

}  // namespace
}  // namespace edgewise::test
