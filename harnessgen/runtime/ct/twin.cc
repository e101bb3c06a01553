#include "harnessgen/runtime/ct/twin.h"

#include "mutators/edit.h"

namespace harnessgen::ct {
namespace {

constexpr std::string_view kSwitchName = "(twins)", kMarksName = "(marked)";

void Randomize(Random& random, uint8_t* at, size_t bytes) {
  for (; bytes >= 8; at += 8, bytes -= 8) StoreBits(at, 8, random.Bits());
  for (uint64_t bits = random.Bits(); bytes > 0; --bytes, bits >>= 8) *at++ = bits;
}

bool HasSecretLength(const Model& model, const Sample& sample, uint32_t field) {
  const Shape& pointer = model.shapes[sample.fields[field].shape];
  if (pointer.kind != Kind::kPointer || !sample.fresh(field) || pointer.min_count == pointer.max_count) return false;
  if (pointer.extent == Extent::kString) return !model.shapes[pointer.element].is_public;
  if (pointer.extent != Extent::kCounted) return false;
  const uint32_t parent = sample.fields[field].parent;
  const Shape& holder = model.shapes[sample.fields[parent].shape];
  int32_t position = 0;
  for (uint32_t sibling = parent + 1; sibling != field; sibling = sample.fields[sibling].next) ++position;
  return std::ranges::any_of(holder.members, [&](const Member& member) {
    const Shape& shape = model.shapes[member.shape];
    return member.leader == position && shape.kind == Kind::kLength && !shape.is_public;
  });
}

uint32_t AddShape(Model& model, const Shape& shape) {
  model.shapes.push_back(shape);
  return model.shapes.size() - 1;
}

void AddArgument(Model& model, std::string_view name, const Shape& shape) {
  const uint32_t index = AddShape(model, shape);
  model.shapes[0].members.push_back({.name = std::string(name), .shape = index, .offset = model.shapes[0].size});
  model.shapes[0].size += shape.size;
}

const Member* FindArgument(const Model& model, std::string_view name) {
  const auto found = std::ranges::find(model.shapes[0].members, name, &Member::name);
  return found == model.shapes[0].members.end() ? nullptr : &*found;
}

}  // namespace

bool Differ(ByteView first, ByteView second) {
  if (first.size() != second.size()) return true;
  size_t at = 0;
  while (at + 8 <= first.size() && LoadBits(&first[at], 8) == LoadBits(&second[at], 8)) at += 8;
  while (at < first.size() && first[at] == second[at]) ++at;
  return at < first.size();
}

void AddSwitch(Model& model) {
  Shape byte = IntegerShape(1, false);
  byte.is_public = true;
  AddArgument(model, kSwitchName, byte);
}

void AddMarks(Model& model) {
  const uint32_t byte = AddShape(model, IntegerShape(1, false));
  AddArgument(
      model, kMarksName,
      {.kind = Kind::kArray, .size = kMarkBytes, .element = byte, .min_count = kMarkBytes, .max_count = kMarkBytes});
}

const Member* SwitchOf(const Model& model) { return FindArgument(model, kSwitchName); }

const Member* MarksOf(const Model& model) { return FindArgument(model, kMarksName); }

void Twins::Survey(Layout& layout) const {
  layout = {.size = sample_.bytes.size()};
  for (const uint32_t index : sample_.joints) {
    const Field& field = sample_.fields[index];
    const bool pointer = codec_.shape(field).kind == Kind::kPointer;
    const uint32_t end = !pointer ? field.begin + 1 : sample_.fresh(index) ? field.body : field.end;
    for (uint32_t at = field.begin; at < end; ++at) layout.structure.emplace_back(at, sample_.bytes[at]);
    if (HasSecretLength(codec_.model(), sample_, index)) layout.lengths.push_back(index);
  }
  for (const uint32_t index : sample_.scalars) {
    const Field& field = sample_.fields[index];
    const Shape& shape = codec_.shape(field);
    if (shape.is_public) continue;
    ++layout.scalars;
    const bool continues =
        index > 0 && sample_.fields[index - 1].shape == field.shape && sample_.fields[index - 1].parent == field.parent;
    if (continues) {
      ++layout.runs.back().count;
    } else {
      layout.runs.push_back({field.begin, 1, shape.width});
    }
  }
}

bool Twins::Layout::Fits(ByteView input) const {
  return size == input.size() &&
         std::ranges::all_of(structure, [&](auto byte) { return input[byte.first] == byte.second; });
}

ByteView Twins::Of(ByteView input) {
  const auto fits = [&](ByteView bytes) {
    layout_ = &layouts_[bytes.size() % layouts_.size()];
    return layout_->Fits(bytes);
  };
  if (fits(input)) return input_ = input;
  codec_.Parse(input, sample_);
  if (!fits(sample_.bytes)) Survey(layouts_[sample_.bytes.size() % layouts_.size()]);
  return input_ = sample_.bytes;
}

// A small change keeps the path up to a late leak, and keeps assumptions true.
void Twins::ChangeOne(Random& random, Bytes& twin) const {
  const Run& run = random.Pick(layout_->runs);
  const uint32_t index = random.OneIn(8) ? (run.count - 1) * random.Below(2) : random.Below(run.count);
  uint8_t* at = &twin[run.begin + index * run.width];
  const uint64_t bits = LoadBits(at, run.width);
  const uint64_t choices[] = {random.Bits(), bits ^ uint64_t{1} << random.Below(8 * run.width), bits + random.Sign(),
                              bits ? 0 : ~uint64_t{0}};
  StoreBits(at, run.width, random.Pick(choices));
}

void Twins::ChangeLength(Random& random, Bytes& twin) {
  const Sample sample = codec_.Parse(input_);
  const uint32_t field = random.Pick(layout_->lengths);
  const Shape& pointer = codec_.shape(sample.fields[field]);
  Resize(codec_, sample, field, random.Between(pointer.min_count, pointer.max_count), twin);
}

void Twins::Lend() {
  if (borrows_) layout_->lent.assign(input_.begin(), input_.end());
}

bool Twins::Borrow(Bytes& twin) {
  borrows_ = true;
  return Graft(layout_->lent, twin);
}

bool Twins::Graft(ByteView donor, Bytes& twin) const {
  if (!layout_->Fits(donor)) return false;
  twin.assign(input_.begin(), input_.end());
  for (const Run& run : layout_->runs) std::copy_n(&donor[run.begin], run.count * run.width, &twin[run.begin]);
  return Differ(twin, input_);
}

void Twins::MakeAlike(Random& random, Bytes& twin) const {
  twin.assign(input_.begin(), input_.end());
  if (layout_->runs.empty()) return;
  const Run& chosen = random.Pick(layout_->runs);
  const uint8_t value = twin[chosen.begin + random.Below(chosen.count * chosen.width)], change = 1 + random.Below(255);
  const bool all = random.OneIn(2);
  for (const Run& run : layout_->runs) {
    for (uint8_t& byte : std::span(twin).subspan(run.begin, size_t{run.count} * run.width)) {
      if (all || byte == value) byte ^= change;
    }
  }
}

void Twins::Make(Random& random, Bytes& twin) {
  twin.assign(input_.begin(), input_.end());
  if (!layout_->lengths.empty() && (layout_->runs.empty() || random.OneIn(4))) return ChangeLength(random, twin);
  if (layout_->runs.empty()) return;
  switch (random.Below(8)) {
    case 0:
    case 1:
    case 2:
      for (const Run& run : layout_->runs) Randomize(random, &twin[run.begin], run.count * run.width);
      return;
    case 3: {  // One secret, or its head or its tail.
      const Run& run = random.Pick(layout_->runs);
      const uint32_t cut = random.OneIn(2) ? 0 : random.Below(run.count);
      return Randomize(random, &twin[run.begin + random.Below(2) * cut * run.width], (run.count - cut) * run.width);
    }
    case 4: {
      const Run& run = random.Pick(layout_->runs);
      const uint8_t fill = random.OneIn(2) ? 0 : 0xff;
      std::fill_n(&twin[run.begin], run.count * run.width, fill);
      if (!Differ(twin, input_)) ChangeOne(random, twin);
      return;
    }
    default:
      return ChangeOne(random, twin);
  }
}

}  // namespace harnessgen::ct
