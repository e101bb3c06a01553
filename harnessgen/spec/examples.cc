#include "harnessgen/spec/examples.h"

#include "harnessgen/toolchain/error.h"
#include "mutators/edit.h"

namespace harnessgen {
namespace {

// How many numbers an element of this shape takes from an example.
size_t Numbers(const Model& model, const Shape& shape) {
  if (shape.kind == Kind::kArray) return shape.min_count * Numbers(model, model.shapes[shape.element]);
  size_t count = 0;
  for (const Member& member : shape.members) count += Numbers(model, model.shapes[member.shape]);
  return std::max<size_t>(count, 1);
}

void SetArgument(Codec& codec, size_t member, std::vector<long double> numbers, Bytes& bytes) {
  Sample sample = codec.Parse(bytes);
  const uint32_t field = sample.parts(0)[member];
  const Shape& shape = codec.shape(sample.fields[field]);
  if (shape.kind == Kind::kPointer && shape.tagged()) {
    bytes = sample.bytes;
    SetTag(sample.fields[field], kFreshTag, bytes);
    if (!sample.fresh(field)) {
      Bytes object;
      if (shape.counted()) object.resize(shape.roomy() ? 4 : 2);
      for (uint32_t i = 0; i < shape.min_count && !shape.output; ++i)
        AppendSimplest(codec.model(), shape.element, object);
      Splice(bytes, sample.fields[field].begin + 1, sample.fields[field].begin + 1, object);
    }
    sample = codec.Parse(bytes);
  }
  if (shape.extent == Extent::kString) numbers.erase(std::ranges::find(numbers, 0), numbers.end());
  if (shape.kind == Kind::kPointer && shape.counted() && shape.extent != Extent::kFollower) {
    const size_t count = numbers.size() / Numbers(codec.model(), codec.model().shapes[shape.element]);
    bytes = sample.bytes;
    Resize(codec, sample, field, std::clamp<size_t>(count, shape.min_count, shape.max_count), bytes);
    sample = codec.Parse(bytes);
  }
  bytes = sample.bytes;
  for (size_t part = field, next = 0; part < sample.fields[field].next && next < numbers.size(); ++part) {
    const Shape& scalar = codec.shape(sample.fields[part]);
    if (scalar.scalar()) SetScalar(codec, sample.fields[part], FromNumber(scalar, numbers[next++]), bytes);
  }
}

}  // namespace

std::vector<Bytes> EncodeExamples(const Spec& spec) {
  Codec codec(spec.model);
  const std::vector<Member> arguments = spec.arguments();
  const std::vector<Member>& members = spec.model.shapes[0].members;
  std::vector<Bytes> inputs;
  for (const Annotation& annotation : spec.annotations) {
    if (annotation.kind != Annotation::Kind::kExample) continue;
    if (annotation.example.size() < spec.arity() || annotation.example.size() > arguments.size()) {
      throw Error("{}: malformed annotation: {} takes {} arguments, and this example has {}", annotation.place.text(),
                  spec.name, spec.arity(), annotation.example.size());
    }
    Bytes bytes;
    AppendSimplest(spec.model, 0, bytes);
    for (size_t i = 0; i < annotation.example.size(); ++i) {
      SetArgument(codec, std::ranges::find(members, arguments[i].offset, &Member::offset) - members.begin(),
                  annotation.example[i], bytes);
    }
    inputs.push_back(codec.Parse(bytes).bytes);
  }
  return inputs;
}

}  // namespace harnessgen
