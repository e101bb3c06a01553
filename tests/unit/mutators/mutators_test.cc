#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <deque>

#include "mutators/search.h"
#include "mutators/shrink.h"

namespace harnessgen {
namespace {

struct Node {
  int32_t key;
  Node* next;
};

struct Arguments {
  int32_t ranged;
  double unit;
  int16_t* values;
  uint64_t count;
  char* text;
  Node* list;
};

Model MixedModel() {
  Shape ranged = IntegerShape(4, true), unit = RealShape(8), length = IntegerShape(8, false),
        character = IntegerShape(1, false);
  std::tie(ranged.low, ranged.high) = std::pair(-5, 1000);
  std::tie(unit.low, unit.high) = std::pair(FromNumber(unit, 0.25), FromNumber(unit, 1));
  length.kind = Kind::kLength;
  character.low = 1;
  const auto pointer = [](uint32_t element, uint32_t least, uint32_t most, Extent extent) {
    return Shape{.kind = Kind::kPointer,
                 .size = 8,
                 .element = element,
                 .min_count = least,
                 .max_count = most,
                 .extent = extent,
                 .pointee = element,
                 .nullable = extent == Extent::kFixed,
                 .certain = true,
                 .null_is_certain = true};
  };
  const Shape arguments{.kind = Kind::kStruct,
                        .size = sizeof(Arguments),
                        .members = {{"ranged", 1, 0},
                                    {"unit", 2, 8},
                                    {"values", 3, 16},
                                    {"count", 4, 24, 0, 0, 2},
                                    {"text", 5, 32},
                                    {"list", 6, 40}}};
  const Shape node{.kind = Kind::kStruct, .size = sizeof(Node), .members = {{"key", 10, 0}, {"next", 6, 8}}};
  return {.shapes = {arguments, ranged, unit, pointer(7, 2, 9, Extent::kCounted), length,
                     pointer(8, 0, 12, Extent::kString), pointer(9, 1, 1, Extent::kFixed), IntegerShape(2, true),
                     character, node, IntegerShape(4, true)}};
}

class Decoded final : private Storage {
 public:
  Decoded(const Model& model, ByteView input) {
    Codec(model).Store(input, reinterpret_cast<uint8_t*>(&arguments_), *this);
  }

  const Arguments* operator->() const { return &arguments_; }
  std::vector<double> Numbers() const {
    std::vector<double> numbers = {static_cast<double>(arguments_.ranged), arguments_.unit};
    numbers.insert(numbers.end(), arguments_.values, arguments_.values + arguments_.count);
    numbers.insert(numbers.end(), arguments_.text, arguments_.text + strlen(arguments_.text) + 1);
    for (const Node* node = arguments_.list; node; node = node->next) numbers.push_back(node->key);
    return numbers;
  }

 private:
  uint8_t* Allocate(const Shape& /*pointer*/, size_t bytes) override { return memory_.emplace_back(bytes + 1).data(); }
  void* Wrap(const Shape& /*pointer*/, uint8_t* elements, uint32_t /*count*/) override { return elements; }

