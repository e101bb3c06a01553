// Inputs as C statements.
#include "harnessgen/spec/glue.h"
#include "harnessgen/spec/values.h"

namespace harnessgen {
namespace {

using Words = std::vector<std::string>;

// A variable of such a name would hide a type or a function.
std::set<std::string> NamesInTypes(const Model& model) {
  std::set<std::string> names;
  for (const Shape& shape : model.shapes) {
    std::string_view spelling = shape.spelling;
    if (spelling.starts_with("const ")) spelling.remove_prefix(6);
    names.emplace(spelling.substr(0, spelling.find_first_of(" <:")));
  }
  return names;
}

class Constructor {
 public:
  Constructor(const Spec& spec, ByteView input, const std::vector<bool>& on_heap, bool exact)
      : spec_(spec),
        codec_(spec.model),
        sample_(codec_.Parse(input)),
        on_heap_(on_heap),
        exact_(exact),
        cxx_(spec.unit->source.is_cxx),
        named_(HasStatements(spec)),
        addresses_(sample_.fields.size()) {
    result_.objects.resize(sample_.objects.size());
    on_heap_.resize(sample_.objects.size());
  }

  Construction Make() {
    // In the order of the input, since a pointer may be the same as an earlier one.
    std::map<uint32_t, std::string> arguments;
    Words globals;
    names_ = NamesInTypes(spec_.model);
    names_.insert({spec_.name, "result"});
    std::set<std::string> plain;  // The arguments that can be variables of their own name.
    for (const Member& member : spec_.model.shapes[0].members) {
      const Shape& shape = spec_.model.shapes[member.shape];
      if ((named_ || shape.form == Form::kGlobal || IsVariable(shape)) && names_.insert(member.name).second)
        plain.insert(member.name);
    }
    for (size_t next = 0; const uint32_t field : sample_.parts(0)) {
      const Member& member = spec_.model.shapes[0].members[next++];
      const Shape& shape = spec_.model.shapes[member.shape];
      stem_ = member.name.substr(member.name.rfind(':') + 1);
      made_ = shape.form == Form::kGlobal || (shape.kind != Kind::kPointer && shape.form != Form::kEither);
      if (shape.form != Form::kGlobal) {
        const bool keeps_name =
            plain.contains(member.name) || (named_ && member.name != spec_.name && member.name != "result");
        arguments[member.offset] =
            named_ || IsVariable(shape) ? Variable(field, keeps_name ? member.name : NewName()) : Expression(field);
      } else if (sample_.fresh(field)) {
        globals.push_back(Global(field + 1, member.name));
      }
    }
    result_.statements = result_.statements + later_ + globals;
    for (const Annotation& x : spec_.annotations) {
      if (x.kind == Annotation::Kind::kSetUp) result_.statements.push_back(x.text + ';');
      if (x.kind == Annotation::Kind::kTearDown) result_.cleanup.insert(result_.cleanup.begin(), x.text + ';');
      if (x.kind != Annotation::Kind::kHandle) continue;
      result_.statements.push_back(spec_.annotated->parameters[std::stoul(x.path[0].substr(1))].name + " = " + x.text +
                                   ';');
      result_.cleanup.insert(result_.cleanup.begin(), x.disposal + ';');
    }
    Words list;
    for (const auto& [offset, text] : arguments) list.push_back(text);
    list.resize(spec_.arity());
    result_.call = CallExpression(spec_, list);
    return std::move(result_);
  }

 private:
  const Shape& ShapeOf(uint32_t field) const { return codec_.shape(sample_.fields[field]); }
  static bool IsAggregate(const Shape& shape) {
    return shape.kind == Kind::kArray ||
           ((shape.kind == Kind::kUnion || shape.kind == Kind::kStruct) && shape.form == Form::kPlain);
  }
  std::string NewName() {
    for (;;) {
      std::string name = made_++ == 0 ? stem_ : fmt::format("{}_{}", stem_, made_ - 1);
      if (names_.insert(name).second) return name;
    }
  }
  static bool IsVariable(const Shape& shape) { return IsAggregate(shape) || shape.form == Form::kContainer; }
  std::string Nothing() const { return cxx_ ? "{}" : "{0}"; }

