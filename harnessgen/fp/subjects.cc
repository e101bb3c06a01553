#include "harnessgen/fp/subjects.h"

#include "harnessgen/campaign/selection.h"
#include "harnessgen/fp/programs.h"
#include "harnessgen/report/terminal.h"
#include "harnessgen/spec/scalar_shapes.h"
#include "harnessgen/toolchain/error.h"
#include "mutators/edit.h"

namespace harnessgen::fp {
namespace {

using frontend::Precision;

std::span<const Shape> InputShapes(const Model& model) { return std::span(model.shapes).first(model.results); }

bool HasReal(const Model& model, uint32_t size) {
  return std::ranges::any_of(InputShapes(model),
                             [&](const Shape& x) { return x.kind == Kind::kReal && x.size == size; });
}

bool IsIn(const Place& place, const Spec& spec) {
  return std::ranges::any_of(spec.reach, [&](const Function* function) {
    return place.file == function->place.file && function->place.line <= place.line &&
           place.line <= function->last_line;
  });
}

void RefuseSnags(const Spec& spec, const Reading& reading) {
  for (const auto& [place, reason] : reading.snags) {
    if (IsIn(place, spec)) throw Error("{}: its precision cannot be changed, since {}", place.text(), reason);
  }
}

// An assumption's bound is rounded in each build's own way, so both get the values that both allow.
void Intersect(Model& first, Model& second) {
  for (size_t i = 0; i < first.results && first.results == second.results; ++i) {
    Shape &one = first.shapes[i], &other = second.shapes[i];
    if (!one.scalar() || one.kind != other.kind || one.width != other.width || one.high < other.low ||
        other.high < one.low)
      continue;
    one.low = other.low = std::max(one.low, other.low);
    one.high = other.high = std::min(one.high, other.high);
    one.least = other.least = std::max(one.least, other.least);
  }
  if (EncodingSignature(first) != EncodingSignature(second)) {
    throw Error("its parameters differ between the builds in more than their precision");
  }
}

// False if no input has that name.
bool SetRange(Model& model, const std::string& name, const Interval& range) {
  bool found = false;
  for (size_t i = 0; i < model.results; ++i) {
    for (const Member& member : model.shapes[i].members) {
      Shape* shape = &model.shapes[member.shape];
      while (shape->kind == Kind::kPointer || shape->kind == Kind::kArray) shape = &model.shapes[shape->element];
      if (member.name != name || !shape->scalar()) continue;
      const Shape whole = shape->kind == Kind::kReal ? RealShape(shape->width) : *shape;
      std::tie(shape->low, shape->high, shape->least) = std::tuple(whole.low, whole.high, 0);
      Narrow(*shape, {.place = {"--range"}, .range = range}, name);
      found = true;
    }
  }
  return found;
}

// The values go to the numbers of the input in order. An array of no fixed length takes those that are left over.
Bytes EncodeStart(const Spec& spec, const Words& values) {
  Codec codec(spec.model);
  Bytes bytes;
  AppendSimplest(spec.model, 0, bytes);
  Sample sample = codec.Parse(bytes);
  for (bool grew = true; grew && sample.scalars.size() < values.size();) {
    const size_t before = sample.scalars.size();
    const auto array = std::ranges::find_if(sample.objects, [&](uint32_t field) {
      return codec.shape(sample.fields[field]).counted() && !codec.shape(sample.fields[field]).output;
    });
    if (array != sample.objects.end() && Resize(codec, sample, *array, sample.fields[*array].count + 1, bytes))
      sample = codec.Parse(bytes);
    bytes = sample.bytes;
    grew = sample.scalars.size() > before;
  }
  if (sample.scalars.size() != values.size()) {
    throw Error("--start has {}, and the input of {} has {}", Counted(values.size(), "value"), spec.name,
                sample.scalars.size());
  }
  for (size_t i = 0; i < values.size(); ++i) {
    const Field& field = sample.fields[sample.scalars[i]];
    const Ordinal value = FromNumber(codec.shape(field), ParseNumber(values[i]));
    if (!Allows(codec.shape(field), value)) {
      throw Error("--start: {} is outside the range of its input of {}; --range or an assumption sets that", values[i],
                  spec.name);
    }
    SetScalar(codec, field, value, sample.bytes);
  }
  return sample.bytes;
}

class Chooser {
 public:
  Chooser(const Request& request, Readings& readings)
      : request_(request), ranges_(request.ranges()), readings_(readings) {}