  Arguments arguments_{};
  std::deque<Bytes> memory_;
};

TEST(Codec, DecodesEveryByteStringToValidArguments) {
  EXPECT_TRUE(rc::check([](const Bytes& input) {
    const Decoded decoded(MixedModel(), input);
    RC_ASSERT(decoded->ranged >= -5 && decoded->ranged <= 1000 && decoded->unit >= 0.25 && decoded->unit <= 1);
    RC_ASSERT(decoded->count >= 2 && decoded->count <= 9 && strlen(decoded->text) <= 12);
  }));
}

TEST(Codec, CanonicalBytesMeanTheSameAndStayAsTheyAre) {
  EXPECT_TRUE(rc::check([](const Bytes& input) {
    const Model model = MixedModel();
    const Bytes canonical = Codec(model).Parse(input).bytes;
    RC_ASSERT(Decoded(model, canonical).Numbers() == Decoded(model, input).Numbers());
    RC_ASSERT(Codec(model).Parse(canonical).bytes == canonical);
  }));
}

TEST(Codec, EndsAListAtItsLimit) {
  const Model model = MixedModel();
  EXPECT_LE(Codec(model).Parse(Bytes(kMaxInput, 1)).objects.size(), kMaxDepth + 2);
}

TEST(Model, SurvivesItsTextAndRefusesAPartOfIt) {
  Model model = MixedModel();
  model.words = {std::string("\0asm\\0\\", 7)};
  const std::string text = WriteTarget(model);
  EXPECT_FALSE(text.contains('\0'));
  EXPECT_EQ(ReadModel(text, "").words, model.words);
  EXPECT_EQ(WriteTarget(ReadModel(text, "")), text);
  for (size_t size = 0; size < text.size(); size += 7)
    EXPECT_THROW(ReadModel(text.substr(0, size), ""), std::runtime_error);
}

TEST(Shrink, KeepsOnlyWhatMatters) {
  const Model model = MixedModel();
  Codec codec(model);
  const auto keeps = [&](ByteView other) { return Decoded(model, other)->ranged > 300; };
  Bytes input(200, 2);
  input[2] = input[3] = 0;
  const Decoded shrunk(model, Shrink(codec, input, keeps, {.tries = 500, .bisect = true}));
  EXPECT_EQ(shrunk.Numbers(), (std::vector<double>{301, 0.25, 0, 0, 0}));
}

// A target as a plain function, which gives the operands of a chain of equalities.
using Chain = std::vector<std::pair<int64_t, int64_t>> (*)(const Decoded&);

bool Solves(Chain chain, std::string_view strategies, uint64_t seed, int executions) {
  struct : Listener {
    void Kept(ByteView /*input*/) override {}
    void Failed(ByteView /*input*/, const Trace& /*trace*/) override {}
  } listener;
  Model model = MixedModel();
  model.sites.resize(chain(Decoded(model, {})).size(), {Relation::kEqual, Operands::kSigned});
  model.reach = {{0, static_cast<uint32_t>(model.sites.size()), 0}};
  NumberGoals(model.sites);
  Search search(model, {seed, strategies, nullptr}, listener);
  const auto trace = std::make_unique<Trace>();
  for (; executions > 0 && search.archive().unmet() > 0; --executions) {
    trace->Clear(model);
    for (uint32_t site = 0; const auto& [left, right] : chain(Decoded(model, search.Ask().input))) {
      trace->Add(2 * site + (left == right),
                 {site, left == right, static_cast<uint64_t>(left), static_cast<uint64_t>(right)});
      ++site;
      if (left != right) break;
    }
    search.Tell(*trace);
  }
  return search.archive().unmet() == 0;
}

TEST(Search, AvmFollowsAChainOfEqualitiesThatRandomSearchCannot) {
  const Chain chain = [](const Decoded& x) {
    return std::vector<std::pair<int64_t, int64_t>>{
        {x->values[0], 3 * x->values[1] + 7}, {x->values[1] - x->ranged, 9000}, {x->ranged, 617}};
  };
  for (uint64_t seed = 1; seed <= 5; ++seed) EXPECT_TRUE(Solves(chain, "avm", seed, 2000)) << seed;
  EXPECT_FALSE(Solves(chain, "random", 1, 2000));
}

TEST(Search, GrowsListsAndStrings) {
  const Chain chain = [](const Decoded& x) {
    int64_t length = 0, last = 0;
    for (const Node* node = x->list; node; node = node->next, ++length) last = node->key;
    return std::vector<std::pair<int64_t, int64_t>>{{length, 7}, {last, -123456}, {strlen(x->text), 11}};
  };
  for (uint64_t seed = 1; seed <= 5; ++seed) EXPECT_TRUE(Solves(chain, "", seed, 10'000)) << seed;
}

}  // namespace
}  // namespace harnessgen