  std::string Variable(uint32_t field, const std::string& name) {
    const std::string value = Value(field, name);
    result_.statements.push_back(
        fmt::format("{} = {};", Declare(ShapeOf(field).spelling, name), value.empty() ? Nothing() : value));
    Clear(ShapeOf(field), name);
    return name;
  }

  // Zeros are never assigned, and a class's default constructor may leave anything in their place.
  void Clear(const Shape& element, const std::string& name) {
    if (cxx_ && IsAggregate(element))
      result_.statements.push_back(fmt::format("__builtin_memset((void *)&{0}, 0, sizeof {0});", name));
  }

  std::string Expression(uint32_t field) {
    const Shape& shape = ShapeOf(field);
    const std::string value = Value(field, "");
    return !value.empty()                ? value
           : shape.scalar()              ? ScalarLiteral(shape, 0)
           : shape.kind == Kind::kLength ? "0"
                                         : "NULL";
  }

  std::string Global(uint32_t field, const std::string& name) {
    if (!IsAggregate(ShapeOf(field))) {
      const std::string value = Value(field, name);
      return fmt::format("{} = {};", name,
                         !value.empty()            ? value
                         : ShapeOf(field).scalar() ? ScalarLiteral(ShapeOf(field), 0)
                                                   : "0");
    }
    return fmt::format("hg_memcpy((void *)&{0}, &{1}, sizeof {0});", name, Variable(field, NewName()));
  }

  // An initialiser for the object `place`; empty if zero will do. What it cannot say is assigned later.
  std::string Value(uint32_t index, const std::string& place) {
    const Field& field = sample_.fields[index];
    const Shape& shape = ShapeOf(index);
    if (shape.kind == Kind::kLength || (shape.form == Form::kSigned && field.count > 0))
      return field.count ? std::to_string(field.count) : "";
    if (shape.scalar())
      return codec_.Value(sample_, index) == 0 ? "" : ScalarLiteral(shape, codec_.Value(sample_, index));
    if (shape.kind == Kind::kZero) return "";
    if (shape.kind == Kind::kArray) return Elements(index, place, false);
    if (shape.form == Form::kEither) return Value(index + 1, place);
    if (shape.kind == Kind::kStruct || shape.kind == Kind::kUnion)
      return shape.form == Form::kPlain ? Record(index, place) : Joined(index);
    if (field.target == kNone) return "";
    if (sample_.fresh(index)) return shape.form == Form::kHandle ? Handle(index) : Object(index);
    std::string address = addresses_[field.target];
    if (shape.kind == Kind::kEnd) return fmt::format("{} + {}", address, field.count);
    if (index >= sample_.fields[field.target].next) return address;
    later_.push_back(fmt::format("{} = {};", place, address));
    return "";
  }

  // A value that the model holds as two.
  std::string Joined(uint32_t index) {
    const Shape& shape = ShapeOf(index);
    const std::vector<uint32_t> parts = sample_.parts(index);
    if (shape.form == Form::kContainer)
      return ContainerExpression(spec_.model, shape, Object(parts[0]), std::to_string(sample_.fields[parts[0]].count));
    const auto half = [&](int which) {
      return ScalarLiteral(ShapeOf(parts[which]), codec_.Value(sample_, parts[which]));
    };
    if (shape.form == Form::kWide)
      return fmt::format("({})((unsigned __int128){} << 64 | {})", Declare(shape.spelling), half(1), half(0));
    const std::string name = NewName();
    result_.statements.push_back(fmt::format("{0}; __real__ {1} = {2}; __imag__ {1} = {3};",
                                             Declare(shape.spelling, name), name, half(0), half(1)));
    return name;
  }