  Subject Choose(const Pair& pair, const Spec& original, const Reading& written) {
    Subject subject{.pair = &pair, .spec = original, .target = original.id, .obstacle = pair.obstacle};
    if (!original.problem.empty() || !pair.obstacle.empty()) return subject;
    if (pair.builds[1].precision == Precision::kFloat && IsInFloat(original, pair.builds[1])) {
      subject.obstacle = "it is in float already; --pair precision compares it with double";
      return subject;
    }
    std::array<const Reading*, 2> readings{};
    try {
      for (const int i : {0, 1}) readings[i] = &ReadingFor(pair.builds[i]);
      SetSides(subject, original, written, readings);
    } catch (const Error& error) {
      if (pair.asked && (original.named || !readings[1]))
        throw Error("cannot compare the builds of {}: {}", original.name, error.what());
      subject.obstacle = error.what();
      return subject;
    }
    for (const auto& [name, range] : ranges_.named) {
      if (SetRange(subject.sides[0].layout, name, range) && SetRange(subject.sides[1].layout, name, range))
        ranged_.insert(name);
    }
    subject.spec = *subject.sides[0].spec;
    subject.spec.name = original.name;
    subject.spec.named = original.named;
    subject.spec.id = original.id;
    if (!pair.name.empty()) subject.spec.id += '_' + pair.name.substr(0, pair.name.find('-'));
    subject.spec.model = subject.sides[0].layout;
    if (!request_.start.empty()) subject.spec.seeds.push_back(EncodeStart(subject.spec, request_.start_values()));
    return subject;
  }

  // Its inputs are floats, and neither it nor its callees hold a double. `build` has the compiler and the flags.
  bool IsInFloat(const Spec& spec, const Build& build) {
    if (!spec.problem.empty() || !HasReal(spec.model, sizeof(float)) || HasReal(spec.model, sizeof(double)))
      return false;
    try {
      const Reading& narrowed = ReadingFor({build.compiler, build.flags, Precision::kFloat});
      return std::ranges::none_of(narrowed.retyped, [&](const Place& place) { return IsIn(place, spec); });
    } catch (const Error&) {
      return true;  // There is no way to make it more so.
    }
  }

  void CheckRanges() const {
    for (const auto& [name, range] : ranges_.named) {
      if (!ranged_.contains(name)) throw Error("--range: no target has a number named {} in its input", name);
    }
  }

 private:
  // A reading that failed is not tried again for each target.
  const Reading& ReadingFor(const Build& build) {
    if (const auto known = failures_.find(build.label()); known != failures_.end()) throw Error("{}", known->second);
    try {
      return readings_.Of(build);
    } catch (const Error& error) {
      throw Error("{}", failures_[build.label()] = fmt::format("with {}: {}", build.label(), error.what()));
    }
  }

  static void SetSides(Subject& subject, const Spec& original, const Reading& written,
                       std::array<const Reading*, 2> readings) {
    std::array<size_t, 2> places{};
    for (const int i : {0, 1}) {
      RefuseSnags(original, *readings[i]);
      const Spec* spec = Counterpart(original, written.specs, readings[i]->specs);
      if (!spec || !spec->problem.empty())
        throw Error("{} has no such function to call", subject.pair->builds[i].label());
      places[i] = spec - readings[i]->specs.data();
    }
    subject.float_values =
        !std::ranges::equal(InputShapes(readings[0]->specs[places[0]].model),
                            InputShapes(readings[1]->specs[places[1]].model), {}, &Shape::width, &Shape::width);
    for (const int i : {0, 1}) {
      const Spec& spec = (subject.float_values ? readings[i]->float_specs : readings[i]->specs)[places[i]];
      subject.sides[i] = {subject.pair->builds[i], readings[i], &spec, spec.model};
    }
    Intersect(subject.sides[0].layout, subject.sides[1].layout);
  }

  const Request& request_;
  const Ranges ranges_;
  Readings& readings_;
  std::map<std::string, std::string> failures_;
  std::set<std::string> ranged_;
};

}  // namespace

std::vector<Subject> ChooseSubjects(const Request& request, const std::vector<Pair>& pairs, Readings& readings) {
  const Reading& written = readings.Of(pairs[0].builds[0]);
  Chooser chooser(request, readings);
  std::vector<Subject> subjects;
  for (const size_t index : campaign::Select(request.options, readings.inputs(), written.program, written.specs)) {
    const Spec& spec = written.specs[index];
    for (const Pair& pair : pairs) {
      // Where precision was asked for there are two such pairs, and a target takes the one that changes it.
      const bool widens = pair.builds[0].precision.has_value(), narrows = pair.builds[1].precision.has_value();
      if (pair.asked && (widens || narrows) && widens != chooser.IsInFloat(spec, pair.builds[0])) continue;
      subjects.push_back(chooser.Choose(pair, spec, written));
    }
  }
  if (request.options.shard.empty() && request.options.changed.empty()) chooser.CheckRanges();
  return subjects;
}

Side SideFor(const Subject& subject, const Build& build, const Reading& reading) {
  const Side& first = subject.sides[0];
  const auto specs = subject.float_values ? &Reading::float_specs : &Reading::specs;
  const Spec* spec = Counterpart(*first.spec, first.reading->*specs, reading.*specs);
  if (!spec || !spec->problem.empty() || spec->model.results != first.layout.results)
    throw Error("it takes other inputs");
  RefuseSnags(*first.spec, reading);
  Side side{build, &reading, spec, spec->model};
  for (size_t i = 0; i < first.layout.results; ++i) {
    const Shape& shared = first.layout.shapes[i];
    Shape& own = side.layout.shapes[i];
    std::tie(own.width, own.low, own.high, own.least) = std::tie(shared.width, shared.low, shared.high, shared.least);
  }
  if (EncodingSignature(side.layout) != EncodingSignature(first.layout)) throw Error("it takes other inputs");
  return side;
}

}  // namespace harnessgen::fp
