#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "harnessgen/runtime/ct/ledger.h"
#include "harnessgen/runtime/ct/settings.h"
#include "harnessgen/runtime/ct/twin.h"
#include "harnessgen/toolchain/files.h"

namespace harnessgen::ct {
namespace {

// f(uint8_t* key, size_t length, uint32_t label), with a public label.
Model KeyAndLabel(bool public_length) {
  Shape length = IntegerShape(8, false), label = IntegerShape(4, false);
  length.kind = Kind::kLength;
  length.is_public = public_length;
  label.is_public = true;
  const Shape key{
      .kind = Kind::kPointer, .size = 8, .element = 4, .min_count = 0, .max_count = 40, .extent = Extent::kCounted};
  const Shape arguments{
      .kind = Kind::kStruct, .size = 24, .members = {{"key", 1}, {"length", 2, 8, 0, 0, 0}, {"label", 3, 16}}};
  return {.shapes = {arguments, key, length, label, IntegerShape(1, false)}};
}

struct Values {
  Bytes key;
  Ordinal label;
};

Values Decode(const Model& model, ByteView input) {
  Codec codec(model);
  const Sample sample = codec.Parse(input);
  const Field& key = sample.fields[1];
  return {{sample.bytes.begin() + key.body, sample.bytes.begin() + key.end},
          codec.Value(sample, sample.scalars.back())};
}

RC_GTEST_PROP(Twins, ChangeSecretsAlone, (const std::vector<Bytes>& inputs, bool public_length, uint64_t seed)) {
  const Model model = KeyAndLabel(public_length);
  Twins twins(model);
  Random random(seed);
  for (const Bytes& input : inputs) {
    const Values first = Decode(model, twins.Of(input));
    RC_ASSERT(twins.has_secrets() == (!public_length || !first.key.empty()));
    bool changed = false;
    for (int round = 0; round < 40 && twins.has_secrets(); ++round) {
      Bytes twin;
      if (round > 0 || !twins.Borrow(twin)) twins.Make(random, twin);
      const Values second = Decode(model, twin);
      RC_ASSERT(bool(second.label == first.label));
      RC_ASSERT(!public_length || second.key.size() == first.key.size());
      changed |= second.key != first.key;
    }
    twins.Lend();
    RC_ASSERT(changed == twins.has_secrets());
  }
}

RC_GTEST_PROP(Minimize, LeavesOnlyWhatTheLeakNeeds, (uint64_t seed)) {
  const Model model = KeyAndLabel(true);
  const auto leaks = [&](const InputPair& pair) {
    const Values a = Decode(model, pair[0]), b = Decode(model, pair[1]);
    return a.label & 64 && a.key.size() > 5 && (a.key[5] ^ b.key[5]) & 16;
  };
  Random random(seed);
  Twins twins(model);
  InputPair pair;
  while (!leaks(pair)) {
    Bytes raw(50);
    for (uint8_t& byte : raw) byte = random.Bits();
    const ByteView first = twins.Of(raw);
    pair[0].assign(first.begin(), first.end());
    twins.Make(random, pair[1]);
  }
  pair = Minimize(model, pair, 2000, leaks);
  const Values a = Decode(model, pair[0]), b = Decode(model, pair[1]);
  RC_ASSERT(bool(a.label == 64 && b.label == 64));
  RC_ASSERT((std::set{a.key, b.key} == std::set{Bytes(6), Bytes{0, 0, 0, 0, 0, 16}}));
}

RC_GTEST_PROP(Settings, SurviveAnyText, (const std::string& name, const std::string& text, uint32_t block)) {
  const Settings written{Leakage::kCache, {{name, text}}, {{name, {block, 7}}}, {{{block, 3}, text}}};
  const Settings read = ReadSettings(WriteSettings(written));
  RC_ASSERT(read.leakage == Leakage::kCache);
  RC_ASSERT(read.models == written.models);
  RC_ASSERT(read.declassified_jumps == written.declassified_jumps);
  RC_ASSERT(read.lines == written.lines);
}

TEST(Ledger, OutlivesItsWriter) {
  const ScratchFolder folder;
  const InputPair pair = {Bytes{1, 2, 3}, Bytes{4}};
  Ledger(folder.path() / "ledger").Add({.kind = Note::Kind::kLeak, .point = {9, 2}}, pair[0], pair[1]);
  Ledger(folder.path() / "ledger").Add({.kind = Note::Kind::kCrash});
  const std::vector<NotedPair> notes = Ledger(folder.path() / "ledger").Notes();
  ASSERT_EQ(notes.size(), 2);
  EXPECT_EQ(notes[0].note.point, (Point{9, 2}));
  EXPECT_EQ(notes[0].pair, pair);
  EXPECT_EQ(notes[1].note.kind, Note::Kind::kCrash);
}

}  // namespace
}  // namespace harnessgen::ct
