#include "harnessgen/cover/observation.h"

#include <cmath>

#include "harnessgen/spec/glue.h"

namespace harnessgen::cover {
namespace {

class Observer {
 public:
  Observer(const Spec& spec, const Sample& sample, const Construction& construction, const Aftermath& aftermath)
      : spec_(spec), shapes_(spec.model.shapes), sample_(sample), construction_(construction), aftermath_(aftermath) {}

  std::vector<std::string> Checks() {
    for (const Member& member : shapes_[spec_.model.results].members) {
      const ByteView bytes = aftermath_.results.view();
      if (member.offset < bytes.size()) Value(shapes_[member.shape], bytes.subspan(member.offset), member.name);
    }
    const Shape& result = shapes_[shapes_[spec_.model.results].members[0].shape];
    if (result.extent == Extent::kString && aftermath_.text.size > 0) {
      checks_.push_back(fmt::format("hg_same_bytes(result, {}, {})",
                                    StringLiteral(aftermath_.text.text().substr(0, aftermath_.text.size - 1)),
                                    aftermath_.text.size));
    }
    for (size_t index = 0; index < std::min<size_t>(aftermath_.count, sample_.objects.size()); ++index) Object(index);
    return std::move(checks_);
  }

 private:
  static constexpr size_t kMostChecks = 24, kMostElements = 8, kMostBytes = 128;

  void Object(size_t index) {
    const Aftermath::Object& object = aftermath_.objects[index];
    const Shape& pointer = shapes_[sample_.fields[sample_.objects[index]].shape];
    const std::string& name = construction_.objects[index];
    if (name.empty() || object.freed || !pointer.written || pointer.form != Form::kPlain) return;
    const ByteView bytes = aftermath_.memory.view().subspan(object.offset, object.size);
    if (!name.ends_with("[]")) return Value(shapes_[pointer.element], bytes, name);
    Elements(shapes_[pointer.element], bytes, name.substr(0, name.size() - 2));
  }

  void Elements(const Shape& element, ByteView bytes, const std::string& name) {
    if (element.size == 1 && element.scalar() && element.form != Form::kBool) {
      // Of the zeros at the end, one is enough.
      std::string_view text = campaign::AsText(bytes).substr(0, kMostBytes);
      const size_t length = text.find_last_not_of('\0') + 1;
      if (text.empty() || checks_.size() >= kMostChecks) return;
      return checks_.push_back(fmt::format("hg_same_bytes({}, {}, {})", name, StringLiteral(text.substr(0, length)),
                                           std::min(length + 1, text.size())));
    }
    for (size_t i = 0; element.size > 0 && i < std::min(bytes.size() / element.size, kMostElements); ++i) {
      Value(element, bytes.subspan(i * element.size), fmt::format("{}[{}]", name, i));
    }
  }

  void Value(const Shape& shape, ByteView bytes, const std::string& name) {
    if (bytes.size() < shape.size || checks_.size() >= kMostChecks) return;
    if (shape.kind == Kind::kInteger || shape.kind == Kind::kLength) {
      const Ordinal value = FromBits(shape, LoadBits(bytes.data(), shape.width));
      if (!IsAddress(value)) checks_.push_back(fmt::format("{} == {}", name, ScalarLiteral(shape, value)));
    } else if (shape.kind == Kind::kReal && shape.form == Form::kPlain && shape.size >= sizeof(float)) {
      Real(shape, bytes, name);
    } else if (shape.kind == Kind::kPointer) {
      checks_.push_back(Pointer(LoadBits(bytes.data(), sizeof(void*)), name));
    } else if (shape.kind == Kind::kArray) {
      Elements(shapes_[shape.element], bytes.first(shape.size), name);
    } else if (shape.kind == Kind::kStruct && shape.form == Form::kPlain) {
      for (const Member& member : shape.members) {
        if (member.bit_width == 0)
          Value(shapes_[member.shape], bytes.subspan(member.offset),
                member.name.empty() ? name : name + '.' + member.name);
      }
    }
  }

  void Real(const Shape& shape, ByteView bytes, const std::string& name) {
    const Shape exact = RealShape(std::min<size_t>(shape.size, sizeof(double)));
    long double wide = 0;
    if (shape.size == sizeof wide) std::memcpy(&wide, bytes.data(), sizeof wide);
    const Ordinal value =
        shape.size == sizeof wide ? FromNumber(exact, wide) : FromBits(exact, LoadBits(bytes.data(), exact.width));
    const long double number = ToNumber(exact, value);
    checks_.push_back(std::isnan(number) ? fmt::format("{0} != {0}", name)
                                         : fmt::format("hg_near({}, {}, {})", name, ScalarLiteral(exact, value),
                                                       exact.width == 4 ? "1e-5" : "1e-12"));
  }

  bool IsAddress(Ordinal value) const {
    return std::ranges::any_of(std::span(aftermath_.objects, aftermath_.count), [&](const Aftermath::Object& object) {
      return value >= object.address && value <= Ordinal{object.address} + object.size;
    });
  }

  std::string Pointer(uint64_t address, const std::string& name) const {
    for (size_t index = 0; index < std::min<size_t>(aftermath_.count, sample_.objects.size()); ++index) {
      const uint64_t offset = address - aftermath_.objects[index].address;
      const std::string& object = construction_.objects[index];
      if (offset > aftermath_.objects[index].size || object.empty() || aftermath_.objects[index].freed) continue;
      const std::string start = object.ends_with("[]") ? object.substr(0, object.size() - 2) : '&' + object;
      return offset == 0 ? fmt::format("(const void *){} == {}", name, start)
                         : fmt::format("(const char *){} == (const char *){} + {}", name, start, offset);
    }
    return name + (address == 0 ? " == NULL" : " != NULL");
  }

  const Spec& spec_;
  const std::vector<Shape>& shapes_;
  const Sample& sample_;
  const Construction& construction_;
  const Aftermath& aftermath_;
  std::vector<std::string> checks_;
};

}  // namespace

void Observe(const Spec& spec, campaign::Executor& executor, Test& test) {
  const Trace& trace = executor.Run(test.input, harnessgen::Search::kLongestSteps, true);
  const Aftermath& aftermath = executor.aftermath();
  std::vector<bool> freed(aftermath.count);
  for (size_t index = 0; index < freed.size(); ++index) freed[index] = aftermath.objects[index].freed;
  test.construction = Construct(spec, test.input, freed);
  test.throws = trace.threw;
  if (trace.ending == Ending::kExited) test.exit_status = trace.status;
  if (trace.ending != Ending::kReturned || trace.threw) return;

  const Sample sample = Codec(spec.model).Parse(test.input);
  test.checks = Observer(spec, sample, test.construction, aftermath).Checks();
  // What differs from one call to the next, such as the time, is no expectation.
  executor.Run(test.input, harnessgen::Search::kLongestSteps, true);
  const std::vector<std::string> again = Observer(spec, sample, test.construction, aftermath).Checks();
  std::erase_if(test.checks, [&](const std::string& check) { return !std::ranges::contains(again, check); });
  const Shape& result = spec.model.shapes[spec.model.shapes[spec.model.results].members[0].shape];
  if (result.size > 0) test.result = Declare(result.spelling, "result");
}

}  // namespace harnessgen::cover
