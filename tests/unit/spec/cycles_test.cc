#include "harnessgen/spec/cycles.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "mutators/codec.h"
#include "mutators/edit.h"

namespace harnessgen {
namespace {

// Struct 2i has the one member 2i + 1, which has to point to another of the structs.
Model Chain(const std::vector<uint8_t>& targets) {
  Model model;
  for (const uint8_t target : targets) {
    const uint32_t pointer = model.shapes.size() + 1;
    model.shapes.push_back({.kind = Kind::kStruct, .size = 8, .members = {{"next", pointer}}});
    model.shapes.push_back({.kind = Kind::kPointer, .size = 8, .element = uint32_t(2 * (target % targets.size()))});
  }
  return model;
}

TEST(Cycles, AreBrokenSoThatTheSimplestInputEnds) {
  EXPECT_TRUE(rc::check([](const std::vector<uint8_t>& targets) {
    RC_PRE(!targets.empty());
    Model model = Chain(targets);
    BreakCycles(model.shapes);
    Bytes input;
    AppendSimplest(model, 0, input);
    RC_ASSERT(Codec(model).Parse(input).objects.size() < targets.size());
  }));
}

TEST(Cycles, LeaveThePointersThatLeadToThemAlone) {
  Model model = Chain({1, 2, 1});
  BreakCycles(model.shapes);
  EXPECT_FALSE(model.shapes[1].nullable || model.shapes[3].nullable);
  EXPECT_TRUE(model.shapes[5].nullable);
}

}  // namespace
}  // namespace harnessgen
