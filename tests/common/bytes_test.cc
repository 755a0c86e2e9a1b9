#include "common/bytes.h"

#include <gtest/gtest.h>

#include "tests/support/errors.h"

namespace edgewise::test {
namespace {

struct Sample {
  std::vector<std::string> names;
  std::variant<std::monostate, int, std::vector<double>> choice;

  bool operator==(const Sample&) const = default;
  static auto Fields(auto& self) { return std::tie(self.names, self.choice); }
};

TEST(Packing, ReturnsWhatWentIn) {
  for (const Sample& sample :
       {Sample(), Sample{{"", "b"}, 7}, Sample{{"a"}, std::vector{0.5, 2.0}}}) {
    EXPECT_EQ(Unpack<Sample>(Pack(sample)), sample);
  }
}

TEST(Packing, RefusesBytesThatAreCutShortOrRunOn) {
  Bytes bytes = Pack(Sample{{"first", "second"}, std::vector{1.0}});
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_TRUE(FailsWith(ErrorCode::kInternal, "damaged",
                          [&] { Unpack<Sample>(std::span(bytes).first(size)); }));
  }
  bytes.emplace_back();
  EXPECT_TRUE(FailsWith(ErrorCode::kInternal, "damaged", [&] { Unpack<Sample>(bytes); }));
}

TEST(Packing, AllocatesNothingForACountThatCannotBeTrue) {
  const Bytes huge = Pack(std::uint64_t{1} << 60U);
  EXPECT_TRUE(
      FailsWith(ErrorCode::kInternal, "damaged", [&] { Unpack<std::vector<double>>(huge); }));
  EXPECT_TRUE(
      FailsWith(ErrorCode::kInternal, "damaged", [&] { Unpack<std::variant<int, char>>(huge); }));
}

}  // namespace
}  // namespace edgewise::test