  // C++ cannot initialise a class by its members' names, so there each is assigned.
  void Parts(uint32_t index, const std::string& place, Words& parts) {
    for (const auto& [member, part] : InInputOrder(index)) {
      if (member->name.empty()) {
        Parts(part, place, parts);
      } else if (cxx_) {
        Assign(part, place + '.' + member->name);
      } else if (const std::string value = Value(part, place + '.' + member->name); !value.empty()) {
        parts.push_back(fmt::format(".{} = {}", member->name, value));
      }
    }
  }

  std::vector<std::pair<const Member*, uint32_t>> InInputOrder(uint32_t index) const {
    auto members = MembersOf(codec_, sample_, index);
    std::ranges::sort(members, {}, [](const auto& x) { return x.second; });
    return members;
  }

  void Assign(uint32_t index, const std::string& place) {
    if (ShapeOf(index).kind == Kind::kArray) {
      for (size_t i = 0; const uint32_t part : sample_.parts(index)) Assign(part, fmt::format("{}[{}]", place, i++));
    } else if (const std::string value = Value(index, place); !value.empty()) {
      later_.push_back(fmt::format("{} = {};", place, value));
    }
  }

  std::string Record(uint32_t index, const std::string& place) {
    Words parts;
    Parts(index, place, parts);
    return parts.empty() ? "" : fmt::format("{{{}}}", fmt::join(parts, ", "));
  }

  // A string literal ends in a zero, so it needs an array with `room` for one.
  std::string Elements(uint32_t index, const std::string& place, bool room) {
    const Shape& element = spec_.model.shapes[ShapeOf(index).element];
    std::optional<std::string> bytes = BytesOf(codec_, sample_, index);
    if (bytes && element.form == Form::kCharacter) {
      const size_t length = bytes->find_last_not_of('\0') + 1;
      if (room || length < bytes->size()) return length == 0 ? "" : StringLiteral(bytes->substr(0, length));
    }
    Words parts;
    size_t needed = 0;
    for (const uint32_t part : sample_.parts(index)) {
      const std::string value = Value(part, fmt::format("{}[{}]", place, parts.size()));
      parts.push_back(!value.empty()         ? value
                      : IsAggregate(element) ? Nothing()
                      : element.scalar()     ? ScalarLiteral(element, 0)
                                             : "0");
      if (!value.empty()) needed = parts.size();
    }
    parts.resize(needed);
    return parts.empty() ? "" : fmt::format("{{{}}}", fmt::join(parts, ", "));
  }

  // The arguments of one call on a handle, in the order of the parameters.
  Words CallArguments(uint32_t call) {
    const std::string stem = stem_;
    const unsigned made = made_;
    std::map<uint32_t, std::string> arguments;
    for (const auto& [member, part] : InInputOrder(call)) {
      std::tie(stem_, made_) = std::pair(member->name, 0);
      arguments[member->offset] = IsVariable(ShapeOf(part)) ? Variable(part, NewName()) : Expression(part);
    }
    std::tie(stem_, made_) = std::pair(stem, made);
    Words list;
    for (const auto& [offset, text] : arguments) list.push_back(text);
    return list;
  }

