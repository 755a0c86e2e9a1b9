#include "graph/io/line_reader.h"

#include <gtest/gtest.h>
#include <zlib.h>

#include <random>

#include "tests/support/errors.h"
#include "tests/support/files.h"

namespace edgewise::test {
namespace {

using Lines = std::vector<std::string>;

std::string Gzip(std::string_view text) {
  const Scratch scratch;
  gzFile file = gzopen(scratch.Path("z").c_str(), "wb");
  gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
  gzclose(file);
  return ReadFile(scratch.Path("z"));
}

Lines LinesOf(std::string_view bytes) {
  const Scratch scratch;
  LineReader reader(scratch.Write("no-ending", bytes));
  Lines lines;
  while (const std::optional<std::string_view> line = reader.Next()) lines.emplace_back(*line);
  return lines;
}

TEST(LineReader, FindsEveryEndingWhereverItsBufferEnds) {
  std::mt19937 random(1);
  Lines lines;
  std::string text;
  while (text.size() < 3'000'000) {
    lines.emplace_back(1 + (random() % 50'000 == 0 ? 200'000 : random() % 3), 'x');
    text += lines.back() + std::array{"\n", "\r\n", "\r"}[random() % 3];
  }
  EXPECT_TRUE(LinesOf(text) == lines);
  EXPECT_TRUE(LinesOf(Gzip(text)) == lines);
}

TEST(Gzip, MayHaveSeveralMembersAndPadding) {
  EXPECT_EQ(LinesOf(Gzip("a b\nb") + Gzip("") + Gzip(" c\n") + std::string(512, '\0')),
            (Lines{"a b", "b c"}));
}

TEST(Gzip, ThatIsCutShortAnywhereIsAnError) {
  const std::string whole = Gzip("a b\nb c\nc d\n");
  for (std::size_t size = 2; size < whole.size(); ++size) {
    EXPECT_TRUE(Rejects("cut short", [&] { LinesOf(whole.substr(0, size)); })) << size;
  }
}

TEST(Gzip, WithAWrongChecksumOrATailIsAnError) {
  std::string damaged = Gzip("a b\n");
  EXPECT_TRUE(Rejects("damaged", [&] { LinesOf(damaged + "c d\n"); }));
  damaged[damaged.size() - 6] ^= 1;
  EXPECT_TRUE(Rejects("damaged", [&] { LinesOf(damaged); }));
}

}  // namespace
}  // namespace edgewise::test
