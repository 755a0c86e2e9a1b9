#include "common/columns.h"

#include <gmock/gmock.h>

#include <numeric>

#include "tests/support/errors.h"

namespace edgewise::test {
namespace {

TypedColumn WithoutMultiplesOfThree(std::int64_t first, std::int64_t count) {
  TypedColumn::Integers values(count);
  std::iota(values.begin(), values.end(), first);
  TypedColumn column{values};
  MarkRows(column, [&](std::size_t row) { return values[row] % 3 != 0; });
  return column;
}

TEST(Columns, HaveArrowsLayout) {
  Strings strings;
  for (const char* text : {"ab", "", "c"}) strings.push_back(text);
  EXPECT_THAT(strings.offsets, testing::ElementsAre(0, 2, 2, 3));
  EXPECT_EQ(strings.bytes, "abc");
  EXPECT_THAT(WithoutMultiplesOfThree(0, 11).validity, testing::ElementsAre(0b10110110, 0b101));
}

TEST(Columns, KeepTheirNullsWhereverTheyAreJoined) {
  for (std::int64_t cut = 0; cut <= 20; ++cut) {
    Columns columns = {WithoutMultiplesOfThree(0, cut)};
    AppendRows(columns, {WithoutMultiplesOfThree(cut, 20 - cut)});
    EXPECT_EQ(columns.front(), WithoutMultiplesOfThree(0, 20)) << cut;
  }
  Columns whole = {{TypedColumn::Integers{1, 2}}};
  AppendRows(whole, {WithoutMultiplesOfThree(3, 2)});
  EXPECT_EQ(whole.front(), WithoutMultiplesOfThree(1, 4));
}

TEST(Columns, WhoseBuffersDoNotFitAreRefused) {
  const auto is_refused = [](const Columns& columns) {
    return FailsWith(ErrorCode::kInternal, "do not fit", [&] { CheckWellFormed(columns); });
  };
  EXPECT_TRUE(is_refused({{Strings{{0, 5}, "abc"}}}));
  EXPECT_TRUE(is_refused({{Strings{{0, 9, 3}, "abc"}}}));
  EXPECT_TRUE(is_refused({{TypedColumn::Doubles(2)}, {TypedColumn::Doubles(3)}}));
  EXPECT_TRUE(is_refused({{.values = TypedColumn::Doubles(9), .nullable = true, .validity = {1}}}));
}

}  // namespace
}  // namespace edgewise::test