  // As in the harness, all the calls' arguments are made before the first call.
  std::string Handle(uint32_t index) {
    using Role = Operation::Role;
    std::string name = addresses_[index] = NewName();
    const std::vector<uint32_t> parts = sample_.parts(index + 1);
    std::vector<uint32_t> choices = parts.size() > 1 ? sample_.parts(parts[1]) : std::vector<uint32_t>();
    choices.insert(choices.begin(), parts[0]);
    const Stub& maker = spec_.stubs[ShapeOf(parts[0] + 1).stub];
    const std::string declaration = Declare(maker.handle->spelling, '*' + name);
    Words calls, earlier = std::exchange(later_, {});
    for (const uint32_t choice : choices) {
      const Stub& stub = spec_.stubs[ShapeOf(choice + 1).stub];
      const Operation& operation = *stub.operation;
      Words arguments = CallArguments(choice + 1);
      if (operation.role == Role::kStores || operation.role == Role::kInitialises)
        calls.push_back(fmt::format("{} = {};", declaration, arguments[operation.self]));
      if (operation.role != Role::kReturns)
        arguments[operation.self] = operation.role == Role::kStores ? '&' + name : name;
      calls.push_back((operation.role == Role::kReturns ? declaration + " = " : "") +
                      OperationCall(spec_, stub, arguments) + ';');
    }
    result_.statements = result_.statements + std::exchange(later_, earlier) + calls;
    const std::string destruction = ShapeOf(index).consumed ? "" : Destruction(maker, name);
    if (!destruction.empty()) result_.cleanup.insert(result_.cleanup.begin(), destruction + ';');
    return name;
  }

  // Declares what a pointer points to, and returns its address.
  std::string Object(uint32_t index) {
    const Field& field = sample_.fields[index];
    const Shape &shape = ShapeOf(index), &element = spec_.model.shapes[shape.element];
    const size_t number = std::ranges::find(sample_.objects, index) - sample_.objects.begin();
    std::string stub = shape.form == Form::kCallback ? StubName(spec_, shape.stub) : "";
    if (shape.form == Form::kCallback && field.count == 0) return stub;
    std::string name = NewName();
    const uint32_t count = field.count + field.spare + (shape.extent == Extent::kString);
    const bool wrapped = shape.form == Form::kCallback || shape.form == Form::kStream;
    const bool heap = (exact_ || on_heap_[number]) && !wrapped;
    if (!heap && !wrapped && count == 1 && shape.max_count == 1 && !shape.counted()) {
      result_.objects[number] = name;
      addresses_[index] = '&' + name;
      const std::string value = shape.output ? "" : Value(index + 1, name);
      const std::string zero = element.scalar() ? ScalarLiteral(element, 0) : Nothing();
      result_.statements.push_back(
          fmt::format("{} = {};", Declare(element.spelling, name), value.empty() ? zero : value));
      Clear(element, name);
      return addresses_[index];
    }
    addresses_[index] = name;
    std::string value = Elements(index, name, count > field.count), storage = heap ? name + "_content" : name;
    result_.statements.push_back(
        fmt::format("{}{} = {};", count * element.size > (1 << 16) ? "static " : "",
                    Declare(element.spelling, fmt::format("{}[{}]", storage, std::max(count, 1U))),
                    value.empty() ? Nothing() : value));
    if (value.empty()) Clear(element, storage);
    if (shape.form == Form::kStream)
      return fmt::format("({})stream_with({}, {})", Declare(shape.spelling), name, count);
    if (shape.form == Form::kCallback) {
      result_.statements.push_back(fmt::format("stub_returns({0}, {1}, sizeof *{1}, {2});", shape.stub, name, count));
      return stub;
    }
    if (heap) {
      result_.statements.push_back(fmt::format("{} = ({})on_heap({}, {} * sizeof *{});",
                                               Declare(element.spelling, '*' + name), Declare(element.spelling, "*"),
                                               storage, count, storage));
    }
    result_.objects[number] = name + "[]";
    return name;
  }

  const Spec& spec_;
  Codec codec_;
  const Sample sample_;
  std::vector<bool> on_heap_;
  const bool exact_, cxx_;
  const bool named_;  // The spec has statements, which use the parameters' names.
  Words addresses_;   // For each fresh pointer.
  Words later_;
  std::set<std::string> names_;  // That are taken.
  std::string stem_;
  unsigned made_ = 0;
  Construction result_;
};

}  // namespace

Construction Construct(const Spec& spec, ByteView input, const std::vector<bool>& on_heap, bool exact) {
  return Constructor(spec, input, on_heap, exact).Make();
}

}  // namespace harnessgen
