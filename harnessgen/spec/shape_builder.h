// Makes the shapes of one target's inputs from their types, their annotations, and what the code does with them.
#pragma once

#include "harnessgen/spec/lengths.h"
#include "harnessgen/spec/spec.h"

namespace harnessgen {

// A parameter, a global, a field or an element.
struct Input {
  const Unit* unit = nullptr;
  TypeId type = 0;
  std::string name;
  SlotName slot;
  std::vector<const Annotation*> notes;  // Those whose paths lead here, or through here.
  size_t depth = 1;                      // The number of steps in its own path.
  bool is_parameter = false, is_public = false;
  bool whole = false;   // Code that cannot be seen may read any part of it.
  bool unread = false;  // It is only written.
  bool cursor = false;
  std::optional<size_t> position;  // Among its function's parameters.
  bool is_self = false;            // It is the handle that the call is about.
  bool by_fields = false;          // It is not to be a handle.
  uint64_t declared_count = 0;
  int32_t declared_length = -1;
  Member member;  // Its place in the struct that has it.

  const Type& described() const { return unit->types[type]; }
  const Annotation* Find(Annotation::Kind kind) const;
  // The part of it that one more step leads to.
  Input Step(const std::string& step, TypeId part, SlotName part_slot) const;
};

// Gives a member the next place in a struct that has `size` bytes so far.
uint32_t NextOffset(uint32_t& size, uint64_t bytes, uint64_t alignment);
Member ArgumentPlace(const Input& parameter, uint32_t& size);

// Thrown for a parameter that the harness cannot make.
struct Unsupported {
  std::string reason;
};

class ShapeBuilder {
 public:
  ShapeBuilder(Spec& spec, Usages& usages, const Policy& policy, const Lifecycles* lifecycles,
               uint32_t largest_constant)
      : spec_(spec),
        shapes_(spec.model.shapes),
        frame_{spec.definition, &usages},
        policy_(policy),
        lifecycles_(lifecycles),
        largest_constant_(largest_constant) {}

  // The members of a struct, or of the arguments, with each length after its pointer.
  std::vector<Member> Members(std::vector<Input> inputs);
  uint32_t Global(const Input& input, bool certain);
  // A returned value. Its pointers are not followed.
  // With `follows`, a pointer has the shape of what it points to as its element.
  uint32_t Result(const Unit& unit, TypeId type, bool follows = false);

 private:
  // What a pointer's siblings say of it.
  struct Bounds {
    std::optional<Extent> extent;
    uint32_t min_count = 0, max_count = UINT32_MAX;
    bool certain = false, stated = false;
    bool indexed = false;    // A sibling picks an element.
    bool may_alias = false;  // An earlier sibling has its type, and one of the two is written.
  };

  // The function whose arguments are being made: the target, or an operation on a handle.
  struct Frame {
    const Function* function;
    Usages* usages;
  };

  Usages& usages() const { return *frame_.usages; }
  uint32_t Add(Shape shape);
  uint32_t Build(const Input& input, const Bounds& bounds);
  uint32_t Build(const Input& input) { return Build(input, Bounds()); }
  uint32_t Zero(const Input& input, bool invented);
  Shape Scalar(const Input& input) const;
  uint32_t Halves(const Input& input);
  uint32_t Record(Input input);
  uint32_t Array(const Input& input);
  uint32_t Container(const Input& input);
  std::vector<Pairing> Pair(const std::vector<Input>& inputs, std::vector<Bounds>& bounds, std::vector<bool>& cursors);
  uint32_t Limit(const Input& input, uint32_t pointer);

  // In pointer_shapes.cc.
  uint32_t Pointer(const Input& input, const Bounds& bounds);
  uint32_t Callback(const Input& input, Shape shape);
  uint32_t Bytes(const Input& element, bool text);
  void SetExtent(const Input& input, const Type& pointee, const Bounds& bounds, Shape& shape);
  void SetNullity(const Input& input, const Bounds& bounds, bool recursive, Shape& shape);
  uint32_t MostElements(const Type& element) const;

  // In handle_shapes.cc.
  uint32_t Handle(const Input& input, const Lifecycle& lifecycle, Shape pointer);
  uint32_t Recipe(const Lifecycle& lifecycle, const Type& type, bool owned);
  void AddCall(uint32_t choice, const Operation& operation, const Type& handle);
  uint32_t Call(const Operation& operation, const Type& handle);

  Spec& spec_;
  std::vector<Shape>& shapes_;
  Frame frame_;
  const Policy& policy_;
  const Lifecycles* lifecycles_;  // Null if there are to be no handles.
  const uint32_t largest_constant_;
  std::map<std::string, uint32_t> records_, pointees_, changers_;
  std::map<std::pair<std::string, bool>, uint32_t> recipes_;
  std::multiset<std::string> open_;  // The structs whose members are being made.
};

}  // namespace harnessgen
