// The helpers that need no device: comparing, random inputs, timings and text.
#include <algorithm>
#include <limits>

#include "support/kernel_test.h"
#include "workbook/text.h"
#include "workbook/timer.h"

namespace workbook {
namespace {

using Floats = std::vector<float>;

TEST(Compare, NamesTheFirstWrongIndexBothValuesAndHowManyDiffer) {
  EXPECT_EQ(compare(Floats{1, 2, 5, 6}, Floats{1, 2, 3, 4}).problem,
            "2 of 4 elements differ; the first is at index 2: got 5, expected 3");
}

TEST(Compare, NeverPassesNanOrInfinity) {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  const float infinity = std::numeric_limits<float>::infinity();
  const Tolerance generous{1e30, 1e30};
  EXPECT_FALSE(compare(Floats{nan}, Floats{1}, generous).passed());
  EXPECT_FALSE(compare(Floats{1}, Floats{nan}, generous).passed());
  EXPECT_FALSE(compare(Floats{nan}, Floats{nan}, generous).passed());
  EXPECT_FALSE(compare(Floats{infinity}, Floats{1}, generous).passed());
  EXPECT_FALSE(compare(Floats{1}, Floats{infinity}, generous).passed());
}

TEST(Compare, SeesAMissingElement) {
  EXPECT_EQ(compare(Floats{1}, Floats{1, 2}).problem, "got 1 elements, expected 2");
}

TEST(Compare, AllowsASumItsRoundingButNotALostTerm) {
  for (const std::size_t count : {10, 1000, 100000}) {
    float sum = 0;
    double exact = 0;
    for (const float term : Random(count).floats(count)) {
      sum += term;
      exact += term;
    }
    EXPECT_TRUE(sum_tolerance<float>(count).allows(sum, exact)) << count;
    EXPECT_FALSE(sum_tolerance<float>(count).allows(sum + 0.25, exact)) << count;
  }
}

TEST(Random, RepeatsWithItsSeedAndNeverWithinAStream) {
  Random random(7);
  const Floats first = random.floats(100);
  EXPECT_EQ(first, Random(7).floats(100));
  EXPECT_NE(first, random.floats(100));
  EXPECT_NE(first, Random(8).floats(100));
}

TEST(Random, ReachesBothEndsOfARangeOfIntsAndNoFurther) {
  const std::vector<int> values = Random(1).ints(1000, -3, 3);
  EXPECT_EQ(*std::min_element(values.begin(), values.end()), -3);
  EXPECT_EQ(*std::max_element(values.begin(), values.end()), 3);
}

TEST(Timing, IgnoresOneSlowRun) {
  const Timing timing = summarize({11, 500, 9, 10, 8});
  EXPECT_DOUBLE_EQ(timing.median, 10);
  EXPECT_DOUBLE_EQ(timing.spread, 0.2);
  EXPECT_EQ(timing.runs, 5);
}

TEST(Text, WritesNumbersForPeople) {
  EXPECT_EQ(with_commas(999), "999");
  EXPECT_EQ(with_commas(1234567), "1,234,567");
  EXPECT_EQ(three_digits(0.012345), "0.0123");
  EXPECT_EQ(three_digits(3049.4), "3049");
  EXPECT_EQ(bytes_text(1536), "1.50 KiB");
}

TEST(Text, LinesUpColumnsAndLetsARemarkRunOn) {
  EXPECT_EQ(
      table_text({{"name", "global\nloads", "ms"}, {"a", "1", "2.5"}, {"b", "skipped: no GPU"}}),
      "        global\n"
      "  name   loads   ms\n"
      "  a          1  2.5\n"
      "  b     skipped: no GPU\n");
}

}  // namespace
}  // namespace workbook
