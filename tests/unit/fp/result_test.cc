#include "harnessgen/runtime/fp/result.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cfloat>
#include <cmath>

namespace harnessgen::fp {
namespace {

using enum Consequence;

std::unique_ptr<Result> Reals(const std::vector<double>& numbers, Ending ending = Ending::kReturned) {
  auto result = std::make_unique_for_overwrite<Result>();
  result->ending = ending;
  for (const double number : numbers) result->Add({number, 0, FLT_EPSILON});
  return result;
}

Consequence OfTexts(std::string_view first, std::string_view second) {
  const auto one = Reals({}), other = Reals({});
  one->AddText(first);
  other->AddText(second);
  return Compare(*one, *other).consequence;
}

TEST(Result, RanksEndingsAboveValues) {
  EXPECT_EQ(Compare(*Reals({1}), *Reals({}, Ending::kSlow)).consequence, kHang);
  EXPECT_EQ(Compare(*Reals({}, Ending::kFault), *Reals({1})).consequence, kCrash);
  EXPECT_EQ(Compare(*Reals({1, 2}), *Reals({5, NAN})).consequence, kNotFinite);
  EXPECT_EQ(Compare(*Reals({NAN}), *Reals({NAN})).consequence, kNone);
}

TEST(Result, NamesTheLargestJump) { EXPECT_EQ(Compare(*Reals({10, 10, 10}), *Reals({11, 20, 12})).index, 1); }

TEST(Result, AJumpWithinTheNoiseIsNone) {
  Noise noise;
  MeasureNoise(*Reals({0}), *Reals({1e-8}), noise);
  EXPECT_EQ(Compare(*Reals({0}), *Reals({2e-8}), &noise).consequence, kNone);
  EXPECT_EQ(Compare(*Reals({0}), *Reals({1e-6}), &noise).consequence, kJump);
}

TEST(Result, PrintedTextDiffersByWordsAndWholeNumbersButNotByLastDigits) {
  EXPECT_EQ(OfTexts("x = 0.333333343\n", "x =  0.333333333\n"), kNone);
  EXPECT_EQ(OfTexts("x = 1\n", "x = 1.0000001\n"), kNone);
  EXPECT_EQ(OfTexts("100000 steps", "100001 steps"), kDiscrete);
  EXPECT_EQ(OfTexts("hit 0.5", "miss 0.5"), kDiscrete);
  EXPECT_EQ(OfTexts("x = 0.5", "x = 0.7"), kJump);
}

TEST(Result, ValuesPastTheCapacityStillCount) {
  std::vector<double> many(Result::kCapacity + 5, 1);
  const auto first = Reals(many);
  many.back() = 9;
  EXPECT_EQ(Compare(*first, *Reals(many)).consequence, kJump);
}

TEST(Result, ComparingIsSymmetricAndAnyTextEqualsItself) {
  EXPECT_TRUE(rc::check([](const std::string& first, const std::string& second) {
    RC_ASSERT(OfTexts(first, first) == kNone);
    RC_ASSERT(OfTexts(first, second) == OfTexts(second, first));
  }));
}

}  // namespace
}  // namespace harnessgen::fp
