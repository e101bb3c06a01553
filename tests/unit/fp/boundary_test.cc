#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "mutators/region.h"
#include "mutators/scalar.h"
#include "mutators/ulp_search.h"

namespace harnessgen {
namespace {

using Residual = std::function<double(double)>;

Sighting Positive(const Shape& shape, const Residual& residual, Ordinal at) {
  const double value = residual(static_cast<double>(ToNumber(shape, at)));
  return {value > 0, value};
}

struct Arrival {
  double at = 0;
  int executions = 0;
  bool crossed = false;
};

Arrival Drive(const Shape& shape, const Residual& residual, double start, uint64_t seed = 1) {
  Random random(seed);
  const Ordinal from = FromNumber(shape, start);
  UlpSearch search(shape, {from, Positive(shape, residual, from)}, random);
  int executions = 0;
  for (std::optional<Ordinal> at; (at = search.Ask()); ++executions) search.Tell(Positive(shape, residual, *at));
  return {static_cast<double>(ToNumber(shape, search.best().at)), executions, search.crossed()};
}

TEST(Bisection, EndsOnTheNeighboursOfAnyThresholdWithNoResidual) {
  EXPECT_TRUE(rc::check([] {
    const Shape shape = RealShape(4);
    const int32_t threshold = *rc::gen::resize(100, rc::gen::inRange(-0x70000000, 0x70000000));
    Bisection bisection(shape, {-0x70000001, {false, NAN}}, {0x70000000, {true, NAN}});
    int executions = 0;
    for (std::optional<Ordinal> at; (at = bisection.Ask()); ++executions)
      bisection.Tell(Sighting{*at >= threshold, NAN});
    RC_ASSERT(executions <= 32);
    RC_ASSERT(static_cast<int32_t>(std::max(bisection.nearer().at, bisection.farther().at)) == threshold);
    RC_ASSERT(static_cast<int32_t>(Magnitude(bisection.nearer().at - bisection.farther().at)) == 1);
  }));
}

TEST(Bisection, AsksOnlyForAllowedValues) {
  Shape shape = RealShape(4);
  shape.least = FromNumber(shape, 1e-3);
  const Residual residual = [](double x) { return x - 1e-5; };
  const Ordinal low = FromNumber(shape, -5), high = FromNumber(shape, 7);
  Bisection bisection(shape, {low, Positive(shape, residual, low)}, {high, Positive(shape, residual, high)});
  while (const std::optional<Ordinal> at = bisection.Ask()) {
    ASSERT_TRUE(Allows(shape, *at));
    bisection.Tell(Positive(shape, residual, *at));
  }
  EXPECT_TRUE(bisection.nearer().at == 0);
  EXPECT_TRUE(bisection.farther().at == shape.least);
}

TEST(UlpSearch, ReachesTheLastUlpOfALineInAFewExecutions) {
  EXPECT_TRUE(rc::check([](uint16_t root, uint8_t seed) {
    const double boundary = 0.37 * (root + 1);
    const Arrival arrival = Drive(RealShape(8), [&](double x) { return x - boundary; }, 1.234, seed);
    RC_ASSERT(arrival.crossed);
    RC_ASSERT(arrival.at == boundary);
    RC_ASSERT(arrival.executions <= 8);
  }));
}

TEST(UlpSearch, CrossesACurve) {
  const Arrival arrival = Drive(RealShape(8), [](double x) { return x * x * x - 100; }, 1.5);
  EXPECT_NEAR(arrival.at, std::cbrt(100), 1e-14);
  EXPECT_LE(arrival.executions, 25);
}

TEST(UlpSearch, FindsTheNarrowWindowOfATolerance) {
  for (uint64_t seed = 1; seed <= 20; ++seed) {
    const Arrival arrival = Drive(RealShape(8), [](double x) { return std::abs(x * x - 7) - 1e-9; }, 1.5, seed);
    EXPECT_TRUE(arrival.crossed);
    EXPECT_NEAR(std::abs(arrival.at * arrival.at - 7), 1e-9, 1e-14);
  }
}

TEST(UlpSearch, GivesUpAtOnceOnAVariableThatDoesNotMatter) {
  EXPECT_EQ(Drive(RealShape(4), [](double) { return 1.0; }, 3).executions, 2);
}

class ProductAbove60 : public testing::Test {
 protected:
  ProductAbove60() {
    model_.shapes = {{.kind = Kind::kStruct, .size = 8, .members = {{"a", 1, 0}, {"b", 1, 4}}}, RealShape(4)};
  }

  static Bytes Encode(float a, float b) {
    const auto bytes = std::bit_cast<std::array<uint8_t, 8>>(std::array{a, b});
    return {bytes.begin(), bytes.end()};
  }
  static std::array<float, 2> Decode(ByteView bytes) {
    std::array<float, 2> values{};
    std::memcpy(values.data(), bytes.data(), sizeof values);
    return values;
  }
  static Tried Flip(ByteView bytes) {
    const auto [a, b] = Decode(bytes);
    const double product = double{a} * b;
    return {(a * b > 60) != (product > 60), Sighting{product > 60, product - 60}};
  }

  Model model_;
  Codec codec_{model_};
  Random random_{1};
};

TEST_F(ProductAbove60, RoundsOneFactorAndSolvesForTheOther) {
  float a = 7.123456F;
  while (!Flip(Encode(a, 60 / a)).flips) a = std::nextafter(a, 8.0F);
  const Bytes round = Roundest(codec_, Encode(a, 60 / a), Flip, 1000, random_);
  EXPECT_TRUE(Flip(round).flips);
  const float first = Decode(round)[0];
  EXPECT_EQ(first, std::round(first * 10) / 10);
}

TEST_F(ProductAbove60, TellsAWideRegionFromANarrowOne) {
  const FlipTest wide = [](ByteView bytes) { return Tried{std::abs(Decode(bytes)[0] - 7) < 0.001}; };
  const Bytes input = Encode(7, 60.0F / 7);
  EXPECT_LE(MeasureWidth(codec_, input, Flip, random_).ulps, 4);
  EXPECT_EQ(MeasureWidth(codec_, input, wide, random_).ulps, 4096);
}

}  // namespace
}  // namespace harnessgen
