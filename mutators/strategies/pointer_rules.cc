// Pointer-constraint rules. A comparison of pointers has no slope, but few answers: one of the input's pointers has to
// become null, a new object, or an alias. This tries them all, and each other member of a union too.
#include "mutators/strategies/pursuit.h"

namespace harnessgen {

bool SuitsPointerRules(const Lab& lab, const Goal& goal) {
  const bool pointers = lab.model.sites[goal.site].operands == Operands::kPointer;
  return std::ranges::any_of(
      lab.model.shapes, [&](const Shape& shape) { return shape.kind == Kind::kUnion || (pointers && shape.tagged()); });
}

Task<bool> PointerRules(Lab& lab, Turn turn) {
  Pursuit pursuit(lab, turn);
  if (!co_await pursuit.Begin()) co_return false;
  Sample sample = lab.codec.Parse(pursuit.attempt.input);
  lab.random.Shuffle(sample.joints);
  Bytes input;
  for (const uint32_t index : sample.joints) {
    const Field& field = sample.fields[index];
    const Shape& shape = lab.codec.shape(field);
    const size_t choices = shape.kind == Kind::kUnion ? shape.members.size() : shape.tagged() ? 2 + field.choices : 0;
    for (size_t choice = 0; choice < choices; ++choice) {
      input = sample.bytes;
      if (shape.kind == Kind::kUnion) {
        lab.mutator.Select(sample, index, choice, input);
      } else if (choice == 0) {
        lab.mutator.Renew(sample, index, input);
      } else {
        SetTag(field, choice == 1 ? kNullTag : kAliasTag + choice - 2, input);
      }
      if (input != sample.bytes && pursuit.route.Read(co_await lab.Run(input), pursuit.aim).met()) co_return true;
    }
  }
  co_return false;
}

}  // namespace harnessgen
